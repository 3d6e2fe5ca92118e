import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reelrank
from reelrank import Cut, Segment, Span
from reelrank.cuts.cut import Clip
from tests.edited import FPS, clip, play, write

MATCH = play(1)


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    return write(tmp_path_factory.mktemp("cuts") / "match.mp4", clip(MATCH, 0, 60))


def edges(spans):
    return np.array([(span.start_s, span.end_s) for span in spans])


def near(*pairs, within_s=0.6):
    return pytest.approx(np.array(pairs), abs=within_s)


def with_logo(frame):
    brighter = cv2.convertScaleAbs(frame, alpha=1.2, beta=-10)
    return cv2.rectangle(cv2.rectangle(brighter, (125, 4), (155, 18), 255, -1), (0, 78), (90, 88), 0, -1)


LOOKS = {
    "another size": lambda frame: cv2.resize(frame, (112, 64), interpolation=cv2.INTER_AREA),
    "a logo and other colours": with_logo,
    "bars": lambda frame: np.pad(frame, ((60, 60), (0, 0))),
    "a square": lambda frame: frame[:, 35:125],
    "a crop": lambda frame: frame[12:88, 6:140],
}


@pytest.mark.parametrize("look", LOOKS)
def test_clips_are_found_in_the_edits_order_however_it_looks(match, tmp_path, look):
    frames = clip(MATCH, 41.3, 46.3, fps=15) + clip(MATCH, 10.1, 14.1, fps=15)
    cut = reelrank.find_cut(match, write(tmp_path / "edit.mp4", list(map(LOOKS[look], frames)), 15))
    assert edges(cut.clips) == near((41.3, 46.3), (10.1, 14.1))
    assert edges(each.in_edit for each in cut.clips) == near((0, 5), (5, 9))


def test_fades_titles_and_other_matches_are_passed_over_and_a_repeat_counts_once(match, tmp_path):
    rally = clip(MATCH, 20, 26)
    gains = np.minimum(np.minimum(np.arange(len(rally)), np.arange(len(rally))[::-1]) / (FPS / 2), 1)
    faded = [(frame * gain).astype(np.uint8) for frame, gain in zip(rally, gains, strict=True)]
    title = [cv2.putText(np.zeros_like(rally[0]), "BEST", (30, 55), 0, 1, 255, 2)] * FPS
    edit = write(tmp_path / "edit.mp4", title + faded + clip(play(2), 30, 34) + rally)
    reports = []
    cut = reelrank.find_cut(match, edit, progress=lambda stage, share: reports.append(share))
    assert len(cut.clips) == 2
    assert edges(cut.stretches) == near((20, 26))
    assert reports == sorted(reports)
    assert reports[-1] == pytest.approx(1)


def test_slow_motion_is_found(match, tmp_path):
    cut = reelrank.find_cut(match, write(tmp_path / "edit.mp4", clip(MATCH, 30, 35, speed=0.5)))
    assert edges(cut.stretches) == near((30, 35))
    assert sum(each.in_edit.length_s for each in cut.clips) == pytest.approx(10, abs=1.2)


NOTHING = {
    "another match on the court": lambda: clip(play(3), 0, 12),
    "a still of the match": lambda: [MATCH(12)] * 60,
    "black": lambda: [0 * MATCH(0)] * 60,
    "a blink": lambda: clip(MATCH, 5, 5.2),
}


@pytest.mark.parametrize("what", NOTHING)
def test_what_does_not_play_the_match_gives_nothing(match, tmp_path, what):
    assert reelrank.find_cut(match, write(tmp_path / "edit.mp4", NOTHING[what]())).clips == ()


def test_a_refusal_names_the_file_at_fault_or_the_swap(match, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(reelrank.UnusableVideo, match="The edit cannot be used"):
        reelrank.find_cut(match, tmp_path / "notes.mp4")
    with pytest.raises(reelrank.BadInput, match="swapped"):
        reelrank.find_cut(write(tmp_path / "edit.mp4", clip(MATCH, 0, 3)), match)


def showing(*pairs):
    return Cut(tuple(Clip(*pair, Span(0, 1)) for pair in pairs))


@pytest.mark.parametrize(
    ("shown", "kept"),
    [
        ([(36, 45)], [True, False]),  # the last shots of a long rally
        ([(38, 45), (38, 45)], [False, False]),  # too little, however often
        ([(50, 54)], [True, False]),  # only its replay
        ([(70.8, 75)], [False, True]),  # over half of an ace
        ([(71.5, 75)], [False, False]),
        ([], [False, False]),
    ],
)
def test_a_segment_makes_the_cut_by_enough_of_itself_or_of_a_replay(shown, kept):
    segments = [Segment(10, 40, Span(8, 45), (Span(48, 58),)), Segment(70, 72, Span(68, 75))]
    assert showing(*shown).kept(segments).tolist() == kept


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 15)), max_size=8))
def test_stretches_hold_each_shown_second_once(clips):
    stretches = showing(*((start, start + length) for start, length in clips)).stretches
    seconds = [second for each in stretches for second in range(int(each.start_s), int(each.end_s))]
    assert seconds == sorted({start + at for start, length in clips for at in range(length)})
