"""Makes the fixed-camera match."""

from os import PathLike

import numpy as np

from reelrank.errors import BadInput
from reelrank.records import Break, Progress
from reelrank.sample.canvas import FRAME_RATE_HZ
from reelrank.sample.fixed.grounds import COURT_PITCH_M
from reelrank.sample.fixed.match import Match, passers_by
from reelrank.sample.fixed.microphone import record
from reelrank.sample.fixed.phone import CAMERAS, SIZE, Viewpoint, film
from reelrank.sample.options import check_options
from reelrank.sample.palette import SURFACES, any_kits
from reelrank.sample.troupe import Troupe
from reelrank.sample.truth import SampleTruth
from reelrank.sample.writing import whole_frames_s, write_video


def make_fixed_match(
    path: str | PathLike[str],
    *,
    seed: int = 0,
    rallies: int = 12,
    camera: Viewpoint | None = None,
    shaky: bool | None = None,
    next_court: bool | None = None,
    warm_up_s: float = 0,
    progress: Progress | None = None,
) -> SampleTruth:
    """Writes a club match as a phone films it: one shot, dead time and all, with no crowd or commentator.

    The seed picks the colours and whatever is left as None, and gives the same play whatever films it.
    With `warm_up_s` the video opens with a knock-up of that length.
    """
    check_options(seed, rallies, warm_up_s)
    if camera is not None and camera not in CAMERAS:
        raise BadInput(f"The camera is one of {', '.join(CAMERAS)}, not {camera!r}.")
    choice_rng, play_rng, next_rng, picture_rng, sound_rng = np.random.default_rng(seed).spawn(5)
    any_camera, any_shaky, any_next_court, surface = choice_rng.integers((len(CAMERAS), 2, 2, len(SURFACES)))
    view = CAMERAS[camera or list(CAMERAS)[any_camera]]

    next_court = bool(any_next_court) if next_court is None else next_court
    troupes, truth = stage(play_rng, choice_rng, next_rng if next_court else None, rallies, warm_up_s)

    times_s = np.arange(round(truth.duration_s * FRAME_RATE_HZ)) / FRAME_RATE_HZ
    shaky = bool(any_shaky) if shaky is None else shaky
    images = film(picture_rng, view, SURFACES[surface], troupes, times_s, shaky=shaky)
    noises = [noise for troupe in troupes for noise in troupe.noises()]
    sound = record(sound_rng, noises, view.place, truth.duration_s)
    write_video(path, images, sound, progress, size=SIZE, quantiser=27)
    return truth


def stage(
    play_rng: np.random.Generator,
    kit_rng: np.random.Generator,
    next_court_rng: np.random.Generator | None,
    rallies: int,
    warm_up_s: float = 0,
) -> tuple[list[Troupe], SampleTruth]:
    """Everyone who appears, from the farthest court to the nearest, and what they play."""
    match = Match(play_rng, warm_up_s)
    for _ in range(rallies):
        match.play_point()
    duration_s = whole_frames_s(match.pair.free_s + play_rng.uniform(2, 5))
    match.finish(duration_s)
    others = passers_by(play_rng, match.rallies)
    troupes = [Troupe(match.pair, any_kits(kit_rng, 2 + len(others)), others)]
    if next_court_rng:
        troupes.insert(0, _neighbours(next_court_rng, duration_s))
    breaks = (Break(0.0, warm_up_s, "warm-up"),) if warm_up_s else ()
    return troupes, SampleTruth(duration_s, tuple(match.rallies), breaks)


def _neighbours(rng: np.random.Generator, duration_s: float) -> Troupe:
    # A little knocking up keeps their first serve from falling with the main court's.
    match = Match(rng, warm_up_s=rng.uniform(0, 15))
    while match.pair.free_s < duration_s:
        match.play_point()
    match.finish(match.pair.free_s)
    return Troupe(match.pair, any_kits(rng, 2), across_m=COURT_PITCH_M)
