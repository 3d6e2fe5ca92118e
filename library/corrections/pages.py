"""The page on which a video's rallies are corrected. It shows no score, so a blind rater may use it."""

from typing import Any

import numpy as np
from django.http import QueryDict
from django.urls import reverse

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from library import edits
from library.access import video_to_manage
from library.corrections import frames
from library.corrections.entering import LONGEST_S
from library.corrections.spans import corrected
from library.jobs import queue
from library.models import Analysis, Edit, Job
from library.models.analyses import Detection
from library.player import player_state
from library.stretches import holders
from reelrank.given_spans import SHORTEST_S

_RECENT = 100
"""Edits that a page is told of. Older ones come into sight as later ones are undone."""


class CorrectPage(LivePage):
    template = "library/correct/correct.html"
    regions = {"state": "library/correct/state.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.video_topic(route["video_id"]), queue.topic(edits.MEASURE, str(route["video_id"]))]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        state = player_state(user, video_to_manage(user, route["video_id"]))
        if not state["analysis"]:
            return state
        # Whole and afresh, since a correction may just have replaced the one that came with the video.
        analysis = Analysis.objects.get(video=route["video_id"])
        made = list(Edit.objects.filter(video=analysis.video_id).select_related("user"))
        return state | {
            "analysis": analysis,
            "sheet": sheet_of(analysis, made)
            | {"stream": analysis.stream_url if state["playable"] else None},
            "behind": edits.is_behind(analysis, made),
            "measuring": Job.objects.filter(kind=edits.MEASURE, subject=analysis.video_id)
            .order_by("id")
            .last(),
        }


def sheet_of(analysis: Analysis, made: list[Edit]) -> dict[str, Any]:
    """The rallies as they will be once all is measured, with what the timeline needs besides."""
    detection, standing = Detection.of(analysis), edits.standing_among(made)
    spans = corrected(detection.spans_s, edits.corrections_among(made), analysis.duration_s)
    stretches = edits.stretches_under(analysis, standing)
    held_by = holders(np.array(spans, float).reshape(-1, 2), stretches).tolist()
    detected, has_frames = set(detection.spans_s), frames.path_of(detection).exists()
    return {
        "duration": round(analysis.duration_s, 3),
        "limits": [SHORTEST_S, LONGEST_S],
        "noun": analysis.noun.split(",")[0],
        "rallies": [
            {"span": span, "out": holder >= 0, "drawn": span not in detected}
            for span, holder in zip(spans, held_by, strict=True)
        ],
        "stretches": [stretch[:2] for stretch in stretches],
        "changes": [
            {
                "id": edit.client_id.hex,
                "kind": edit.kind,
                "span": [edit.start_s, edit.end_s],
                "spans": edit.spans_s,
                "by": edit.user.username,
            }
            for edit in standing[-_RECENT:]
        ],
        "received": [edit.client_id.hex for edit in made[-_RECENT:]],
        "events": reverse("events", args=[analysis.video_id, analysis.id]),
        "frames": reverse("frame_times", args=[analysis.video_id, detection.id]) if has_frames else None,
    }
