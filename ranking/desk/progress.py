"""How far each rater has come with each video. Counts only, so it may be shown to anyone at work."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef

from accounts.models import Role, User
from library.access import own_collections, visible_videos
from library.models import Video
from library.player import player_state
from ranking.blind import unfinished
from ranking.desk.sittings import own_labels, scorable, waiting_ids
from ranking.labels import Rater, Ratings, names_of, raters_of, ratings_of
from ranking.models import Closed, Sitting

_PAGE_SIZE = 20


def blind_state(user: User, video: Video) -> dict[str, Any]:
    """What a match's page says in place of its ranking."""
    ratings = Ratings.of(video.analysis, own_labels(user.pk, video.pk))
    return player_state(user, video) | {"blind": True, "judged": ratings.judged(user.pk)}


def progress_state(user: User, page_number: str | None) -> dict[str, Any]:
    """What waits for this user comes first."""
    videos = scorable(user).alias(waits=Exists(unfinished(user).filter(pk=OuterRef("pk"))))
    listed = videos.select_related("analysis", "collection").defer("analysis__segments")
    page = Paginator(listed.order_by("-waits", "-created"), _PAGE_SIZE).get_page(page_number)
    shown = Video.objects.filter(pk__in=[video.pk for video in page])
    ratings = {each.analysis.video_id: each for each in ratings_of(shown)}
    done = set(Sitting.objects.filter(video__in=shown, done=True).values_list("user", "video"))
    closed = set(Closed.objects.filter(video__in=shown).values_list("video", flat=True))

    def progress(rater: Rater, video: Video) -> dict[str, Any]:
        judged = ratings[video.pk].judged(rater) if video.pk in ratings else 0
        return {"judged": judged, "done": (rater, video.pk) in done or judged == video.analysis.count}

    rows = [{"video": video, "closed": video.pk in closed, **progress(user.pk, video)} for video in page]
    state = {"page": page, "rows": rows, "waiting": waiting_ids(user)}
    if not user.is_admin:
        return state

    invited = list(User.objects.filter(role=Role.RATER, is_active=True))
    sees = {
        each.pk: set(visible_videos(each).filter(pk__in=shown).values_list("id", flat=True))
        for each in invited
    }
    names = names_of([*sees, *raters_of(ratings.values())])
    own = set(own_collections(user).values_list("id", flat=True))
    for row, video in zip(rows, page, strict=True):
        seeing = [rater for rater, seen in sees.items() if video.pk in seen]
        spoke = ratings.get(video.pk, Ratings(video.analysis, {})).words
        raters = {*spoke, *([] if video.pk in closed else seeing)} - {user.pk}
        row["raters"] = [
            {"name": name, **progress(rater, video)} for rater, name in names.items() if rater in raters
        ]
        row["unseen"] = bool(invited) and not seeing and video.pk not in closed
        row["may_share"] = video.collection_id in own
    return state | {
        "invited": len(invited),
        "any_open": videos.filter(closed=None).exists(),
        "any_closed": videos.exclude(closed=None).exists(),
    }
