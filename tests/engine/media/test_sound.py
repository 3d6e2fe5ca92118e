import numpy as np
import pytest

from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from tests.engine.media.clips import joined, write_clip


def test_the_level_holds_when_stereo_turns_into_surround(tmp_path):
    source = probe(joined(tmp_path / "match.ts", 10, offset_s=10, layout="5.1", channels=slice(2)))
    before, after = list(sound_blocks(source, 3))[:2]
    assert after.std() == pytest.approx(before.std(), rel=0.05)


def test_blocks_are_equal_but_for_the_last_and_silent_once_the_sound_ends(tmp_path):
    blocks = list(sound_blocks(probe(write_clip(tmp_path / "match.mp4", sound_spans_s=[(0, 2)])), 2.5))
    assert [len(block) / RATE_HZ for block in blocks] == [2.5, 2.5, 1]
    assert [bool(block.any()) for block in blocks] == [True, False, False]
    assert all(block.dtype == np.float32 for block in blocks)
