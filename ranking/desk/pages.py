"""The desk, the list of what there is to label, and the raters' agreement."""

from typing import Any

from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import require_admin, require_rater
from library.access import video_to_see
from library.models import Analysis, Video
from library.player import analysis_of, player_state
from ranking.blind import unfinished_ids
from ranking.desk.agreement import agreement_state
from ranking.desk.order import random_order, unsure_order
from ranking.desk.progress import progress_state
from ranking.desk.sittings import next_video, own_labels
from ranking.labels import Ratings, placed
from ranking.models import Label
from ranking.registry.state import training_state

_SCORES = [
    {"kind": Label.Kind.SCORE, "score": step / 10, "name": f"{step / 10}", "key": step % 10}
    for step in range(1, 11)
]
_GRADES = [
    {"kind": Label.Kind.GRADE, "score": Label.GRADES[name], "name": name.capitalize(), "key": key}
    for key, name in enumerate(sorted(Label.GRADES, key=Label.GRADES.__getitem__), 1)
]


class DeskPage(LivePage):
    """It follows no other rater's labels and no model, so a label redraws only its own rater's steps."""

    template = "ranking/scoring.html"
    regions = {
        name: f"ranking/desk/{name}.html" for name in ("queue", "choices", "steps", "ending", "onwards")
    }
    personal = ("steps", "ending", "onwards")

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.video_topic(route["video_id"])]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        state = cls.personal_state(user, query, **route)
        state |= player_state(user, state["video"])
        if not (analysis := state["analysis"]):
            return state
        rows = (unsure_order if state["unsure"] else random_order)(user, analysis)
        # Only the times: the features would tell what the model will say.
        rallies = [
            {"row": row, **{key: analysis.rallies[row][key] for key in ("span", "playback")}} for row in rows
        ]
        general = analysis.mode == Video.Mode.GENERAL
        return state | {
            "queue": {
                "stream": analysis.stream_url if state["playable"] else None,
                "pictures": analysis.pictures_url,
                "rallies": rallies,
            },
            "general": general,
            "choices": _GRADES if general else _SCORES,
        }

    @classmethod
    def personal_state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_rater(user)
        video = video_to_see(user, route["video_id"])
        analysis = analysis_of(video)
        return {
            "video": video,
            "unsure": query.get("order") == "unsure",
            "unfinished": video.id in unfinished_ids(user),
            "next_video": next_video(user, video),
            **(_own_state(user, analysis) if analysis else {"steps": []}),
        }


def _own_state(user: User, analysis: Analysis) -> dict[str, Any]:
    said = own_labels(user.pk, analysis.video_id)
    steps = [
        {"id": each.client_id.hex, "row": analysis.kept[index], "kind": each.kind, "score": each.score}
        | ({"imported": True} if each.batch else {})
        for index, each in placed(analysis, said)
    ]
    return {"steps": steps, "judged": Ratings.of(analysis, said).judged(user.pk)}


class TrainingPage(LivePage):
    template = "ranking/training.html"
    regions = {"model": "ranking/parts/model.html", "videos": "ranking/desk/videos.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_rater(user)
        return training_state(user) | progress_state(user, query.get("page"))


class AgreementPage(LivePage):
    template = "ranking/agreement.html"
    regions = {name: f"ranking/desk/{name}.html" for name in ("agreement", "disputes")}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        return agreement_state(user, query)
