"""Reading a video's notes, and adding to them."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.answers import accepted, over_socket, refusal
from accounts.models import User
from accounts.roles import SignedInRequest
from library.access import manages, video_to_see
from library.models import Analysis
from library.models.notes import Note
from library.notes import writing
from library.notes.forms import HideForm, NoteForm, PlayersForm, RemarkForm, WinnerForm
from library.notes.reading import notes_of
from library.player import analysis_of
from library.shelf import names

_OFFERED, _LOOKED_BACK = 16, 100

FORMS: dict[str, type[NoteForm]] = {
    Note.Kind.REMARK: RemarkForm,
    Note.Kind.PLAYERS: PlayersForm,
    Note.Kind.WINNER: WinnerForm,
    Note.Kind.HIDE: HideForm,
}


@require_GET
@never_cache
def read(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video = video_to_see(request.user, video_id)
    if not (analysis := analysis_of(video)):
        raise Http404
    rallies = rallies_for(request.user, analysis)
    playing = (name for rally in rallies for side in rally["sides"] for name in side)
    return JsonResponse(
        {
            "page": settings.PUBLIC_URL + video.get_absolute_url(),
            "manages": manages(request.user, video.collection),
            "duration_s": analysis.duration_s,
            "players": names.usual_spellings([*video.players, *playing]),
            "tags": _offered_tags(request.user, analysis),
            "rallies": rallies,
        }
    )


def _offered_tags(user: User, analysis: Analysis) -> list[str]:
    """The commonest of this video's, and of those that the user has lately given anywhere."""
    latest = Note.objects.filter(user=user, kind=Note.Kind.REMARK).reverse()[:_LOOKED_BACK]
    used = Counter(notes_of(analysis).said.tags(user.pk))
    used.update(tag for value in latest.values_list("value", flat=True) for tag in value["tags"])
    return names.usual_spellings(tag for tag, _ in used.most_common(_OFFERED))


def rallies_for(user: User, analysis: Analysis) -> list[dict[str, Any]]:
    """Every row, with what this user may read of it. A remark of their own has no `author`."""
    notes = notes_of(analysis)
    rallies = [notes.of(row, user.pk) for row in range(len(analysis.spans_s))]
    others = {remark.author_id for rally in rallies for remark in rally.remarks} - {user.pk}
    authors = dict(User.objects.filter(pk__in=others).values_list("id", "username"))
    return [
        {
            "span": span_s,
            "sides": rally.sides,
            "winner": rally.winner,
            "remarks": [
                {"id": each.id.hex, "author": authors.get(each.author_id)}
                | {"tags": each.tags, "text": each.text, "shared": each.shared, "hidden": each.hidden}
                for each in rally.remarks
            ],
        }
        for span_s, rally in zip(analysis.spans_s.tolist(), rallies, strict=True)
    ]


@over_socket
@require_POST
def add(request: SignedInRequest, video_id: UUID, kind: str) -> HttpResponse:
    video, form = video_to_see(request.user, video_id), FORMS[kind](request.POST)
    if not form.is_valid():
        return refusal(form)
    where = {name: form.cleaned_data[name] for name in ("client_id", "start_s", "end_s")}
    try:
        writing.append(request.user, video, kind, value=form.value, **where)
    except PermissionDenied as error:
        return refusal(str(error), 403)
    except ValidationError as error:
        return refusal(" ".join(error.messages))
    except IntegrityError:
        raise Http404 from None  # the video was removed meanwhile
    return accepted()
