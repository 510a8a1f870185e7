from io import BytesIO

import PIL.Image
from django.contrib.auth.models import User
from django.core.files.images import ImageFile
from wagtail.images.models import Image
from wagtail.models import Page

import library.seed
from cms.models import ArticlePage

ARTICLES = {
    "Ferry times": "<p>The first ferry leaves at <b>seven</b> from the north pier.</p><p>Bikes go free.</p>",
    "Regatta results": "<p>Twelve boats finished.</p>",
    "Lighthouse tours": "<p>Tours run on Sundays.</p>",
    "Winter moorings": "<p>Book by October.</p>",
}


def seed():
    User.objects.create_superuser("admin", "admin@harbour.example", "slack-water-0417")
    for title, colour in [("Lighthouse", "gold"), ("North pier", "teal")]:
        file = BytesIO()
        PIL.Image.new("RGB", (640, 480), colour).save(file, "PNG")
        Image.objects.create(title=title, file=ImageFile(file, f"{colour}.png"))
    home = Page.objects.get(depth=2)
    home.title = home.draft_title = "Home"
    home.save()
    news = publish(home, "News")
    publish(home, "Archive")
    for title, body in ARTICLES.items():
        publish(news, title, body)
    library.seed.seed()


def publish(parent, title, body=""):
    page = parent.add_child(instance=ArticlePage(title=title, body=body))
    page.save_revision(log_action=True).publish()
    return page
