from django.db import models
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page


class ArticlePage(Page):
    date = models.DateField(null=True, blank=True)
    body = RichTextField(blank=True)
    picture = models.ForeignKey("wagtailimages.Image", models.SET_NULL, null=True, blank=True)
    related = models.ForeignKey(Page, models.SET_NULL, null=True, blank=True, related_name="+")
    extras = StreamField([("notice", blocks.CharBlock()), ("quote", blocks.BlockQuoteBlock())], blank=True)

    content_panels = [*Page.content_panels, "date", "body", "picture", "related", "extras"]
