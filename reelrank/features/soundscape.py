"""One pass over a sound track, which keeps a few numbers for each frame and none of the samples."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from reelrank.features.cheer import find_cheers
from reelrank.features.hits import Hits, find_hits, hear_hits
from reelrank.features.phrases import Phrase, find_phrases
from reelrank.features.sound_frames import HOP, Singles, flags_within, on_own_grid, stretches
from reelrank.media.sound import RATE_HZ
from reelrank.records import Span

SILENT_ENERGY = 1e-11
"""Under the smallest step of 16-bit sound."""


@dataclass(frozen=True, eq=False)
class Soundscape:
    """Each array has one value for each frame of `FRAME_S` seconds."""

    energy: Singles
    """The mean square of the samples, and exactly 0 in digital silence."""

    cheer_probability: Singles
    crowd_share: Singles
    """The part of `energy` that is cheering or applause."""

    speech_probability: Singles
    pitch_hz: Singles
    """NaN except in voiced speech."""

    effort_db: Singles
    impact_db: Singles
    """0 except where something is struck."""

    sustain: Singles
    """Near 0 for noise and speech, and about 0.5 for held notes."""

    rumble_share: Singles
    """The part of `energy` that is as low as wind on a microphone."""

    def stacked(self) -> Singles:
        """`Soundscape(*stacked)` is the same again."""
        return np.stack([getattr(self, field.name) for field in fields(self)])

    @cached_property
    def cheers(self) -> tuple[Span, ...]:
        """Cheering and applause, in order."""
        return self.cheers_apart_from(())

    def cheers_apart_from(self, breaks: Iterable[Span], strictness: float = 0.0) -> tuple[Span, ...]:
        """As `cheers`, but none is judged against the sound on the other side of a break's edge."""
        talking, in_break = (flags_within(spans, len(self.energy)) for spans in (self.phrases, breaks))
        return tuple(
            find_cheers(self.cheer_probability, self.energy, self.crowd_share, talking, in_break, strictness)
        )

    @cached_property
    def phrases(self) -> tuple[Phrase, ...]:
        """Speech, in order, whoever speaks."""
        return tuple(find_phrases(self.speech_probability, self.pitch_hz, self.effort_db, self.energy))

    @cached_property
    def hits(self) -> Hits:
        """What may be a racquet on a ball."""
        return find_hits(self.impact_db)


def listen(blocks: Iterable[Singles]) -> Soundscape:
    """Describe 16 kHz mono sound, given in consecutive blocks of any size."""
    described = [_describe(samples)[:, kept] for samples, kept in stretches(blocks)]
    return Soundscape(*np.concatenate([_silence(0), *described], axis=1))


def warm_up() -> None:
    """Have librosa compile and cache its kernels, which takes some seconds once after installing."""
    listen([np.random.default_rng(0).standard_normal(RATE_HZ, np.float32)])


def _describe(samples: Singles) -> Singles:
    samples, count = samples - samples.mean(), len(samples) // HOP
    if not _energy(samples).any():
        return _silence(count)
    samples, lead = on_own_grid(samples)
    # Each frame takes the values of the nearest one that was heard.
    first = round(lead / HOP)

    # torch and librosa take seconds to import, which a silent track does not have to pay.
    from reelrank.features.crowd import hear_crowd
    from reelrank.features.music import hear_music
    from reelrank.features.spectrum import on_one_thread, rumble_share, spectrum_of
    from reelrank.features.speech import hear_speech

    with on_one_thread():
        spectrum = spectrum_of(samples)
        crowd, speech, music = hear_crowd(spectrum), hear_speech(spectrum), hear_music(spectrum)
        impact_db = hear_hits(spectrum, music, late=lead - first * HOP)
        rumble = rumble_share(spectrum)
    return np.stack([_energy(samples), *crowd, *speech, impact_db, music, rumble])[:, first : first + count]


def _energy(samples: Singles) -> Singles:
    frames = samples.reshape(-1, HOP)
    return np.asarray(np.square(frames).mean(1) * (frames.var(1) >= SILENT_ENERGY))


def _silence(frames: int) -> Singles:
    values = [[np.nan if field.name == "pitch_hz" else 0] for field in fields(Soundscape)]
    return np.tile(np.array(values, np.float32), frames)
