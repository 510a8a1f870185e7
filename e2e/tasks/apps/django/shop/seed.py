from decimal import Decimal

from django.contrib.auth.models import User
from django.core.management import call_command
from oscar.apps.address.models import Country
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.offer.models import Benefit, Condition, ConditionalOffer, Range
from oscar.apps.partner.strategy import Default
from oscar.apps.voucher.models import Voucher
from oscar.test.factories import create_order, create_product

PRODUCTS = [
    ("Tide tables", "Books", "9.50"),
    ("Harbour guide", "Books", "18.00"),
    ("Brass compass", "Gear", "42.00"),
    ("Mooring rope", "Gear", "15.00"),
    ("Storm lantern", "Gear", "27.50"),
]


def seed():
    admin = User.objects.create_superuser("admin", "admin@harbour.example", "slack-water-0417")
    buyer = User.objects.create_user("buyer", "buyer@harbour.example")
    for code, name in [("GB", "United Kingdom"), ("IE", "Ireland"), ("PT", "Portugal")]:
        Country.objects.create(iso_3166_1_a2=code, printable_name=name, is_shipping_country=True)
    products = [product(number, *row) for number, row in enumerate(PRODUCTS)]
    basket(admin, products[3:])
    for number, bought in [("100001", products[:1]), ("100002", products[1:3])]:
        filled = basket(buyer, bought)
        create_order(number=number, basket=filled, user=buyer)
        filled.submit()
    voucher()
    call_command("rebuild_index", interactive=False, verbosity=0)


def product(number, title, category, price):
    made = create_product(
        f"500{number}", title, "Goods", "Warehouse", f"SKU{number}", Decimal(price), num_in_stock=20
    )
    made.description = f"<p>Our <strong>best</strong> {title.lower()}.</p>"
    made.save()
    made.categories.add(create_from_breadcrumbs(category))
    return made


def basket(owner, products):
    made = Basket.objects.create(owner=owner)
    made.strategy = Default()
    for each in products:
        made.add_product(each)
    return made


def voucher():
    everything = Range.objects.create(name="Everything", includes_all_products=True)
    offer = ConditionalOffer.objects.create(
        name="Ten percent off",
        offer_type=ConditionalOffer.VOUCHER,
        condition=Condition.objects.create(range=everything, type=Condition.COUNT, value=1),
        benefit=Benefit.objects.create(range=everything, type=Benefit.PERCENTAGE, value=10),
    )
    dates = {"start_datetime": "2020-01-01T00:00Z", "end_datetime": "2100-01-01T00:00Z"}
    Voucher.objects.create(name="Spring", code="SPRING10", **dates).offers.add(offer)
