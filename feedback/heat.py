"""Where the attention network looked, for the heat map."""

from uuid import UUID

import numpy as np
from django import forms
from django.http import HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.answers import refusal
from accounts.roles import SignedInRequest
from library.access import video_to_see
from library.player import analysis_of
from ranking.blind import Unfinished, unfinished_ids
from ranking.scenes import attention_of, scene_note

_SEGMENTS = 8  # to an answer, so that the next is there before it plays


class WhenForm(forms.Form):
    at = forms.FloatField(min_value=0)


@require_GET
@never_cache
def attention(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    """The segment at that time or the last before it, and those that follow, from `from_s` to `until_s`."""
    analysis = analysis_of(video_to_see(request.user, video_id))
    if video_id in unfinished_ids(request.user):
        return refusal(Unfinished().messages[0], 403)
    if not (form := WhenForm(request.GET)).is_valid():
        return refusal(form)
    if analysis is None:
        return refusal("This video has no rallies yet.")
    starts_s = analysis.spans_s[:, 0]
    first = max(int(np.searchsorted(starts_s, form.cleaned_data["at"], "right")) - 1, 0)
    rows = range(len(starts_s))[first : first + _SEGMENTS]
    segments = [
        {"span": analysis.spans_s[row].tolist(), "times": found[0].tolist(), "maps": found[1].tolist()}
        for row in rows
        if (found := attention_of(analysis, row))
    ]
    return JsonResponse(
        {
            "from_s": starts_s[first] if first else 0,
            "until_s": starts_s[rows.stop] if rows.stop < len(starts_s) else None,
            "segments": segments,
            "note": scene_note(analysis),
        }
    )
