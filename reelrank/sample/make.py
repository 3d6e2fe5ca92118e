"""Makes the sample broadcast."""

from collections.abc import Sequence
from os import PathLike

import numpy as np

from reelrank.records import Break, Progress
from reelrank.sample.canvas import HEIGHT, WIDTH
from reelrank.sample.options import check_options
from reelrank.sample.palette import MAIN_MATCH
from reelrank.sample.picture import Director
from reelrank.sample.programme import Part, with_breaks
from reelrank.sample.script import Point, write_script
from reelrank.sample.soundtrack import record
from reelrank.sample.truth import SampleTruth
from reelrank.sample.writing import whole_frames_s, write_video


def make_sample(
    path: str | PathLike[str],
    *,
    seed: int = 0,
    rallies: int = 24,
    breaks: bool = False,
    warm_up_s: float = 90,
    progress: Progress | None = None,
) -> SampleTruth:
    """Writes a synthetic broadcast as an MP4 that browsers play. The same seed gives the same match.

    With `breaks` it also holds a knock-up of `warm_up_s`, adverts, studio talk, a recap of another match,
    and slow motion from the main camera.
    """
    check_options(seed, rallies, warm_up_s)
    script_rng, picture_rng, sound_rng = np.random.default_rng(seed).spawn(3)
    points = write_script(script_rng, rallies)
    parts: Sequence[Part] = points
    pauses: Sequence[Break] = ()
    if breaks:
        parts, pauses = with_breaks(script_rng, points, warm_up_s)
    duration_s = whole_frames_s(parts[-1].shots[-1].end_s)
    sound = record(sound_rng, parts, duration_s)
    write_video(path, Director(picture_rng).film(parts), sound, progress, size=(WIDTH, HEIGHT), quantiser=22)
    played = (part.truth for part in parts if isinstance(part, Point) and part.fixture is MAIN_MATCH)
    return SampleTruth(duration_s, tuple(played), tuple(pauses))
