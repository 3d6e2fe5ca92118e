"""A match gives the same rallies, and the same measures of them, in forms that change its pixels or its time.

`test_forms.py` holds every form to the same frames and sound, and `make bench B=files` tries real footage.
"""

from itertools import takewhile

import numpy as np
import pytest

import reelrank
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.media.sound import sound_blocks
from reelrank.records import FEATURES
from tests.engine.media.clips import RATE_HZ, Film, write_clip, write_form

LENGTH_S = 24


@pytest.fixture(scope="module")
def film(short_sample):
    """The sample's first rally and its cheer, after a wait in which nobody moves.

    Where players fidget before the serve, any new encoding moves the start, whatever the form.
    """
    source, serve_s = probe(short_sample.path), short_sample.truth.rallies[0].span.start_s
    early = takewhile(lambda frame: frame.time_s < LENGTH_S, frames(source))
    pictures = [frame.colour(180, 320)[..., ::-1].copy() for frame in early]
    times_s = source.timeline.frame_times_s[: len(pictures)]
    samples = next(sound_blocks(source, LENGTH_S, rate_hz=RATE_HZ))
    return Film(
        lambda time_s: pictures[times_s.searchsorted(max(time_s, serve_s) + 0.002) - 1],
        lambda at_s: samples.take(np.rint(at_s * RATE_HZ).astype(int), mode="clip"),
        LENGTH_S,
        zoom=2,
    )


@pytest.fixture(scope="module")
def clean(film, tmp_path_factory):
    return reelrank.analyse(write_form(tmp_path_factory.mktemp("clean"), "clean.mp4", film))


def edges_s(analysis):
    return [edge_s for each in analysis.segments for edge_s in (each.start_s, each.end_s)]


@pytest.mark.parametrize(
    "name",
    [
        "variable_rate.mp4",
        "rate_23976.mp4",
        "jump_back.ts",
        "size_and_layout_change.ts",
        "interlaced.mts",
        "rotated_270_hdr.mov",
        "odd_size.webm",
        "mpeg2.mpg",
        "b_frames.avi",
        "phase_inverted.mov",
        "left_channel_dead.mp4",
        "GH010001.MP4",
    ],
)
def test_the_rallies_are_those_of_the_clean_file(film, clean, short_sample, tmp_path, name):
    analysis = reelrank.analyse(write_form(tmp_path, name, film))
    true = short_sample.truth.rallies[0].span
    assert edges_s(clean) == pytest.approx([true.start_s, true.end_s], abs=0.5)
    assert edges_s(analysis) == pytest.approx(edges_s(clean), abs=0.5)
    columns = [FEATURES.index(feature) for feature in ("ammv", "ace", "cd")]
    assert analysis.features[0, columns] == pytest.approx(clean.features[0, columns], rel=0.2)


def test_silence_leaves_the_rallies_where_they_are(film, clean, tmp_path):
    silent = write_clip(tmp_path / "silent.mp4", film=film._replace(wave=np.zeros_like))
    assert edges_s(reelrank.analyse(silent)) == pytest.approx(edges_s(clean), abs=0.5)


def test_a_damaged_and_cut_off_match_is_analysed_as_far_as_it_goes(film, clean, tmp_path):
    path = write_clip(tmp_path / "match.mp4", film=film, muxing={"movflags": "+faststart"})
    starts, data = probe(path).timeline.keyframe_positions, bytearray(path.read_bytes())
    data[starts[1] : starts[3]] = bytes(starts[3] - starts[1])
    path.write_bytes(data[: starts[-2]])
    analysis = reelrank.analyse(path)
    assert edges_s(analysis) == pytest.approx(edges_s(clean), abs=0.5)
    assert [each.kind for each in analysis.damage] == ["unreadable", "cut off"]
    assert analysis.damage[1].start_s == analysis.duration_s
