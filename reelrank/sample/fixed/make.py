"""Makes the fixed-camera match."""

from os import PathLike

import numpy as np

from reelrank.errors import BadInput
from reelrank.records import Break, Progress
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

    match = Match(play_rng, warm_up_s)
    for _ in range(rallies):
        match.play_point()
    duration_s = whole_frames_s(match.pair.free_s + play_rng.uniform(2, 5))
    match.finish(duration_s)
    others = passers_by(play_rng, match.rallies)
    troupes = [Troupe(match.pair, any_kits(choice_rng, 2 + len(others)), others)]
    if any_next_court if next_court is None else next_court:
        troupes.insert(0, _neighbours(next_rng, duration_s))

    shaky = bool(any_shaky) if shaky is None else shaky
    images = film(picture_rng, view, SURFACES[surface], troupes, duration_s, shaky=shaky)
    sound = record(
        sound_rng, [noise for troupe in troupes for noise in troupe.noises()], view.place, duration_s
    )
    write_video(path, images, sound, progress, size=SIZE, quantiser=27)
    return SampleTruth(
        duration_s, tuple(match.rallies), (Break(0.0, warm_up_s, "warm-up"),) if warm_up_s else ()
    )


def _neighbours(rng: np.random.Generator, duration_s: float) -> Troupe:
    # A little knocking up keeps their first serve from falling with the main court's.
    match = Match(rng, warm_up_s=rng.uniform(0, 15))
    while match.pair.free_s < duration_s:
        match.play_point()
    match.finish(match.pair.free_s)
    return Troupe(match.pair, any_kits(rng, 2), across_m=COURT_PITCH_M)
