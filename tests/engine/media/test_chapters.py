"""A camera's chapter files are found by name or by evidence, and play as one video."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank import BadInput, Span, UnusableVideo
from reelrank.media.chapters import in_order, recordings
from reelrank.media.continuity import continues
from reelrank.media.decode import frames, passages
from reelrank.media.probe import probe
from reelrank.media.sidecars import is_sidecar, is_skipped_folder
from reelrank.media.sound import RATE_HZ, sound_blocks
from reelrank.records import Damage
from reelrank.reels.exports.formats import LISTS, export
from reelrank.reels.reel import Reel
from reelrank.reels.render import render
from tests.engine.media import clips
from tests.engine.media.clips import beeps_s, chapters, shown_s, split_stream, write_clip
from tests.engine.reels.rendered import assert_exact, clips_of, sound


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    options = {"x264-params": "colormatrix=bt709:scenecut=0"}
    return chapters(tmp_path_factory.mktemp("private") / "GH010001.MP4", options=options)


def grouped(names, **more):
    return [" ".join(map(Path.as_posix, each.paths)) for each in recordings(map(Path, names.split()), **more)]


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        ("GH010001.MP4 GH010002.MP4 GH020001.MP4", ["GH010001.MP4 GH020001.MP4", "GH010002.MP4"]),
        ("GP020007.MP4 gp010007.mp4 GOPR0007.MP4", ["GOPR0007.MP4 gp010007.mp4 GP020007.MP4"]),
        ("GH010001.MP4 GX020001.MP4", ["GH010001.MP4", "GX020001.MP4"]),
        ("a/GX010001.MP4 b/GX020001.MP4", ["a/GX010001.MP4", "b/GX020001.MP4"]),
        ("DJI_0004_002.MP4 DJI_0004_001.MP4", ["DJI_0004_001.MP4 DJI_0004_002.MP4"]),
        ("VTS_01_0.VOB VTS_01_1.VOB VTS_01_2.VOB", ["VTS_01_0.VOB", "VTS_01_1.VOB VTS_01_2.VOB"]),
        ("DJI_0001.MP4 DJI_0002.MP4", ["DJI_0001.MP4", "DJI_0002.MP4"]),
    ],
)
def test_names_alone_join_only_what_they_say_is_one_recording(names, groups):
    assert grouped(names) == groups


def test_evidence_is_asked_only_of_a_cameras_consecutive_numbers():
    found = grouped("C0001.MP4 C0002.MP4 C0004.MP4 set1.mp4 set2.mp4", continues=lambda *_: True)
    assert found == ["C0001.MP4 C0002.MP4", "C0004.MP4", "set1.mp4", "set2.mp4"]


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 3)), unique=True))
def test_every_file_is_in_one_recording_and_no_gap_is_closed(numbers):
    paths = {
        Path(f"GX{chapter:02}{recording:04}.MP4"): (chapter, recording) for chapter, recording in numbers
    }
    found = recordings(paths)
    assert sorted(path for each in found for path in each.paths) == sorted(paths)
    for each in found:
        first, recording = paths[each.paths[0]]
        assert [paths[path] for path in each.paths] == [
            (first + n, recording) for n in range(len(each.paths))
        ]
        assert (first - 1, recording) not in numbers
        assert bool(each.note) == (first > 1) == (first - 1 in each.missing)


def test_a_shells_order_is_put_right_only_within_one_recording():
    assert in_order([Path("GH020001.MP4"), Path("GH010001.MP4")])[0].name == "GH010001.MP4"
    assert in_order([Path("GH010002.MP4"), Path("GH010001.MP4")])[0].name == "GH010002.MP4"


@pytest.mark.parametrize(("created", "joins"), [("10:00:06", True), ("10:00:30", False), ("10:00:00", False)])
def test_numbered_files_join_when_the_next_begins_as_the_last_ends(tmp_path, created, joins):
    first = write_clip(tmp_path / "DJI_0001.MP4", tags={"creation_time": "2026-05-01T10:00:00Z"})
    second = write_clip(
        tmp_path / "DJI_0002.MP4", span_s=(0, 1), tags={"creation_time": f"2026-05-01T{created}Z"}
    )
    assert continues(first, second) == joins


def test_transport_streams_join_when_their_timestamps_run_on(tmp_path):
    first, second = split_stream(tmp_path / "00000.MTS")
    afresh = write_clip(tmp_path / "00002.MTS", container="mpegts", sound="ac3", span_s=(0, 1))
    (empty := tmp_path / "00003.MTS").touch()
    found = recordings([first, second, afresh, empty], continues)
    assert [each.paths for each in found] == [(first, second), (afresh,), (empty,)]


def test_sidecars_and_thumbnail_folders_are_known():
    sidecars = "GL010001.LRV DJI_0001.lrf GH010001.THM ._final.mp4 card/M4ROOT/SUB/C0001S03.MP4"
    assert all(is_sidecar(Path(name)) for name in sidecars.split())
    assert not any(is_sidecar(Path(name)) for name in ("GH010001.MP4", "sub/final.mp4", ".films/a.lrv.mp4"))
    assert all(map(is_skipped_folder, ["@eaDir", ".@__thumb", "#recycle", "@Recycle", "$RECYCLE.BIN"]))
    assert not any(map(is_skipped_folder, ["100GOPRO", "#1 court", "@home", ".."]))


def test_grouping_loads_no_decoder():
    code = "import sys, reelrank.media.chapters, reelrank.media.sidecars; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_each_file_has_its_place_on_the_clock(paths):
    source = probe(paths)
    assert [file.start_s for file in source.files] == pytest.approx([0, 2, 4])
    assert source.paths == tuple(paths)
    assert probe(paths[:1]).media_type == "video/mp4"


def test_a_reader_may_pass_over_a_file_of_other_settings(tmp_path):
    other = {"options": {"x264-params": "cabac=0"}}
    source = probe(chapters(tmp_path / "a.mp4", ({}, other, {})))
    spans = [Span(0, 0.1), Span(3.2, 3.3), Span(5.2, 5.3)]
    assert [shown_s(next(each).grey(45)) for each in passages(source, spans)] == pytest.approx([0, 3.2, 5.2])


def test_a_file_without_sound_is_silence_among_the_others(tmp_path):
    source = probe(chapters(tmp_path / "a.mp4", ({"sound": None}, {}, {"sound": None})))
    assert beeps_s(np.concatenate(list(sound_blocks(source))), RATE_HZ) == pytest.approx([2.5, 3.5], abs=0.02)


def test_frames_that_an_edit_list_hides_at_a_seam_stay_hidden(tmp_path):
    first = write_clip(tmp_path / "a.mp4", span_s=(0, 3))
    source = probe(
        [first, write_clip(tmp_path / "b.mp4", span_s=(2.4, 3.6), offset_s=-3, options={"g": "99"})]
    )
    assert [shown_s(frame.grey(45)) for frame in frames(source)] == pytest.approx(np.arange(90) / 25)
    firsts = map(next, passages(source, [Span(0, 0.1), Span(3.2, 3.3)]))
    assert [shown_s(frame.grey(45)) for frame in firsts] == pytest.approx([0, 3.2])


def test_a_missing_or_cut_off_chapter_is_reported(paths, tmp_path):
    assert [each.note for each in probe(paths[::2]).damage] == [
        "A chapter of the recording is missing at 0:02."
    ]
    cut = chapters(tmp_path / "a.ts", ({}, {}))
    cut[0].write_bytes(cut[0].read_bytes()[:-5000])
    assert [each.kind for each in probe(cut).damage] == ["unreadable"]


def test_a_last_chapter_without_its_index_does_not_cost_the_others(paths, tmp_path):
    (lost := tmp_path / "lost.mp4").write_bytes(paths[2].read_bytes()[:2000])
    assert probe([*paths[:2], lost]).damage == (Damage(4, 4, "cut off"),)
    with pytest.raises(UnusableVideo, match=r"lost\.mp4.*index"):
        probe([paths[0], lost, paths[2]])


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (Path.touch, "empty"),
        (partial(write_clip, span_s=(0, 1), codec="mpeg4"), "picture codec differs"),
        (partial(write_clip, span_s=(0, 1), turns=2), "rotation differs"),
        (partial(write_clip, span_s=(0, 1), size=(90, 90)), "shape differs"),
        (partial(write_clip, span_s=(0, 1), sound="ac3"), "sound codec differs"),
        (partial(write_clip, span_s=(0, 1), container="mpegts"), "container differs"),
    ],
)
def test_a_file_that_does_not_belong_is_refused_by_name(paths, tmp_path, write, cause):
    write(tmp_path / "other.mp4")
    with pytest.raises(UnusableVideo, match=rf"^other\.mp4.*{cause}"):
        probe([paths[0], tmp_path / "other.mp4"])


def test_no_file_and_the_same_file_twice_are_refused(paths):
    with pytest.raises(BadInput, match="at least one"):
        probe([])
    with pytest.raises(UnusableVideo, match="twice"):
        probe([paths[0], paths[0]])


def test_a_clip_across_two_seams_is_copied_exactly_and_in_step(paths, tmp_path):
    cuts = clips_of(probe(paths), (0.2, 5.8))
    rendered = render(cuts, tmp_path / "reel.mp4")
    assert rendered.copied_share > 0.7
    assert_exact(tmp_path / "reel.mp4", cuts, rendered)
    assert beeps_s(sound(tmp_path / "reel.mp4"), clips.RATE_HZ) == pytest.approx(
        np.arange(6) + 0.3, abs=0.025
    )
    with pytest.raises(BadInput, match="overwrite"):
        render(cuts, paths[2])


def test_lists_split_a_clip_at_the_seam_and_point_at_each_original(paths):
    reel = Reel(tuple(clips_of(probe(paths), (1, 3), (4, 5))))
    timeline = otio.adapters.read_from_string(export(reel, ".otio").decode())
    for track in timeline.tracks:
        assert [clip.media_reference.target_url for clip in track] == [path.as_uri() for path in paths]
        ranges = [(each.source_range.start_time.value, each.source_range.duration.value) for each in track]
        assert ranges == [(25, 25), (0, 25), (0, 25)]
    names = "number", "file", "start_s", "end_s", "reel_start_s"
    assert [[row[name] for name in names] for row in json.loads(export(reel, ".json"))["clips"]] == [
        [1, str(paths[0]), 1, 2, 0],
        [1, str(paths[1]), 0, 1, 1],
        [2, str(paths[2]), 0, 1, 2],
    ]


@pytest.mark.parametrize(
    ("location", "url"),
    [
        ("/Users/ann/Tennis/é 2.mp4", "file:///Users/ann/Tennis/%C3%A9%202.mp4"),
        ("D:\\Tennis\\é 2.mp4", "file:///D:/Tennis/%C3%A9%202.mp4"),
        ("\\\\nas\\tennis\\é 2.mp4", "file://nas/tennis/%C3%A9%202.mp4"),
        ("é 2.mp4", "%C3%A9%202.mp4"),
    ],
)
def test_lists_can_name_the_originals_as_their_reader_has_them(paths, location, url):
    reel = Reel(tuple(clips_of(probe(paths), (1, 3))))
    located = {paths[0]: location.replace("2", "1"), paths[1]: location}.__getitem__
    lists = {extension: export(reel, extension, located=located).decode() for extension in LISTS}
    assert not any(word in text for text in lists.values() for word in ("private", "GH0", str(Path.cwd())))
    assert all(url in lists[extension] for extension in (".otio", ".xml", ".edl"))
    assert "FROM CLIP NAME:  é 2.mp4" in lists[".edl"]
    assert json.loads(lists[".json"])["clips"][1]["file"] == location
