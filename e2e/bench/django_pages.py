"""Renders pages of django-oscar and of Django's admin into the folder that is the first argument."""

import sys
from pathlib import Path

import django
import oscar
from django.conf import settings
from oscar import defaults

FOLDER = Path(sys.argv[1])
PRODUCTS = ["The Salt Path", "Night Train to Lisbon", "A Field Guide to Mosses",
            "Bread Baking for Beginners", "The Art of Chess", "Winter Gardens"]
PEOPLE = [("mreyes", "Marta", "Reyes"), ("tokafor", "Tunde", "Okafor"), ("lchen", "Li", "Chen")]
# The name, the path and the languages of each page.
PAGES = [
    ("oscar/catalogue", "/catalogue/", "en de fr es"),
    ("oscar/product", "/catalogue/the-salt-path_1/", "en it"),
    ("oscar/basket", "/basket/", "en de"),
    ("oscar/address", "/accounts/addresses/add/", "en es"),
    ("oscar/profile", "/accounts/profile/", "en fr"),
    ("oscar/products", "/dashboard/catalogue/", "en"),
    ("django/index", "/admin/", "en de fr es"),
    ("django/users", "/admin/auth/user/", "en de pt-br"),
    ("django/user", "/admin/auth/user/2/change/", "en es nl"),
]

apps = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles", "sites", "flatpages"]
settings.configure(
    **{name: value for name, value in vars(defaults).items() if name.isupper()},
    SECRET_KEY="pages", ALLOWED_HOSTS=["testserver"], SITE_ID=1, ROOT_URLCONF=__name__,
    STATIC_URL="/static/", STATIC_ROOT=FOLDER / "static",
    MEDIA_URL="/media/", MEDIA_ROOT=FOLDER / "media",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    HAYSTACK_CONNECTIONS={"default": {
        "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "STORAGE": "ram"}},
    INSTALLED_APPS=list(dict.fromkeys(
        [f"django.contrib.{app}" for app in apps] + oscar.INSTALLED_APPS + ["sorl.thumbnail"])),
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.locale.LocaleMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.template.context_processors.i18n",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
            "oscar.apps.search.context_processors.search_form",
            "oscar.core.context_processors.metadata",
        ]},
    }],
)
django.setup()
# The tables are made from the models, which is much faster than replaying their history.
settings.MIGRATION_MODULES = {app.label: None for app in django.apps.apps.get_app_configs()}

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.urls import include, path
from oscar.apps.address.models import Country
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.partner.models import Partner

for model in django.apps.apps.get_models():
    if model.__module__.startswith("oscar") and admin.site.is_registered(model):
        admin.site.unregister(model)
shop = django.apps.apps.get_app_config("oscar")
urlpatterns = [path("admin/", admin.site.urls), path("i18n/", include("django.conf.urls.i18n")),
               path("", include(shop.urls[0]))]

call_command("migrate", run_syncdb=True, verbosity=0)
call_command("collectstatic", interactive=False, verbosity=0)
client = Client()
client.force_login(User.objects.create_superuser("admin", "admin@example.com"))
for name, first, last in PEOPLE:
    User.objects.create_user(name, f"{name}@example.com", first_name=first, last_name=last)
for code, name in [("ES", "Spain"), ("PT", "Portugal")]:
    Country.objects.create(iso_3166_1_a2=code, printable_name=name, is_shipping_country=True)
books, partner = ProductClass.objects.create(name="Book"), Partner.objects.create(name="Depot")
categories = [create_from_breadcrumbs(name) for name in ["Fiction", "Hobbies"]]
for at, title in enumerate(PRODUCTS):
    product = Product.objects.create(title=title, product_class=books, upc=f"97800{at}")
    product.categories.add(categories[at >= 2])
    product.stockrecords.create(partner=partner, partner_sku=at, price=9 + at, num_in_stock=20)
call_command("update_index", verbosity=0)
for product in [2, 5]:
    client.post(f"/basket/add/{product}/", {"quantity": 1}, follow=True)

for name, url, languages in PAGES:
    for language in languages.split():
        response = client.get(url, headers={"accept-language": language})
        assert response.status_code == 200, f"{url}: {response.status_code}"
        file = FOLDER / f"{name}-{language}.html"
        file.parent.mkdir(exist_ok=True)
        # The mark stands in for the header that gave the encoding.
        file.write_text(response.content.decode(), encoding="utf-8-sig")
