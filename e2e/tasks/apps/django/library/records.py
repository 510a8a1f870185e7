from library.models import Book, Payment, Publisher


def records():
    for book in Book.objects.all():
        fields = ["publisher", "price", "on_loan", "acquired", "branch"]
        record = {field: getattr(book, field) for field in fields}
        record["subjects"] = list(book.subjects.all())
        record["shelves"] = [copy.shelf for copy in book.copy_set.all()]
        yield f"book {book}", record
    for publisher in Publisher.objects.all():
        yield f"publisher {publisher}", {}
    for payment in Payment.objects.all():
        yield f"payment {payment}", {"note": payment.note}
