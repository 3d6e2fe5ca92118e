"""Candidate racquet hits: sounds that start at once at every pitch, and die away at once.

A shoe squeaks only high up, a syllable holds its level, a clap comes in a crowd of others, and a drum
keeps time.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import rfft, rfftfreq
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.special import expit

from reelrank.features.sound_frames import FRAME_S, HOP, Flags, Singles, frame_count
from reelrank.media.sound import RATE_HZ
from reelrank.records import Floats, Span

if TYPE_CHECKING:
    from reelrank.features.spectrum import Spectrum

CLEAR = 0.5
"""The strength from which a sound is more likely a hit than not."""

_TICK, _WINDOW = 64, 192
"""In samples. A tick is 4 ms: in a whole frame, a hit would look like the start of a syllable."""

_EDGES = np.array([250, 500, 750, 1000, 1375, 1875, 2500, 3250, 4250, 5500, 7000]) * _WINDOW // RATE_HZ
_VOWEL_BANDS = slice(5)
_BROAD = 7
"""A hit shows in at least this many bands. A squeak fills only the top few."""

_FLOOR = 1e-6
_PLENTY_DB = 30.0
_LEAST_RISE_DB = 4.0
_APART_TICKS = 12
_CONTEXT_TICKS = 150

_MUSIC_S, _MUSIC_SUSTAIN = 4.0, (0.2, 0.4)
"""Among held notes, a sharp sound is a pluck or a drum."""

_RIVAL_S = 0.3
"""Nobody returns a ball sooner, so a weaker sound this near is a bounce, an echo or a foot."""

_CROWD, _CROWD_S = 9, 0.8
"""So many onsets so near are more than any rally makes, bounces included."""

_CLEAR_DB = (22.0, 32.0)
"""The bounds of what a clear hit must reach. The video's own hits set the bar between them."""

_FAINT_DB = 10.0
_FAINTEST = 0.02
_BEAT_FRAMES = 256
_BEAT_STATISTIC = 10.0
"""Chance passes this in about one window in a hundred at most, and never with ten onsets or fewer."""


@dataclass(frozen=True, eq=False)
class Hits:
    times_s: Floats
    """In order."""

    strengths: Floats
    """From 0 to 1: how much each sounds like a stroke. The recording's gain does not matter."""

    def within(self, span: Span) -> "Hits":
        kept = (self.times_s >= span.start_s) & (self.times_s <= span.end_s)
        return Hits(self.times_s[kept], self.strengths[kept])

    @property
    def clear_s(self) -> Floats:
        return self.times_s[self.strengths >= CLEAR]


NO_HITS = Hits(np.empty(0), np.empty(0))


def hear_hits(spectrum: "Spectrum", music: Singles, late: int) -> Singles:
    """For each frame in which a sound starts, how sharply it comes and goes, in dB. Elsewhere 0.

    The spectrum's sound is `late` by so many samples, which the frames that are returned leave out.
    """
    samples = spectrum.samples.numpy()
    power = _band_powers(samples)
    peak_db = _decibels(maximum_filter1d(power, 3, axis=0, origin=-1))
    summed = np.pad(power, ((_CONTEXT_TICKS + 1, _CONTEXT_TICKS), (0, 0)), "reflect").cumsum(axis=0)

    def above_db(ticks: NDArray[np.intp], first: int, last: int) -> Floats:
        """How far each band's peak stands over its mean from `first` to `last` ticks later."""
        total = summed[ticks + _CONTEXT_TICKS + 1 + last] - summed[ticks + _CONTEXT_TICKS + first]
        return np.asarray(peak_db[ticks] - _decibels(total / (last - first + 1)))

    rise_db = above_db(np.arange(len(power)), -8, -3).clip(min=0).mean(axis=1)
    onsets = np.flatnonzero(
        (rise_db > _LEAST_RISE_DB) & (rise_db == maximum_filter1d(rise_db, 2 * _APART_TICKS + 1))
    )
    just_before, before, long_before, just_after, long_after = (
        above_db(onsets, *ticks).clip(-15, _PLENTY_DB)
        for ticks in ((-8, -3), (-34, -3), (-_CONTEXT_TICKS, -3), (5, 12), (12, _CONTEXT_TICKS))
    )
    loudness_db = (peak_db[onsets] - _decibels(np.quantile(power[::8], 0.3, axis=0))).clip(0, _PLENTY_DB)
    impact_db = np.zeros(len(samples) // HOP, np.float32)
    impact_db[((onsets * _TICK - late) // HOP).clip(0, len(impact_db) - 1)] = (
        np.sort((just_before + before).clip(min=0) / 2)[:, :_BROAD].mean(axis=1)
        + 0.6 * just_after[:, _VOWEL_BANDS].mean(axis=1)
        + 0.7 * np.minimum(long_before, long_after)[:, :_BROAD].mean(axis=1)
        + 0.3 * loudness_db.mean(axis=1)
    )
    sustain = uniform_filter1d(music, frame_count(_MUSIC_S))
    impact_db -= np.interp(sustain, _MUSIC_SUSTAIN, (0, _PLENTY_DB))
    return impact_db.clip(min=0)


def find_hits(impact_db: Singles) -> Hits:
    """Judges each impact against its neighbours, and against the best of the whole video."""
    if not impact_db.any():
        return NO_HITS
    rival_db = maximum_filter1d(impact_db, 2 * frame_count(_RIVAL_S) + 1)
    frames = np.flatnonzero((impact_db > 0) & (impact_db == rival_db))
    reach = frame_count(_CROWD_S)
    crowd_db = np.sort(sliding_window_view(np.pad(impact_db, reach), 2 * reach + 1)[frames])[:, -_CROWD]
    merit_db = (impact_db[frames] - crowd_db).astype(float)
    best_db = np.quantile(merit_db[merit_db >= min(_CLEAR_DB[0], merit_db.max())], 0.75)
    strengths = expit((merit_db - np.clip(0.65 * best_db, *_CLEAR_DB)) / 4) * ~_on_a_beat(impact_db)[frames]
    kept = strengths >= _FAINTEST
    return Hits((frames[kept] + 0.5) * FRAME_S, strengths[kept])


def _on_a_beat(impact_db: Singles) -> Flags:
    """Where onsets keep to a fine grid of time, as drums do and players cannot. This is Rayleigh's test."""
    size, hop = _BEAT_FRAMES, _BEAT_FRAMES // 4
    weights = np.pad((impact_db - _FAINT_DB).clip(min=0), (0, size))
    windows = sliding_window_view(weights, size)[::hop]
    rates_hz = rfftfreq(4 * size, FRAME_S)
    in_step = abs(rfft(windows, 4 * size))[:, (rates_hz > 3) & (rates_hz < 10)].max(axis=1)
    beaten = np.zeros(len(weights), bool)
    for window in np.flatnonzero(in_step**2 > _BEAT_STATISTIC * np.square(windows).sum(axis=1)):
        beaten[window * hop :][:size] = True
    return beaten


def _band_powers(samples: Singles) -> Floats:
    """Ticks by bands."""
    windows = sliding_window_view(np.pad(samples, _WINDOW // 2, "reflect"), _WINDOW)[:-1:_TICK]
    bins = rfft(windows * np.hanning(_WINDOW).astype(np.float32))
    return np.asarray(np.add.reduceat(bins.real**2 + bins.imag**2, _EDGES, axis=1)[:, :-1] / np.diff(_EDGES))


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + _FLOOR)
