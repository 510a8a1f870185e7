from django.contrib import admin

from library.models import Book, Branch, Copy, Payment, Publisher, Subject


class Copies(admin.TabularInline):
    model = Copy
    extra = 0


@admin.register(Book)
class Books(admin.ModelAdmin):
    list_display = ["name", "publisher", "price", "on_loan"]
    list_editable = ["price", "on_loan"]
    list_filter = ["publisher", "on_loan"]
    search_fields = ["name"]
    autocomplete_fields = ["branch"]
    filter_horizontal = ["subjects"]
    inlines = [Copies]
    actions = ["mark_returned"]

    @admin.action(description="Mark as returned")
    def mark_returned(self, _request, books):
        books.update(on_loan=False)


admin.site.register([Branch, Payment, Publisher, Subject], search_fields=["name"])
