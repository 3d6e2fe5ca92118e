"""A reel as its owner may have it now. Pages, files and links all start from here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from accounts.models import User
from feedback.cards import shown_scores
from feedback.log import active_profile
from feedback.replay import history_in
from library.models import Video
from library.notes.reading import RallyNotes, notes_on, said_on
from ranking.live_model import live_model
from ranking.scored import Scored
from ranking.snapshot import Snapshot, snapshot
from reelrank.models.catalogue import Catalogue
from reelrank.spans import overlaps_s
from reelrank.timecode import timecode
from reels.access import usable_videos
from reels.models import Clip

_NOTHING_SAID = RallyNotes(((), ()), 0, [])


class Rally(NamedTuple):
    """What a clip mostly shows, under the video's present analysis."""

    name: str
    picture: str
    score: float | None


@dataclass(frozen=True)
class Contents:
    user: User
    entered: Sequence[Clip]

    @cached_property
    def videos(self) -> dict[str, Video]:
        found = usable_videos(self.user).filter(pk__in={clip.video for clip in self.entered})
        found = found.defer(None).only("title", "analysis__video", "analysis__fingerprint")
        return {str(video.id): video for video in found}

    @cached_property
    def clips(self) -> list[Clip]:
        """Only these are played, rendered or shared. The others come back if their video does."""
        return [clip for clip in self.entered if clip.video in self.videos]

    @property
    def length_s(self) -> float:
        return sum(clip.length_s for clip in self.clips)

    @cached_property
    def _library(self) -> Snapshot:
        return snapshot(live_model())

    @cached_property
    def _shown(self) -> dict[Scored, dict[str, int]]:
        """For each video and each key of its clips, the index of the rally that the clip mostly shows."""
        by_video = defaultdict(list)
        for clip in self.clips:
            by_video[clip.video].append(clip)
        self._library.load(self.videos[key].id for key in by_video)
        shown = {}
        for key, clips in by_video.items():
            if (video := self._library.video(self.videos[key].id)) and len(video.kept):
                shared_s = overlaps_s(np.array([clip[2:] for clip in clips]), video.spans_s[video.kept])
                found = zip(
                    clips, shared_s.argmax(axis=1).tolist(), shared_s.max(axis=1).tolist(), strict=True
                )
                shown[video] = {clip.key: index for clip, index, most_s in found if most_s}
        return shown

    @cached_property
    def rallies(self) -> dict[str, Rally]:
        """By the clip's key."""
        rallies = {}
        if videos := list(self._shown):
            rallied = Catalogue.of(each.assessment for each in videos) if videos[1:] else videos[0].assessment
            scores, first = history_in(active_profile(self.user), self._library).taste.score(rallied), 0
            for video, indices in self._shown.items():
                noun, own = "Moment" if video.assessment.general else "Rally", list(indices.values())
                columns = indices, own, video.kept[own].tolist(), shown_scores(scores[first:][own])
                for key, index, row, score in zip(*columns, strict=True):
                    rallies[key] = Rally(
                        f"{noun} {index + 1}", f"{video.analysis.pictures_url}{row}.jpg", score
                    )
                first += len(video.kept)
        for clip in self.clips:
            if clip.key not in rallies:
                poster = f"{self.videos[clip.video].analysis.pictures_url}poster.jpg"
                rallies[clip.key] = Rally(f"Clip at {timecode(clip.start_s)}", poster, None)
        return rallies

    @property
    def notes(self) -> list[dict[str, str]]:
        """What the user may read of each clip's rally, as columns of a table."""
        videos = {video.analysis: video for video in self._shown}
        by_video = notes_on(videos, said_on(videos))
        found = {
            key: by_video[video.analysis.video_id].of(int(video.kept[index]), self.user.pk)
            for video, indices in self._shown.items()
            for key, index in indices.items()
        }
        return [_columns(found.get(clip.key, _NOTHING_SAID)) for clip in self.clips]

    @property
    def titles(self) -> list[str]:
        """Of the clips, for chapters and file names."""
        names = [self.rallies[clip.key].name for clip in self.clips]
        if len(self.videos) == 1:
            return names
        return [f"{self.videos[c.video].title}: {name}" for c, name in zip(self.clips, names, strict=True)]

    @property
    def cards(self) -> list[dict[str, Any]]:
        """What a page draws and plays. Of a withheld clip it learns only that there is one."""
        # The snapshot's analyses have worked out their addresses already.
        known = {video.analysis.pk: video.analysis for video in self._shown}
        of_video = {
            key: {"title": video.title, "stream": known.get(video.analysis.pk, video.analysis).stream_url}
            for key, video in self.videos.items()
        }
        return [
            clip._asdict() | self.rallies[clip.key]._asdict() | of_video[clip.video]
            if clip.video in of_video
            else {"key": clip.key}
            for clip in self.entered
        ]


def _columns(notes: RallyNotes) -> dict[str, str]:
    sides = [" & ".join(side) for side in notes.sides]
    return {
        "players": " v ".join(filter(None, sides)),
        "winner": (sides[notes.winner - 1] or f"Side {notes.winner}") if notes.winner else "",
        "tags": ", ".join(notes.tags),
        "notes": " | ".join(notes.texts),
    }
