"""What a page that takes uploads says of them."""

from typing import Any

from django import template
from django.conf import settings

from accounts.models import User
from library import allowances
from library.models import Upload
from library.samples import SAMPLE_BYTES, SAMPLES
from library.sizes import in_units
from reelrank.media.limits import MAX_HOURS, MAX_PIXELS

register = template.Library()
register.filter(in_units)
register.simple_tag(allowances.use_of)


@register.simple_tag
def upload_rules() -> dict[str, Any]:
    return {
        "bytes": settings.UPLOAD_LIMIT_BYTES,
        "hours": MAX_HOURS,
        "pixels": MAX_PIXELS,
        "samples": SAMPLES,
        "sampleBytes": SAMPLE_BYTES,
        "chunkBytes": settings.UPLOAD_CHUNK_BYTES,
    }


@register.simple_tag
def unfinished_uploads(user: User) -> list[Upload]:
    return list(Upload.objects.filter(user=user).order_by("-touched")[:20])
