from django.contrib.sessions.models import Session
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.models import Product
from oscar.apps.order.models import Order
from oscar.apps.voucher.models import Voucher
from oscar.apps.wishlists.models import Line


def records():
    for product in Product.objects.all():
        yield f"product {product.title}", described(product)
    for basket in Basket.open.filter(owner__username="admin"):
        lines = [f"{line.quantity} {line.product.title}" for line in basket.lines.all()]
        yield "basket", {"lines": lines, "vouchers": [voucher.code for voucher in basket.vouchers.all()]}
    for order in Order.objects.all():
        notes = [note.message for note in order.notes.exclude(note_type="System")]
        yield f"order {order.number}", {"status": order.status, "notes": notes}
    for voucher in Voucher.objects.all():
        offers = [offer.name for offer in voucher.offers.all()]
        yield f"voucher {voucher.code}", {"ends": voucher.end_datetime.date(), "offers": offers}
    for line in Line.objects.all():
        yield f"wish {line.title}", {}
    for session in Session.objects.all():
        shipping = session.get_decoded().get("checkout_data", {}).get("shipping", {})
        if address := shipping.get("new_address_fields"):
            yield "checkout", address


def described(product):
    stock = product.stockrecords.first()
    return {
        "description": product.description,
        "price": stock and stock.price,
        "in_stock": stock and stock.num_in_stock,
        "categories": sorted(category.name for category in product.categories.all()),
        "picture_widths": [image.original.width for image in product.images.all()],
        "reviews": [f"{review.score}: {review.title}" for review in product.reviews.all()],
    }
