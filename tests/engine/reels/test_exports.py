"""Each list is read back, and edit lists are held against the frames of the files that they name."""

import csv
import io
import json
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

import av
import numpy as np
import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank import BadInput, Span
from reelrank.media.probe import probe
from reelrank.reels.clips import Clip
from reelrank.reels.exports.formats import LISTS, export
from reelrank.reels.reel import Reel
from tests.engine.media.clips import shown_s, write_clip, write_form

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)
ADAPTERS = {".otio": "otio_json", ".xml": "fcp_xml", ".edl": "cmx_3600"}
AWKWARD = '=1+1;@A "<b>&" --> #决\n002  AX V C\x00\\'


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    @cache
    def made(rate=25, stamp=None, name="a 100% [1-2] é.mov", **options):
        folder = tmp_path_factory.mktemp("film")
        plain = write_clip(folder / f"plain{Path(name).suffix}", rate=rate, **options)
        if not stamp:
            return probe(plain.rename(folder / name))
        with av.open(str(plain)) as old, av.open(str(folder / name), "w") as new:
            new.metadata["timecode"] = stamp
            streams = [new.add_stream_from_template(each) for each in old.streams]
            streams[0].metadata["timecode"] = stamp
            streams[0].codec_context.framerate = Fraction(rate)
            for packet in old.demux():
                if packet.size:
                    packet.stream = streams[packet.stream.index]
                    new.mux(packet)
        return probe(folder / name)

    return made


def reel_of(source, *spans_s, title=""):
    return Reel(tuple(Clip(source, Span(*span_s), title) for span_s in spans_s), title=title)


def read_back(reel, extension, rate=25):
    options = {"rate": float(rate)} if extension == ".edl" else {}
    return otio.adapters.read_from_string(export(reel, extension).decode(), ADAPTERS[extension], **options)


def frames(clip):
    return range(clip.source_range.start_time.to_frames(), clip.source_range.end_time_exclusive().to_frames())


@cache
def pictures_s(url):
    with av.open(unquote(urlparse(url).path)) as file:
        return [shown_s(frame.to_ndarray(format="gray")) for frame in file.decode(video=0)]


