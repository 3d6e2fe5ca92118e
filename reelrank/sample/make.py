"""Makes the sample broadcast."""

from os import PathLike

from reelrank.records import Progress
from reelrank.sample.canvas import HEIGHT, WIDTH
from reelrank.sample.chance import dice
from reelrank.sample.picture import Director
from reelrank.sample.script import write_script
from reelrank.sample.soundtrack import record
from reelrank.sample.truth import SampleTruth
from reelrank.sample.writing import whole_frames_s, write_video


def make_sample(
    path: str | PathLike[str], *, seed: int = 0, rallies: int = 24, progress: Progress | None = None
) -> SampleTruth:
    """Writes a synthetic broadcast as an MP4 that browsers play. The same seed gives the same match."""
    script_rng, picture_rng, sound_rng = dice(seed, 3, rallies=rallies)
    points = write_script(script_rng, rallies)
    duration_s = whole_frames_s(points[-1].shots[-1].end_s)
    sound = record(sound_rng, points, duration_s)
    write_video(path, Director(picture_rng).film(points), sound, progress, size=(WIDTH, HEIGHT), quantiser=22)
    return SampleTruth(duration_s, tuple(point.truth for point in points))
