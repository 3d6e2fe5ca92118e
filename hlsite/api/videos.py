"""The library: finding videos, following their analysis, changing their facts, and the bin."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.shapes import (
    UNSET,
    Address,
    Answer,
    Body,
    Day,
    ListedName,
    Name,
    Number,
    Page,
    Paging,
    Span,
    one_of,
    parameters_of,
)
from library import access, edits, intake, models, sports
from library.jobs import queue
from library.player import analysis_of
from library.shelf import bin, facts
from library.shelf.filters import VideoFilter
from library.shelf.forms import VideoForm
from library.shelf.sorts import SORTS, in_order
from ranking.blind import unfinished_ids
from reelrank.records import Mode

resource = Resource("Videos", __doc__)

VideoQuery = parameters_of(
    "VideoQuery",
    VideoFilter(User(), QueryDict()).fields,
    {
        "q": "Words in a video's title, collection, sport, event, players or tags.",
        "video": "A video's id. Repeat it for several.",
        "collection": "A collection's id.",
        "sport": "A video's sport.",
        "player": "One of a video's players.",
        "event": "A video's event.",
        "tag": "One of a video's tags.",
        "from": "Played on this day or later.",
        "to": "Played on this day or earlier.",
    },
)
Names = Annotated[list[ListedName], Field(max_length=facts.MOST_NAMES)]


class Shelf(Paging):
    sort: Annotated[str, one_of(SORTS)] = Field(
        default="added", description=" ".join(f"`{key}`: {by.label.lower()}." for key, by in SORTS.items())
    )
    analysed: bool = Field(default=UNSET, description="Only those with an analysis, or only those without.")


class Job(Answer):
    kind: str
    state: Literal["queued", "running", "failed"]
    stage: str
    share: float = Field(description="How much of it is done, from 0 to 1.")
    time_left_s: float | None
    error: str = Field(description="Why it failed.")


class Stretch(Span):
    reason: str


class Analysis(Answer):
    id: UUID = Field(description="New after each analysis or correction. Rows keep their meaning within one.")
    mode: Mode
    duration_s: float
    count: int = Field(description="Of the rallies that are not left out.")
    stretches: list[Stretch] = Field(description="What is left out.")
    damage_notes: list[str]
    stream_url: Address
    pictures_url: Address = Field(description="Followed by `/poster.jpg`, or by a row, as in `/0.jpg`.")


class Place(Answer):
    id: int
    name: str


class Video(Answer):
    id: UUID
    title: str
    collection: Place
    players: list[str]
    event: str
    played_on: date | None
    tags: list[str]
    sport: str
    mode: Mode | None = Field(description="How it was filmed, if someone has said so. Null detects it.")
    created: datetime
    status: Literal["queued", "running", "failed", "ready"] = Field(
        description="Of its latest analysis. An earlier one serves until that is ready."
    )
    job: Job | None = Field(description="The step of the analysis that waits, runs or has failed.")
    measuring: Job | None = Field(description="The same for its corrections.")
    analysis: Analysis | None
    away: str = Field(description="`offline`, `missing` or `changed`, if an imported file is not to be had.")
    manages: bool = Field(description="Whether you may change it.")
    blind: bool = Field(description="Whether its scores are hidden until you finish scoring it.")


class VideoChange(Body):
    title: str = Field(default=UNSET, min_length=1, max_length=255)
    collection: Number = Field(default=UNSET, description="One of yours. It decides who sees the video.")
    players: Names = UNSET
    event: Name = UNSET
    played_on: Day | None = None
    tags: Names = UNSET
    sport: str = Field(default=UNSET, max_length=sports.LONGEST)
    mode: Mode | None = Field(default=None, description="A change analyses the video again.")


class Binned(Answer):
    id: UUID
    title: str
    collection: Place
    binned: datetime = Field(description=f"It is deleted for good {bin.KEPT_FOR.days} days later.")


@resource.route("GET /videos", 422)
def list_videos(
    request: SignedInRequest,
    filters: Query[VideoQuery],  # type: ignore[valid-type]
    shelf: Query[Shelf],
) -> Page[Video]:
    """The videos that you see, with the library's filters."""
    found = valid(VideoFilter(request.user, request.GET)).videos
    if shelf.analysed is not None:
        found = found.filter(analysis__isnull=not shelf.analysed)
    return page_of(request, shelf, in_order(found, SORTS[shelf.sort]))


