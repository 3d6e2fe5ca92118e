from pathlib import Path

import av
import cv2
import numpy as np
import pytest

import reelrank
from benchmarks.footage import Tally, clips
from reelrank.sample import make_fixed_match
from tests.engine.drawn import BLUE, CLAY, GRASS, blank, close_up, court, rally, write


def edges(spans):
    return np.array([(span.start_s, span.end_s) for span in spans])


@pytest.fixture
def check(tmp_path):
    def check(scenes, *, within_s=0.5, **form):
        true = write(tmp_path / "clip.mp4", scenes, **form)
        analysis = reelrank.analyse(tmp_path / "clip.mp4")
        assert edges(analysis.segments) == pytest.approx(edges(true), abs=within_s)
        return analysis

    return check


@pytest.mark.parametrize("ground", [BLUE, CLAY, GRASS])
def test_a_close_up_on_the_courts_own_colour_is_no_rally(check, ground):
    analysis = check([close_up(3, ground), rally(6, ground), close_up(4, ground)])
    assert analysis.mode == "broadcast"


def test_the_wait_before_the_serve_and_after_the_point_is_trimmed(check):
    check([close_up(2), court(4), rally(5 / 0.7), court(3), close_up(2)])


def test_a_court_on_which_nobody_plays_is_no_rally(check):
    check([rally(6), close_up(3), court(6), close_up(3), court(6, walk=True)])


def test_a_compilation_keeps_the_rallies_of_every_court(check):
    check([rally(5, BLUE), rally(4, CLAY), close_up(3), rally(5, GRASS)])


def test_a_flash_does_not_split_a_rally(tmp_path):
    write(tmp_path / "clip.mp4", [rally(5.7), blank(0.2), rally(5), close_up(2)])
    assert edges(reelrank.analyse(tmp_path / "clip.mp4").segments) == pytest.approx(
        np.array([[0, 10.9]]), abs=0.5
    )


@pytest.mark.parametrize(
    "form",
    [{"size": (256, 144)}, {"size": (360, 204), "bars": (0, 218)}, {"bars": (200, 60)}, {"rate_hz": 10}],
)
def test_the_form_of_the_picture_does_not_matter(check, form):
    check([close_up(2), rally(5), close_up(2)], **form)


@pytest.mark.parametrize("keyframe_s", [0.04, 2, 8])
def test_a_long_video_loses_no_short_rally_between_keyframes(check, keyframe_s):
    scenes = [rally(7), close_up(13.1), rally(2.1), close_up(17.8), rally(9), close_up(8), rally(6)]
    check(scenes, size=(320, 180), rate_hz=15, keyframe_s=keyframe_s)


def test_a_fixed_camera_is_split_by_what_the_players_do(check):
    point = [rally(7 / 0.7), court(8, walk=True), court(4)]
    analysis = check([court(3), *point * 6], within_s=2.5, size=(320, 180), rate_hz=10)
    assert analysis.mode == "fixed"


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    path = tmp_path_factory.mktemp("club") / "club.mp4"
    truth = make_fixed_match(path, seed=4, rallies=6, camera="low", shaky=False, next_court=True)
    return path, [rally.span for rally in truth.rallies]


