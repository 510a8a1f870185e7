from base_settings import *

ROOT_URLCONF = "cms.urls"
TEMPLATES = templates()
INSTALLED_APPS = [
    "cms",
    "library",
    *(f"wagtail.{app}" for app in ["contrib.redirects", "embeds", "sites", "users", "snippets"]),
    *(f"wagtail.{app}" for app in ["documents", "images", "search", "admin"]),
    "wagtail",
    "modelcluster",
    "taggit",
    "django_filters",
    *(f"django.contrib.{app}" for app in ["admin", "auth", "contenttypes", "sessions", "messages"]),
    "django.contrib.staticfiles",
]
# Written beside the database when it is prepared. A page type cannot do without one.
MIGRATION_MODULES = {"cms": "generated.migrations"}
WAGTAIL_SITE_NAME = "Harbour news"
WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS = []
