"""How the crowd and the commentator answer each rally: ACE, APES, CD and ESD."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.features.adverts import has_hall_music, venue_ends_s
from reelrank.features.excitement import calm_voices, is_excited
from reelrank.features.phrases import Phrase
from reelrank.features.sound_frames import FRAME_S, Flags, flags_within, frames_of
from reelrank.features.soundscape import Soundscape
from reelrank.records import Mode, Span
from reelrank.spans import AnySpan

Turn: TypeAlias = tuple[Span, float]
"""A rally, and the time by which its reaction must end."""

DELAY_S = 3.0
"""A reaction starts at most this long after the last shot."""

PAUSE_S = 1.5
"""A longer pause ends it."""

WAIT_DOUBT_S = 1.0
STRICTNESSES = np.linspace(-1, 1, 9).tolist()
"""The sound is read with each, and the features are averaged, so that what is borderline counts in part.

With one set of thresholds, another codec or a shift of a few milliseconds flips whole cheers and phrases.
"""

LONGEST_S = 25.0
EDGE_S = 0.5
"""How far off either end of a rally may be."""

CHEERED_SHARE = 0.1
"""With fewer rallies cheered, what was heard is a passing noise and not a crowd."""

UNBROKEN_SHARE = 0.9
"""A track with sound for this much of some rally has no silence of its own."""

LEAST_SPEECH_S = 1.5
SPEECH_SHARE = 0.05
"""An umpire's calls take less of a match than this."""

SPEECH_SHARE_WITHOUT_CROWD = 0.15
LEAST_SPEECH_WITHOUT_CROWD_S = 10.0


@dataclass(frozen=True)
class Reaction:
    """ACE and CD are NaN in a video without a crowd, APES and ESD in one without a commentator.

    All four are NaN for a rally during which the sound is lost.
    """

    end_s: float
    """The end of the reaction, or of the rally if there is none."""

    ace: float
    """The root mean energy of the cheering, over that of all the track's sound, so that gain cancels."""

    apes: float
    """The mean pitch of the excited speech in Hz, or the calm pitch if there is none."""

    cd: float
    """Seconds of cheering."""

    esd: float
    """Seconds of excited speech."""


@dataclass(frozen=True)
class Reactions:
    each: list[Reaction]
    """One for each rally."""

    excited: Sequence[Span]
    """All the track's excited phrases, whether or not they answer a rally."""


def reactions(
    soundscape: Soundscape,
    rallies: Sequence[Span],
    duration_s: float,
    mode: Mode = "broadcast",
    breaks: Sequence[Span] = (),
) -> Reactions:
    """The reactions to `rallies`, which are all of a video's, in the order of play."""
    audience = Audience(soundscape, rallies, duration_s, mode, breaks)
    return Reactions(audience.answers(rallies, duration_s), audience.excited)


class _Reading(NamedTuple):
    """The whole track at one strictness."""

    strictness: float
    excited: list[Phrase]
    events: list[Span]
    cheering: Flags
    exclaiming: Flags


