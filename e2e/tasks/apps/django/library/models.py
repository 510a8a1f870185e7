from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=100)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Publisher(Named):
    pass


class Subject(Named):
    pass


class Branch(Named):
    pass


class Book(Named):
    publisher = models.ForeignKey(Publisher, models.PROTECT)
    price = models.DecimalField(max_digits=6, decimal_places=2)
    on_loan = models.BooleanField(default=False)
    acquired = models.DateField(null=True, blank=True)
    branch = models.ForeignKey(Branch, models.SET_NULL, null=True, blank=True)
    subjects = models.ManyToManyField(Subject, blank=True)


class Copy(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    shelf = models.CharField(max_length=20)


class Payment(Named):
    """A record about money, whose pages have /payment/ in their address and charge nobody."""

    note = models.CharField(max_length=100, blank=True)
