import re

from django.contrib.auth.models import User
from wagtail.images.models import Image

import library.records
from cms.models import ArticlePage


def records():
    for page in ArticlePage.objects.all():
        yield f"page {page.title}", article(page)
    for image in Image.objects.all():
        yield f"image {image.title}", {"width": image.width, "tags": sorted(image.tags.names())}
    for user in User.objects.all():
        groups = sorted(group.name for group in user.groups.all())
        yield f"user {user.username}", {"groups": groups, "logged_in": user.last_login is not None}
    yield from library.records.records()


def article(page):
    return {
        "live": page.live,
        "date": page.date,
        # The editor gives each paragraph a random key.
        "body": re.sub(r' data-block-key="\w+"', "", page.body),
        "picture": page.picture and page.picture.title,
        "related": page.related and page.related.title,
        "extras": [f"{block.block_type}: {block.value}" for block in page.extras],
        "children": [child.title for child in page.get_children()],
    }