@resource.route("POST /sample", status=201)
def add_sample(request: SignedInRequest) -> Video:
    """Add the synthetic sample match, unless you have it."""
    return get_video(request, intake.add_sample(request.user).id)


@resource.route("GET /videos/{uuid:video_id}")
def get_video(request: SignedInRequest, video_id: UUID) -> Video:
    """One video, with how far its analysis has come."""
    for video in _described(request.user, [video_id]):
        return video
    raise Http404


@resource.route("PATCH /videos/{uuid:video_id}", 403, 422)
def change_video(request: SignedInRequest, video_id: UUID, body: VideoChange) -> Video:
    """Change the facts that you send."""
    video = access.video_to_manage(request.user, video_id)
    sent = {key: ", ".join(new) if isinstance(new, list) else new for key, new in body.changes().items()}
    form = VideoForm({"title": video.title, "collection": video.collection_id} | sent, request.user, video)
    facts.edit(request.user, video, valid(form).change)
    return get_video(request, video_id)


@resource.route("DELETE /videos/{uuid:video_id}", 403, 422)
def bin_video(request: SignedInRequest, video_id: UUID) -> None:
    """Move it to the bin.

    The sample is deleted at once.
    """
    bin.remove(request.user, access.video_to_manage(request.user, video_id))


@resource.route("POST /videos/{uuid:video_id}/analyse", 403, status=202)
def analyse_again(request: SignedInRequest, video_id: UUID) -> Video:
    """Analyse it again.

    Marks, labels and corrections are kept.
    """
    intake.analyse_again(access.video_to_manage(request.user, video_id))
    return get_video(request, video_id)


@resource.route("POST /videos/{uuid:video_id}/cancel", 403)
def cancel_analysis(request: SignedInRequest, video_id: UUID) -> Video:
    """Cancel its analysis."""
    queue.halt(access.video_to_manage(request.user, video_id).jobs.all())
    return get_video(request, video_id)


@resource.route("GET /bin")
def list_bin(request: SignedInRequest, paging: Query[Paging]) -> Page[Binned]:
    """The videos in your bin, latest first."""
    binned = access.binned_videos(request.user).select_related("collection")
    return Page[Binned].of(request, paging, binned.order_by("-binned", "-created"))


@resource.route("POST /bin/{uuid:video_id}/restore")
@transaction.atomic
def restore_video(request: SignedInRequest, video_id: UUID) -> Video:
    """Take it out of the bin."""
    bin.restore([get_object_or_404(access.binned_videos(request.user), pk=video_id)])
    return get_video(request, video_id)


@resource.route("DELETE /bin/{uuid:video_id}", 422)
@transaction.atomic
def destroy_video(request: SignedInRequest, video_id: UUID) -> None:
    """Delete it for good, with its marks and labels."""
    bin.destroy([get_object_or_404(access.binned_videos(request.user), pk=video_id)])


def page_of(request: SignedInRequest, paging: Paging, video_ids: list[UUID]) -> Page[Video]:
    return Page[Video].of(request, paging, video_ids, lambda ids: _described(request.user, ids))


def _described(user: User, video_ids: list[UUID]) -> Iterator[Video]:
    """Those that the user sees, in a number of queries that does not grow."""
    whole = access.visible_videos(user).select_related("analysis", "collection").defer("analysis__segments")
    found, blind = whole.in_bulk(video_ids), unfinished_ids(user)
    absent = models.SourceFile.objects.filter(video__in=video_ids).exclude(away="")
    away = dict(absent.values_list("video", "away"))
    concerning = Q(video__in=video_ids) | Q(kind=edits.MEASURE, subject__in=list(map(str, video_ids)))
    jobs = {job.video_id or job.subject: job for job in models.Job.objects.filter(concerning).order_by("id")}
    for video in filter(None, map(found.get, video_ids)):
        job, analysis = jobs.get(video.id), analysis_of(video)
        state: dict[str, Any] = {
            "collection": video.collection,
            "mode": video.mode or None,
            "status": job.state if job else "ready" if analysis else "failed",
            "job": job,
            "measuring": jobs.get(str(video.id)),
            "analysis": analysis,
            "away": away.get(video.id, ""),
            "manages": access.manages(user, video.collection),
            "blind": video.id in blind,
        }
        yield Video.model_validate(vars(video) | state)
