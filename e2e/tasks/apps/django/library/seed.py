from library.models import Book, Branch, Payment, Publisher, Subject

BOOKS = [
    ("Tide tables", "Quay Press", "9.50", False),
    ("Knots and splices", "Quay Press", "14.00", True),
    ("Coastal birds", "Saltmarsh", "22.00", True),
    ("Reading the weather", "Saltmarsh", "17.25", False),
    ("Small boat repair", "Keel Books", "31.00", True),
    ("Stars for sailors", "Keel Books", "12.00", False),
]


def seed():
    for name, publisher, price, on_loan in BOOKS:
        publisher, _ = Publisher.objects.get_or_create(name=publisher)
        Book.objects.create(name=name, publisher=publisher, price=price, on_loan=on_loan, acquired="2024-03-05")
    for name in ["Astronomy", "Nature", "Navigation", "Woodwork"]:
        Subject.objects.create(name=name)
    for name in ["Eastgate", "Old Town", "Westhaven"]:
        Branch.objects.create(name=name)
    Payment.objects.create(name="Late fee 1042")
