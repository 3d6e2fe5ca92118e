"""How the crowd and the commentator answer each rally: ACE, APES, CD and ESD."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelrank.features.excitement import calm_voices, is_excited
from reelrank.features.sound_frames import FRAME_S, Flags, flags_within, frames_of
from reelrank.features.soundscape import Soundscape
from reelrank.records import Mode, Span

DELAY_S = 3.0
"""A reaction starts at most this long after the last shot."""

PAUSE_S = 1.5
"""A longer pause ends it."""

LONGEST_S = 25.0
EDGE_S = 0.5
"""How far off the end of a rally may be."""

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


def reactions(
    soundscape: Soundscape, rallies: Sequence[Span], duration_s: float, mode: Mode = "broadcast"
) -> list[Reaction]:
    """One reaction for each of `rallies`, which are all of a video's, in the order of play.

    Outside broadcasts, a voice with no crowd behind it is taken for someone beside the camera.
    """
    if not rallies:
        return []
    limits_s = [*(rally.start_s for rally in rallies[1:]), duration_s]
    turns = list(zip(rallies, limits_s, strict=True))
    recorded = _recorded(soundscape, rallies)
    heard = [
        recorded[frames_of(Span(r.start_s, min(r.end_s + DELAY_S, limit_s)))].any() for r, limit_s in turns
    ]
    # Only a crowd goes on after the last shot. Quick hits in an echoing hall can pass for claps until then.
    cheered = sum(
        any(cheer.end_s >= rally.end_s - EDGE_S for cheer in _answer(soundscape.cheers, rally, limit_s))
        for rally, limit_s in turns
    )
    has_crowd = cheered >= max(CHEERED_SHARE * sum(heard), 1)
    cheers = soundscape.cheers if has_crowd else ()
    has_commentator = _has_commentator(soundscape, recorded.sum() * FRAME_S, has_crowd, mode)
    voices = calm_voices(soundscape.phrases, cheers) if has_commentator else []
    excited = [phrase for phrase in soundscape.phrases if voices and is_excited(phrase, voices)]

    frames = len(soundscape.energy)
    cheering, exclaiming = flags_within(cheers, frames), flags_within(excited, frames)
    events = sorted([*cheers, *excited], key=lambda event: event.start_s)
    found = []
    for (rally, limit_s), is_heard in zip(turns, heard, strict=True):
        answer = _answer(events, rally, limit_s)
        ours = flags_within(answer, frames)
        ace = cd = apes = esd = math.nan
        if is_heard and has_crowd:
            ace, cd = _cheering(soundscape, ours & cheering, recorded)
        if is_heard and has_commentator:
            apes, esd = _speech(soundscape, ours & exclaiming, voices[0].pitch_hz)
        found.append(Reaction(max(span.end_s for span in [rally, *answer]), ace, apes, cd, esd))
    return found


def _recorded(soundscape: Soundscape, rallies: Sequence[Span]) -> Flags:
    """A court is never digitally silent, so where a track that carries its sound is, the sound is lost."""
    audible = soundscape.energy > 0
    unbroken = any(audible[frames_of(r)].sum() * FRAME_S > UNBROKEN_SHARE * r.length_s for r in rallies)
    return audible if unbroken else np.ones_like(audible)


def _answer(events: Sequence[Span], rally: Span, next_start_s: float) -> list[Span]:
    """The parts of `events` that fall in the rally or follow on from it."""
    limit_s = min(next_start_s, rally.end_s + LONGEST_S)
    latest_start_s = rally.end_s + DELAY_S
    answer = []
    for event in events:
        if event.start_s >= min(latest_start_s, limit_s):
            break
        # What began before the serve and dies down during play answers the point before.
        if event.start_s > rally.start_s or event.end_s > rally.end_s:
            answer.append(Span(max(event.start_s, rally.start_s), min(event.end_s, limit_s)))
            latest_start_s = max(latest_start_s, event.end_s + PAUSE_S)
    return answer


def _has_commentator(soundscape: Soundscape, track_s: float, has_crowd: bool, mode: Mode) -> bool:
    speech_s = sum(phrase.length_s for phrase in soundscape.phrases)
    if has_crowd:
        return speech_s >= max(LEAST_SPEECH_S, SPEECH_SHARE * track_s)
    return mode == "broadcast" and speech_s >= max(
        LEAST_SPEECH_WITHOUT_CROWD_S, SPEECH_SHARE_WITHOUT_CROWD * track_s
    )


def _cheering(soundscape: Soundscape, cheering: Flags, recorded: Flags) -> tuple[float, float]:
    if not cheering.any():
        return 0.0, 0.0
    energy = np.mean(soundscape.energy[cheering] * soundscape.crowd_share[cheering])
    return math.sqrt(energy / soundscape.energy[recorded].mean()), float(cheering.sum() * FRAME_S)


def _speech(soundscape: Soundscape, excited: Flags, calm_hz: float) -> tuple[float, float]:
    pitch_hz = soundscape.pitch_hz[excited]
    if np.isnan(pitch_hz).all():
        return calm_hz, 0.0
    return float(np.nanmean(pitch_hz)), float(excited.sum() * FRAME_S)