@pytest.mark.parametrize("extension", ADAPTERS)
@pytest.mark.parametrize(
    ("rate", "stamp", "first", "name"),
    [
        (25, None, 0, "a 100% [1-2] é.mov"),
        (FILM, "01:00:00:00", 86_400, "a.mov"),
        (NTSC, "01:00:58:00", 109_740, "a.mp4"),
        (NTSC, "01:00:58;00", 109_632, "a.mov"),
        (NTSC, "10:09:57;03", 1_096_815, "a.mkv"),
        (2 * NTSC, "00:01:00;04", 3600, "a.mov"),
        (NTSC, None, 0, "a.ts"),
    ],
)
def test_edit_lists_name_exactly_the_frames_of_each_clip(film, extension, rate, stamp, first, name):
    spans_s = [(3.51, 5.03), (0, 1.29), (1.29, 2.71), (0, 1.29), (5.51, 7)]
    timeline = read_back(reel_of(film(rate, stamp, name), *spans_s), extension, rate)
    assert timeline.video_tracks()
    assert timeline.audio_tracks()
    for track in timeline.tracks:
        for clip, (start_s, end_s) in zip(track, spans_s, strict=True):
            film_s = pictures_s(clip.media_reference.target_url)
            wanted_s = [round(k / rate, 2) for k in range(len(film_s)) if start_s <= k / rate < end_s]
            assert [film_s[number - first] for number in frames(clip)] == pytest.approx(wanted_s, abs=0.0101)
            assert frames(clip).start - first == -(-Fraction(start_s) * rate // 1)
            assert clip.source_range.start_time.rate == pytest.approx(float(rate), abs=1e-4)


@pytest.mark.parametrize(
    ("stamp", "mode", "times"),
    [
        ("01:00:58;00", "DROP FRAME", "01:00:59;00 01:01:01;02 00:00:00;00 00:00:02;00"),
        ("01:00:58:00", "NON-DROP FRAME", "01:00:59:00 01:01:01:00 00:00:00:00 00:00:02:00"),
    ],
)
def test_timecode_is_counted_as_the_file_counts_it(film, stamp, mode, times):
    reel = reel_of(film(NTSC, stamp, "a.mov"), (1, 3))
    lines = export(reel, ".edl").decode().splitlines()
    assert lines[1] == f"FCM: {mode}"
    assert lines[3] == f"001  TAPE001  AA/V  C        {times}"
    xml = ElementTree.fromstring(export(reel, ".xml"))
    assert [xml.findtext(f".//{path}") for path in ("file/timecode/string", "in", "out")] == [
        stamp,
        "30",
        "90",
    ]
    assert xml.findtext(".//sequence/media/video/format//width") == "160"


@given(st.integers(0, 1_200_000), st.integers(1, 2000), st.sampled_from([FILM, NTSC]))
def test_nothing_drifts_in_eleven_hours(film, start, count, rate):
    short = film(rate, None, "a.mp4")
    run = replace(short.clock.runs[0], length_s=float(1_202_000 / rate))
    times_s = np.arange(1_202_000) / float(rate)
    timeline = replace(short.timeline, clock=replace(short.clock, runs=(run,)), frame_times_s=times_s)
    reel = reel_of(replace(short, timeline=timeline), (float(start / rate), float((start + count) / rate)))
    assert frames(read_back(reel, ".edl", rate).tracks[0][0]) == range(start, start + count)


@pytest.mark.parametrize(
    ("form", "wanted"),
    [
        ("starts_at_one_hour.ts", [range(50, 100)]),
        ("edit_list.mp4", [range(50, 100)]),
        ("variable_rate.mp4", [range(50, 100)]),
        ("jump_forward.ts", [range(50, 75), range(124_825, 124_850)]),
        ("rate_120.mkv", [range(240, 480)]),
    ],
)
def test_an_edit_list_is_in_the_files_own_time(tmp_path, form, wanted):
    reel = reel_of(probe(write_form(tmp_path, form)), (1.999, 3.999))
    assert list(map(frames, read_back(reel, ".otio").tracks[0])) == wanted


def test_what_a_format_cannot_hold_is_refused_by_name(film, tmp_path):
    for extension in (".edl", ".xml"):
        with pytest.raises(BadInput, match=r"15 frames a second.*\.otio"):
            export(reel_of(film(15), (0, 1)), extension)
    mixed = Reel((Clip(film(), Span(0, 1)), Clip(film(NTSC, "01:00:58;00", "a.mov"), Span(0, 1))))
    for reel, extension, cause in [
        (mixed, ".edl", "25 fps and a.mov is 29.97 fps drop-frame"),
        (reel_of(film(), *[(0, 1)] * 1000), ".edl", "999 clips"),
        (reel_of(film(25, "23:59:58:00"), (1, 3)), ".edl", "midnight"),
        (reel_of(probe(write_form(tmp_path, "jump_back.ts")), (4, 5)), ".otio", "go back at 0:03"),
        (mixed, ".doc", "extension"),
    ]:
        with pytest.raises(BadInput, match=cause):
            export(reel, extension)
    with pytest.raises(BadInput, match="no frame"):
        reel_of(film(), (7, 8))


@pytest.mark.parametrize("extension", [".otio", ".xml"])
def test_files_of_other_rates_and_without_sound_can_be_mixed(film, extension):
    sources = film(25, None, "mute.mp4", sound=None), film(FILM, "01:00:00:00", "a.mov"), film(50)
    reel = Reel(tuple(Clip(each, Span(1, 3)) for each in sources))
    timeline = read_back(reel, extension)
    picture, sound = (track.find_clips() for track in timeline.tracks)
    assert [frames(clip).start for clip in picture] == [25, 86_424, 50]
    if extension == ".otio":
        assert [len(frames(clip)) for clip in picture] == [50, 48, 100]
    else:  # the adapter reads a length from the sequence's frames, and ignores the out point
        items = ElementTree.fromstring(export(reel, extension)).iterfind(".//video/track/clipitem")
        read = [[int(item.findtext(tag)) for tag in ("in", "out", "start", "end")] for item in items]
        assert read == [[25, 75, 0, 100], [24, 72, 100, 200], [50, 150, 200, 300]]
    assert [each.range_in_parent().start_time.to_seconds() for each in sound] == pytest.approx(
        [2, 4], abs=0.02
    )


def test_tables_give_each_clips_place_in_its_file_and_in_the_reel(film):
    reel = replace(reel_of(film(), (3.99, 5), (1, 2.5)), scores=(0.5, 0.75))
    second = {"number": 2, "title": "Clip 2", "file": str(film().path), "start_s": 1.0, "end_s": 2.52}
    second |= {"reel_start_s": 1.0, "reel_end_s": 2.52, "score": 0.75}
    assert json.loads(export(reel, ".json"))["clips"][1] == second
    rows = list(csv.DictReader(io.StringIO(export(reel, ".csv").decode("utf-8-sig"))))
    assert rows[1] == {name: str(value) for name, value in second.items()}


def test_text_stays_text_in_every_list(film, tmp_path):
    reel = reel_of(film(), (0, 2), (3, 4), title=AWKWARD)
    line = '=1+1;@A "<b>&" --> #决 002 AX V C \\'
    files = {extension: export(reel, extension).decode("utf-8-sig") for extension in LISTS}
    assert next(csv.DictReader(io.StringIO(files[".csv"])))["title"].startswith("'=1+1;'@A")
    assert files[".txt"] == f"0:00 {line}, {line}\n"
    timeline = read_back(reel, ".xml")
    assert [clip.name for clip in timeline.tracks[0]] == [line, line]
    assert len(read_back(reel, ".edl").tracks[0]) == 2

    with av.open(io.BytesIO(files[".ffmeta"].encode()), format="ffmetadata") as file:
        read = [(each["start"], each["end"], each["metadata"]["title"].strip()) for each in file.chapters()]
    assert read == [(0, 2000, line), (2000, 3000, line)]
    with av.open(io.BytesIO(files[".vtt"].encode()), format="webvtt") as file:
        cues = [(each.pts, each.duration, bytes(each).decode()) for each in file.demux() if each.size]
    assert [cue[:2] for cue in cues] == [(0, 2000), (2000, 1000)]
    assert '"&lt;b&gt;&amp;" --&gt;' in cues[0][2]


def test_youtube_chapters_start_at_zero_and_last_ten_seconds(film):
    reel = reel_of(film(), *[(0, 6)] * 7)
    lines = export(reel, ".txt").decode().splitlines()
    assert lines == ["0:00 Clip 1, Clip 2", "0:12 Clip 3, Clip 4", "0:24 Clip 5, Clip 6, Clip 7"]


def test_chapters_of_the_uncut_video_cover_it_in_order(film):
    cues = export(reel_of(film(), (4, 5), (1, 2)), ".vtt", uncut=True).decode().split("\n\n")[1:]
    assert [cue.splitlines()[1:] for cue in cues] == [
        ["00:00:00.000 --> 00:00:01.000", "Start"],
        ["00:00:01.000 --> 00:00:04.000", "Clip 2"],
        ["00:00:04.000 --> 00:00:06.000", "Clip 1"],
    ]
