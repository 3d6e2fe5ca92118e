"""HDR looks like its SDR original in thumbnails, in the analysis, in the browser and in reels."""

import cv2
import numpy as np
import pytest

from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.reels.render import render
from tests.engine.media.clips import CLOCK, HDR, HLG, PQ, as_hdr, write_clip
from tests.engine.reels.rendered import clips_of
from tests.streamed import streamed

# Greys from black to white; then clay, grass, a hard court, skin, the ball and a red shirt.
PATCHES = np.array(
    [
        [[level] * 3 for level in (0, 40, 90, 140, 200, 255)],
        [[196, 98, 58], [84, 140, 70], [52, 96, 168], [224, 172, 140], [214, 232, 70], [200, 40, 48]],
    ]
)


def hdr_clip(path, patches, transfer, white_nits=203):
    signal = np.kron(as_hdr(patches / 255, transfer, white_nits), np.ones((48, 32, 1), np.uint16))
    film = CLOCK._replace(picture=lambda _: signal, length_s=0.2)
    return probe(write_clip(path, film=film, size=(192, 96), transfer=transfer, **HDR))


def colours(bgr):
    return bgr[24::48, 16::32, ::-1].astype(int)


def first_colours(source):
    return colours(next(frames(source)).colour(96))


@pytest.mark.parametrize("white_nits", [203, 100])
@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_the_colours_are_those_of_the_sdr_original(tmp_path, transfer, white_nits):
    source = hdr_clip(tmp_path / "hdr.mov", PATCHES, transfer, white_nits)
    render(clips_of(source, (0, 0.2)), tmp_path / "reel.mp4")
    thumbnail = cv2.imdecode(np.frombuffer(next(frames(source)).jpeg(), np.uint8), cv2.IMREAD_COLOR)
    copies = probe(tmp_path / "reel.mp4"), probe(streamed(source, tmp_path / "played.ts"))
    assert [copy.light for copy in copies] == [None, None]
    for seen in (first_colours(source), colours(thumbnail), *map(first_colours, copies)):
        assert np.abs(seen - PATCHES).max() <= 8
        assert np.abs(seen - PATCHES).mean() <= 2.5


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_highlights_stay_apart_and_leave_the_middle_tones_alone(tmp_path, transfer):
    bright = PATCHES.copy()
    bright[0] = np.array([90, 140, 200, 255, 340, 480])[:, None]
    seen = first_colours(hdr_clip(tmp_path / "hdr.mov", bright, transfer))
    assert (np.diff(seen[0, :, 1]) > 8).all()
    assert seen[0, -1].min() >= 250
    assert np.abs(seen[0, :3] - bright[0, :3]).max() <= 5
    assert np.abs(seen[1, :3] - bright[1, :3]).max() <= 8


def test_hdr_in_8_bit_h264_is_not_passed_on_as_it_is(tmp_path):
    source = probe(write_clip(tmp_path / "hlg.mp4", transfer=HLG, span_s=(0, 0.2)))
    assert (source.media_type, source.picture_plays) == (None, False)
