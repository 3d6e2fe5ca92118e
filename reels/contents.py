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
from feedback.sessions import rally_url
from library.models import Video
from ranking.live_model import live_model
from ranking.snapshot import snapshot
from reelrank.models.catalogue import Catalogue
from reelrank.spans import overlaps_s
from reelrank.timecode import timecode
from reels.access import usable_videos
from reels.models import Clip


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
        return {str(video.id): video for video in found}

    @cached_property
    def clips(self) -> list[Clip]:
        """Only these are played, rendered or shared. The others come back if their video does."""
        return [clip for clip in self.entered if clip.video in self.videos]

    @property
    def length_s(self) -> float:
        return sum(clip.length_s for clip in self.clips)

    @cached_property
    def rallies(self) -> dict[str, Rally]:
        """By the clip's key."""
        by_video = defaultdict(list)
        for clip in self.clips:
            by_video[self.videos[clip.video].id].append(clip)
        rallies = {
            clip.key: Rally(f"Clip at {timecode(clip.start_s)}", self._picture(clip, "poster"), None)
            for clip in self.clips
        }
        library = snapshot(live_model())
        library.load(by_video)
        if not (videos := [each for each in map(library.video, by_video) if each and len(each.kept)]):
            return rallies
        assessment = Catalogue.of(each.assessment for each in videos) if videos[1:] else videos[0].assessment
        scores = history_in(active_profile(self.user), library).taste.score(assessment)
        first = 0
        for video in videos:
            clips = by_video[video.analysis.video_id]
            noun = "Moment" if video.analysis.mode == Video.Mode.GENERAL else "Rally"
            shared_s = overlaps_s(np.array([clip[2:] for clip in clips]), video.spans_s[video.kept])
            for clip, own_s in zip(clips, shared_s, strict=True):
                if own_s[index := int(own_s.argmax())] > 0:
                    picture = self._picture(clip, str(video.kept[index]))
                    (score,) = shown_scores(scores[first + index, np.newaxis])
                    rallies[clip.key] = Rally(f"{noun} {index + 1}", picture, score)
            first += len(video.kept)
        return rallies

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
        return [self._card(clip) if clip.video in self.videos else {"key": clip.key} for clip in self.entered]

    def _card(self, clip: Clip) -> dict[str, Any]:
        video = self.videos[clip.video]
        where = {"stream": video.analysis.stream_url, "url": rally_url(video.id, clip.start_s)}
        return clip._asdict() | self.rallies[clip.key]._asdict() | where | {"title": video.title}

    def _picture(self, clip: Clip, name: str) -> str:
        return f"{self.videos[clip.video].analysis.pictures_url}{name}.jpg"