def muted(path):
    copy = path.with_stem("mute")
    with av.open(path) as source, av.open(copy, "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            packet.stream = stream
            target.mux([packet] * bool(packet.size))
    return copy


@pytest.mark.parametrize("form", [Path, muted], ids=["heard", "mute"])
def test_a_club_match_is_split_despite_bounces_fetching_and_the_next_court(club, form):
    path, true = club
    analysis = reelrank.analyse(form(path))
    assert analysis.mode == "fixed"
    assert edges(analysis.segments)[:, 0] == pytest.approx(edges(true)[:, 0], abs=0.6)
    assert Tally.of(analysis.segments, true).f1 >= 0.8


@pytest.mark.parametrize(("ground", "replays"), [(BLUE, 1), (CLAY, 0)], ids=["same", "another"])
def test_a_side_view_is_a_replay_only_of_the_same_court(check, ground, replays):
    seconds, draw, _ = rally(6, ground)
    side_view = seconds, lambda time_s: cv2.resize(cv2.transpose(draw(time_s)[48:]), (640, 360)), False
    analysis = check([rally(6), close_up(2), side_view, close_up(2), rally(6)], size=(320, 180), rate_hz=10)
    assert [len(segment.replays) for segment in analysis.segments] == [replays, 0]


def test_jump_cuts_from_one_camera_part_the_rallies(check):
    def reframed(scene, shift_px):
        return scene[0], lambda time_s: np.roll(scene[1](time_s + 1), shift_px, axis=1), True

    check([rally(6), reframed(rally(5), 14), rally(4)])


def test_another_sport_is_detected_and_covered_from_end_to_end(tmp_path):
    write(tmp_path / "clip.mp4", [close_up(35), close_up(35, CLAY)], size=(320, 180), rate_hz=10)
    analysis = reelrank.analyse(tmp_path / "clip.mp4")
    assert analysis.mode == "general"
    assert sum(segment.length_s for segment in analysis.segments) > 68


def test_a_long_black_lead_in_does_not_make_a_broadcast_a_fixed_camera(check):
    scenes = [blank(125), rally(6), close_up(3)]
    assert check(scenes, size=(320, 180), rate_hz=10, keyframe_s=10).mode == "broadcast"


def test_black_bars_are_found_when_the_only_keyframe_is_black(check):
    scenes = [blank(0.4), rally(6)]
    plain = check(scenes, size=(360, 204), keyframe_s=60).features[0, 0]
    boxed = check(scenes, size=(360, 204), bars=(0, 218), keyframe_s=60).features[0, 0]
    assert boxed == pytest.approx(plain, rel=0.2)


def test_general_mode_gives_even_pieces_that_respect_cuts(tmp_path):
    write(tmp_path / "clip.mp4", [close_up(9), rally(3, CLAY)])
    analysis = reelrank.analyse(tmp_path / "clip.mp4", mode="general")
    assert analysis.mode == "general"
    assert edges(analysis.segments) == pytest.approx(np.array([[0, 4.5], [4.5, 9], [9, 12]]), abs=0.2)
    assert np.isfinite(analysis.features[:, 0]).all()


def test_real_broadcasts_with_cuts_give_their_rallies_and_nothing_else(data):
    chosen = [clip for clip in clips(data) if clip.path.parent.name == "tennis_cuts" and not clip.held_out]
    for clip in chosen:
        assert Tally.of(reelrank.analyse(clip.path).segments, clip.rallies).f1 == 1, clip.path.name
    assert chosen


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("padel/promo_montage_no_rally_portrait", None),
        # Without the image model, these two show too few lines to be told from another sport.
        ("squash/slow_motion_front_wall_view", "broadcast"),
        ("table_tennis/slow_motion_closeups_no_live_rally", "broadcast"),
        ("tennis_court/empty_clay_court_aerial_no_rally", None),
        ("tennis_court/practice_forehand_closeup_no_rally", None),
    ],
)
def test_real_racquet_footage_without_live_play_gives_no_rally(data, name, mode):
    assert reelrank.analyse(data / "footage" / f"{name}.mp4", mode=mode).segments == ()


def test_real_replays_are_attached_with_their_close_ups(data):
    path = data / "footage/tennis_cuts/australian_open_four_rallies_replays_144p.mp4"
    found = [segment.replays for segment in reelrank.analyse(path).segments]
    true = [(22.6, 30.3), (58.4, 66.0), (92.2, 104.9), (128.4, 155.6)]
    assert [Tally.of(one, [reelrank.Span(*span)]).f1 for one, span in zip(found, true, strict=True)] == [
        1
    ] * 4
