import av
import numpy as np
import pytest

from reelrank import ReelrankError
from reelrank.media.playback import write_playback_copy
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from tests.engine.media.clips import beeps_s, write_clip


def picture_packets(path):
    with av.open(path) as container:
        return [bytes(packet) for packet in container.demux(video=0)]


def copy_of(path, progress=None):
    write_playback_copy(probe(path), path.with_name("copy.mp4"), progress)
    return probe(path.with_name("copy.mp4"))


def test_a_playable_picture_is_not_encoded_again_for_the_sake_of_its_sound(tmp_path):
    path = write_clip(tmp_path / "match.mkv", sound="ac3")
    assert picture_packets(copy_of(path).path) == picture_packets(path)


def test_the_index_comes_first(tmp_path):
    whole = copy_of(write_clip(tmp_path / "match.mkv")).path.read_bytes()
    assert whole.index(b"moov") < whole.index(b"mdat")


def test_a_large_picture_is_brought_down_to_1080p(tmp_path):
    copy = copy_of(
        write_clip(tmp_path / "match.avi", codec="mpeg4", size=(2560, 1440), span_s=(0, 0.2), sound=None)
    )
    assert (copy.width, copy.height) == (1920, 1080)


def test_h264_from_avi_keeps_its_frames_in_order(tmp_path):
    copy = copy_of(write_clip(tmp_path / "match.avi", options={"x264-params": "b-adapt=0"}, sound=None))
    assert np.diff(copy.timeline.frame_times_s)[:-1] == pytest.approx(0.04)


def test_late_sound_with_a_gap_is_filled_with_silence(tmp_path):
    copy = copy_of(write_clip(tmp_path / "match.mkv", sound_spans_s=[(1, 3), (4, 5)]))
    assert beeps_s(np.concatenate(list(sound_blocks(copy))), RATE_HZ) == pytest.approx(
        [1.5, 2.5, 4.5], abs=0.05
    )
    with av.open(copy.path) as container:
        assert sum(frame.samples / frame.rate for frame in container.decode(audio=0)) == pytest.approx(
            6, abs=0.05
        )


def test_progress_rises_to_one(tmp_path):
    shares = []
    copy_of(write_clip(tmp_path / "match.ts"), lambda stage, share: shares.append(share))
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_stopped_copy_leaves_nothing_behind(tmp_path):
    def stop(stage, share):
        raise KeyboardInterrupt

    path = write_clip(tmp_path / "match.ts")
    with pytest.raises(KeyboardInterrupt):
        copy_of(path, stop)
    assert list(tmp_path.iterdir()) == [path]


def test_a_copy_that_cannot_be_written_says_why(tmp_path):
    with pytest.raises(ReelrankError, match="cannot be written: no such file"):
        write_playback_copy(probe(write_clip(tmp_path / "match.ts")), tmp_path / "absent" / "copy.mp4")
