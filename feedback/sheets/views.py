from django import forms
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.answers import refusal
from accounts.roles import SignedInRequest, require_admin
from feedback.sheets import export
from library.models import Video


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(each, each) for each in export.MEDIA_TYPES])
    video = forms.ModelMultipleChoiceField(Video.objects.all(), required=False)
    features = forms.BooleanField(required=False)
    rounds = forms.BooleanField(required=False)
    pseudonyms = forms.BooleanField(required=False)


@require_safe
@never_cache
def download(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if not (form := ExportForm(request.GET)).is_valid():
        return refusal(form)
    options = form.cleaned_data
    ending, videos = options.pop("format"), list(options.pop("video"))
    ending = "zip" if ending == "csv" and options["rounds"] else ending
    content = export.packed(export.tables(request.user, videos, **options), ending)
    disposition = content_disposition_header(True, f"reelrank-labels-{timezone.now():%Y-%m-%d}.{ending}")
    return HttpResponse(content, export.MEDIA_TYPES[ending], headers={"Content-Disposition": disposition})