class Audience:
    """The crowd and the commentator of one video, as they sound over all its rallies.

    A reaction ends where one of `breaks` begins, or where a broadcast's sound leaves the venue.
    A rally inside a break is measured up to the break's end, but neither it nor the break's sound counts
    in the video's statistics.
    Outside broadcasts, a voice with no crowd behind it is taken for someone beside the camera.
    """

    def __init__(
        self,
        soundscape: Soundscape,
        rallies: Sequence[Span],
        duration_s: float,
        mode: Mode,
        breaks: Sequence[Span],
    ) -> None:
        self._soundscape, self._breaks, self._directed = soundscape, breaks, mode == "broadcast"
        self._recorded = _recorded(soundscape, rallies)
        self._cheers = soundscape.cheers_apart_from(breaks) if breaks else soundscape.cheers
        gaps = _gaps(rallies, breaks, duration_s)
        self._hall_music = self._directed and has_hall_music(soundscape, self._cheers, rallies, gaps)
        heard = dict(filter(self._is_heard, self._turns(rallies, duration_s)))
        self._has_crowd = _has_crowd(self._cheers, [(each, heard[each]) for each in _outside(heard, breaks)])
        of_match = self._recorded & ~flags_within(breaks, len(soundscape.energy))
        phrases = _outside(soundscape.phrases, breaks)
        has_commentator = _has_commentator(phrases, of_match.sum() * FRAME_S, self._has_crowd, mode)
        self._voices = calm_voices(phrases, self._cheers_at(0)) if has_commentator else []
        self._usual_energy = float(soundscape.energy[of_match].mean()) if of_match.any() else math.nan
        self._readings = list(map(self._read, STRICTNESSES))
        self.excited = self._readings[len(self._readings) // 2].excited

    def answers(self, rallies: Sequence[Span], until_s: float) -> list[Reaction]:
        """To any spans that follow one another. `until_s` is when the next starts, or the video ends."""
        turns = self._turns(rallies, until_s)
        return [_blend([self._reaction(turn, each) for each in self._readings]) for turn in turns]

    def _turns(self, rallies: Sequence[Span], until_s: float) -> list[Turn]:
        gaps = _gaps(rallies, self._breaks, until_s)
        limits_s = (
            venue_ends_s(self._soundscape, self._cheers, rallies, gaps, self._hall_music)
            if self._directed
            else [gap.end_s for gap in gaps]
        )
        return list(zip(rallies, limits_s, strict=True))

    def _is_heard(self, turn: Turn) -> bool:
        rally, limit_s = turn
        return bool(self._recorded[frames_of(Span(rally.start_s, min(rally.end_s + DELAY_S, limit_s)))].any())

    def _cheers_at(self, strictness: float) -> Sequence[Span]:
        if not self._has_crowd:
            return ()
        return self._soundscape.cheers_apart_from(self._breaks, strictness) if strictness else self._cheers

    def _read(self, strictness: float) -> _Reading:
        cheered, frames = self._cheers_at(strictness), len(self._soundscape.energy)
        phrases = self._soundscape.phrases if self._voices else ()
        excited = [each for each in phrases if is_excited(each, self._voices, strictness)]
        events = sorted([*cheered, *excited], key=lambda event: event.start_s)
        flags = flags_within(cheered, frames), flags_within(excited, frames)
        return _Reading(strictness, excited, events, *flags)

    def _reaction(self, turn: Turn, reading: _Reading) -> Reaction:
        (rally, limit_s), soundscape, heard = turn, self._soundscape, self._is_heard(turn)
        answer = _answer(reading.events, rally, limit_s, reading.strictness)
        near = frames_of(Span(rally.start_s, limit_s))
        ours = near.start + np.flatnonzero(flags_within(answer, len(soundscape.energy))[near])
        ace = cd = apes = esd = math.nan
        if heard and self._has_crowd:
            ace, cd = _cheering(soundscape, ours[reading.cheering[ours]], self._usual_energy)
        if heard and self._voices:
            apes, esd = _speech(soundscape, ours[reading.exclaiming[ours]], self._voices[0].pitch_hz)
        return Reaction(max(span.end_s for span in [rally, *answer]), ace, apes, cd, esd)


def _blend(readings: Sequence[Reaction]) -> Reaction:
    """The mean of each feature. The end is that of the middle reading, since a mean could fall mid-word."""
    features = np.mean([(r.ace, r.apes, r.cd, r.esd) for r in readings], axis=0).tolist()
    return Reaction(readings[len(readings) // 2].end_s, *features)


def _gaps(rallies: Sequence[Span], breaks: Sequence[Span], duration_s: float) -> list[Span]:
    """From the end of each rally to the next rally or the next edge of a break."""
    edges_s = [edge_s for pause in breaks for edge_s in (pause.start_s, pause.end_s)]
    next_starts_s = [*(rally.start_s for rally in rallies), duration_s][1:]
    return [
        Span(rally.end_s, max(rally.end_s, min([next_s, *(s for s in edges_s if s > _middle_s(rally))])))
        for rally, next_s in zip(rallies, next_starts_s, strict=True)
    ]


def _outside(spans: Iterable[AnySpan], breaks: Sequence[Span]) -> list[AnySpan]:
    return [span for span in spans if not any(b.start_s <= _middle_s(span) < b.end_s for b in breaks)]


def _middle_s(span: Span) -> float:
    return (span.start_s + span.end_s) / 2


def _has_crowd(cheers: Sequence[Span], turns: Sequence[Turn]) -> bool:
    # Only a crowd goes on after the last shot. Quick hits in an echoing hall can pass for claps until then.
    cheered = sum(
        any(cheer.end_s >= rally.end_s - EDGE_S for cheer in _answer(cheers, rally, limit_s))
        for rally, limit_s in turns
    )
    return cheered >= max(CHEERED_SHARE * len(turns), 1)


def _recorded(soundscape: Soundscape, rallies: Sequence[Span]) -> Flags:
    """A court is never digitally silent, so where a track that carries its sound is, the sound is lost."""
    audible = soundscape.energy > 0
    unbroken = any(audible[frames_of(r)].sum() * FRAME_S > UNBROKEN_SHARE * r.length_s for r in rallies)
    return audible if unbroken else np.ones_like(audible)


def _answer(events: Sequence[Span], rally: Span, limit_s: float, strictness: float = 0.0) -> list[Span]:
    """The parts of `events` that fall in the rally or follow on from it."""
    limit_s = min(limit_s, rally.end_s + LONGEST_S)
    delay_s, pause_s = (wait_s - WAIT_DOUBT_S * strictness for wait_s in (DELAY_S, PAUSE_S))
    earliest_start_s, latest_start_s = rally.start_s - EDGE_S * (1 - strictness), rally.end_s + delay_s
    answer = []
    for event in events:
        if event.start_s >= min(latest_start_s, limit_s):
            break
        # What began before the serve and dies down during play answers the point before.
        if event.end_s > (rally.start_s if event.start_s > earliest_start_s else rally.end_s):
            answer.append(Span(max(event.start_s, rally.start_s), min(event.end_s, limit_s)))
            latest_start_s = max(latest_start_s, event.end_s + pause_s)
    return answer


def _has_commentator(phrases: Sequence[Phrase], track_s: float, has_crowd: bool, mode: Mode) -> bool:
    speech_s = sum(phrase.length_s for phrase in phrases)
    if has_crowd:
        return speech_s >= max(LEAST_SPEECH_S, SPEECH_SHARE * track_s)
    return mode == "broadcast" and speech_s >= max(
        LEAST_SPEECH_WITHOUT_CROWD_S, SPEECH_SHARE_WITHOUT_CROWD * track_s
    )


def _cheering(soundscape: Soundscape, cheering: NDArray[np.intp], usual_energy: float) -> tuple[float, float]:
    if not len(cheering):
        return 0.0, 0.0
    energy = np.mean(soundscape.energy[cheering] * soundscape.crowd_share[cheering])
    return math.sqrt(energy / usual_energy), len(cheering) * FRAME_S


def _speech(soundscape: Soundscape, excited: NDArray[np.intp], calm_hz: float) -> tuple[float, float]:
    pitch_hz = soundscape.pitch_hz[excited]
    if np.isnan(pitch_hz).all():
        return calm_hz, 0.0
    return float(np.nanmean(pitch_hz)), len(excited) * FRAME_S
