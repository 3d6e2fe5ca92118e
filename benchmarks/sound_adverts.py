"""Whether a reaction ends at an advert that only the sound gives away, and whether real ones stay whole."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from benchmarks.report import Row
from benchmarks.sound_data import Clips, at_level, is_cheer
from reelrank.features.audio import listen, reactions
from reelrank.features.sound_frames import Singles
from reelrank.media.sound import RATE_HZ
from reelrank.records import Span
from reelrank.sample.sounds import add

POINT_S = 32
RALLY = Span(1, 7)
SLACK_S = 1.0
ADVERTS = ("after a moment's silence", "cut in, with music 3 to 12 dB under its voice")
REAL = ("plain", "with the hall's music 10 dB under the cheer", "with a fault of 0.2 s in the stream")
KINDS = (*ADVERTS, *REAL, *[REAL[0]] * 4)


class Desk:
    """Mixes points in which one speaker commentates and the others read the adverts."""

    def __init__(self, rng: Generator, clips: Clips, utterances: Clips) -> None:
        def of(name: str) -> list[Singles]:
            return [sound for clip, sound in clips if clip["class"] == name]

        def said(arousal: str, ours: bool) -> list[Singles]:
            rows = [(row["speaker"], sound) for row, sound in utterances if row["arousal"] == arousal]
            return [at_level(sound, 1) for speaker, sound in rows if (speaker == commentator) == ours]

        commentator = rng.choice(sorted({row["speaker"] for row, _ in utterances}))
        self.rng = rng
        self.hits, self.music, self.murmurs = of("ball_hit"), of("music"), of("crowd_murmur")
        self.cheers = [sound for clip, sound in clips if is_cheer(clip) and len(sound) > 3 * RATE_HZ]
        self.calm, self.excited, self.selling = said("low", True), said("high", True), said("high", False)

    def point(self, kind: str) -> tuple[Singles, float]:
        """The sound of a point, and when its advert would begin: as the reaction ends, or just before."""
        track = self._looped(self.murmurs, POINT_S, 0.004)
        mix = partial(add, track, rate_hz=RATE_HZ)
        for hit_s in np.arange(RALLY.start_s, RALLY.end_s - 1, 1.2):
            mix(hit_s, self._looped(self.hits, 0.5, 0.02))
        reaction_s = self.rng.uniform(4, 8)
        cheer = self._looped(self.cheers, reaction_s, self.rng.uniform(0.03, 0.1))
        mix(RALLY.end_s, cheer)
        mix(RALLY.end_s + 1, self._speech(self.excited, reaction_s))
        mix(RALLY.end_s + 12, self._speech(self.calm, 10))
        cut_s = RALLY.end_s + reaction_s + self.rng.uniform(-1, 1)
        if kind == REAL[1]:
            mix(RALLY.end_s + 0.5, self._looped(self.music, 12, 0.32 * float(cheer.std())))
        elif kind == REAL[2]:
            track[int((RALLY.end_s + 2) * RATE_HZ) :][: RATE_HZ // 5] = 0
        elif kind in ADVERTS:
            track[int(cut_s * RATE_HZ) :] = self.rng.normal(0, 2e-5, len(track) - int(cut_s * RATE_HZ))
            start_s = cut_s + (self.rng.uniform(0.2, 0.6) if kind == ADVERTS[0] else 0)
            mix(start_s, self._speech(self.selling, POINT_S))
            if self.rng.random() < 0.5:
                mix(start_s + self.rng.uniform(0, 3), self._looped(self.cheers, 4, 0.04))
            if kind == ADVERTS[1] or self.rng.random() < 0.5:
                level = 0.06 * 10 ** (self.rng.uniform(-12, -3) / 20)
                mix(start_s, self._looped(self.music, POINT_S, level))
        return track, cut_s

    def _looped(self, sounds: Sequence[Singles], length_s: float, rms: float) -> Singles:
        sound = sounds[int(self.rng.integers(len(sounds)))]
        return np.resize(at_level(sound, rms), int(length_s * RATE_HZ))

    def _speech(self, utterances: Sequence[Singles], length_s: float) -> Singles:
        chosen = self.rng.integers(len(utterances), size=int(length_s) + 1)
        return np.float32(0.06) * np.concatenate([utterances[i] for i in chosen])[: int(length_s * RATE_HZ)]


def advert_rows(rng: Generator, clips: Clips, utterances: Clips, matches: int = 5) -> Iterator[Row]:
    """The baseline is the same sound taken for a fixed camera's, in which no advert is looked for."""
    kinds, rows = np.tile(KINDS, 3), []
    starts_s = POINT_S * np.arange(len(kinds), dtype=float)
    rallies = [Span(start_s + RALLY.start_s, start_s + RALLY.end_s) for start_s in starts_s.tolist()]
    for _ in range(matches):
        tracks, cuts_s = zip(*map(Desk(rng, clips, utterances).point, kinds), strict=True)
        soundscape = listen(tracks)
        found = (
            reactions(soundscape, rallies, POINT_S * len(kinds), mode) for mode in ("broadcast", "fixed")
        )
        rows.append([starts_s + cuts_s, *([reaction.end_s for reaction in heard.each] for heard in found)])
    cut_s, end_s, baseline_s = np.concatenate(rows, axis=1)
    for kind in dict.fromkeys(KINDS):
        ours = np.tile(kinds == kind, matches)
        if kind in ADVERTS:
            stopped, unaided = ((s[ours] <= cut_s[ours] + SLACK_S).sum() for s in (end_s, baseline_s))
            figure = f"{stopped} of {ours.sum()}; {unaided} without listening for it"
            yield Row(f"Reactions that stop at an advert {kind}", figure)
        else:
            short = (end_s[ours] < baseline_s[ours] - SLACK_S).sum()
            yield Row(f"Real reactions cut short, {kind}", f"{short} of {ours.sum()}")
