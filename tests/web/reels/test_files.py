"""A reel's files, asked for through its page and read back."""

import csv
import io
import json
import zipfile
from urllib.parse import unquote

import av
import cv2
import numpy as np
import opentimelineio as otio
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from library.jobs import queue
from library.jobs.runner import execute
from library.models import Collection, Job, Video
from reels.formats import FORMATS, VIDEO
from reels.models import Output, outputs_root, uploads_root
from tests.engine.media.clips import RATE_HZ, beeps_s
from tests.engine.reels.rendered import pictures, sound
from tests.web.reels.steps import SPANS_S, assert_shows, body, clips, do, fetch, film, make

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def test_the_mp4_is_the_reel_as_it_was_ordered_and_is_withdrawn_by_any_change(owner, tmp_path):
    reel = make(owner, film(owner), title='Ann\'s "best"/\r\nÉté')
    first, *_ = (clip["key"] for clip in clips(owner, reel))
    do(owner, f"{reel}move/", key=first, place=2)
    path = assert_shows(data := fetch(owner, reel, "mp4"), [*SPANS_S[1:], SPANS_S[0]], tmp_path)
    np.testing.assert_allclose(beeps_s(sound(path), RATE_HZ), [0.7, 1.7, 3.3, 3.9], atol=0.04)

    part = owner.get(f"{reel}files/mp4", headers={"Range": "bytes=10-19"})
    assert (part.status_code, body(part)) == (206, data[10:20])
    assert unquote(part["Content-Disposition"]) == "attachment; filename*=utf-8''Ann's best Été.mp4"
    do(owner, f"{reel}name/", title="Another name")
    do(owner, f"{reel}options/", shape="original")
    assert "Download MP4" in owner.get(reel).text

    do(owner, f"{reel}drop/", key=first)
    assert "has changed since" in owner.get(reel).text
    assert owner.get(f"{reel}files/mp4").url == reel
    assert_shows(fetch(owner, reel, "mp4"), SPANS_S[1:], tmp_path)
    assert Output.objects.count() == 1


def test_separate_clips_come_as_a_zip(owner, tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(fetch(owner, make(owner, film(owner)), "zip")))
    assert archive.namelist() == ["01-rally-1.mp4", "02-rally-2.mp4", "03-rally-3.mp4"]
    for name, span_s in zip(archive.namelist(), SPANS_S, strict=True):
        assert_shows(archive.read(name), [span_s], tmp_path)


def test_lists_point_at_the_users_own_files_and_show_no_path_of_the_server(owner, settings):
    film(owner, title="=cmd|calc", name="=1+1.mp4")
    film(owner, title="Second", name="=1+1.mp4")
    reel = make(owner)
    rows = list(csv.DictReader(io.StringIO(fetch(owner, reel, "csv").decode("utf-8-sig"))))
    assert (rows[0]["title"], rows[0]["file"]) == ("'=cmd|calc: Rally 1", "'=1+1.mp4")
    assert [(float(row["start_s"]), float(row["end_s"])) for row in rows] == SPANS_S * 2
    assert [float(row["score"]) for row in rows] == [clip["score"] for clip in clips(owner, reel)]

    assert "whole path" in owner.send(f"{reel}originals/", originals="Movies").text
    do(owner, f"{reel}originals/", originals=r"D:\Club")
    files = [clip["file"] for clip in json.loads(fetch(owner, reel, "json"))["clips"]]
    assert files[::3] == [r"D:\Club\=1+1.mp4", r"D:\Club\2\=1+1.mp4"]

    reel = make(owner, film(owner))
    do(owner, f"{reel}originals/", originals="/Users/ann/Movies")
    lists = {kind: fetch(owner, reel, kind).decode() for kind in FORMATS if FORMATS[kind].group != VIDEO}
    for text in lists.values():
        assert "Rally 2" in text
        assert settings.DATA_DIR.name not in text
    for kind, adapter in {"otio": "otio_json", "xml": "fcp_xml", "edl": "cmx_3600"}.items():
        edit = otio.adapters.read_from_string(lists[kind], adapter, **({"rate": 25} if kind == "edl" else {}))
        cuts = list(edit.video_tracks()[0].find_clips())
        ranges = [(cut.source_range.start_time, cut.source_range.end_time_exclusive()) for cut in cuts]
        assert [(start.to_seconds(), end.to_seconds()) for start, end in ranges] == SPANS_S
        assert unquote(cuts[0].media_reference.target_url).endswith("/Users/ann/Movies/IMG 0042.mp4")


def test_a_table_says_who_won_and_what_its_reader_may_read(owner, other):
    video = film(owner, audience="members", players=["Ann", "Bo"])
    owner.enter(video, "notes/winner", 1, side=2)
    owner.enter(video, "notes/remark", 0, text="Private")
    other.enter(video, "notes/remark", 1, tags="lob, =smash", text="Deep")
    rows = csv.DictReader(io.StringIO(fetch(other, make(other, video), "csv").decode("utf-8-sig")))
    assert [[row[name] for name in ("players", "winner", "tags", "notes")] for row in rows] == [
        ["Ann v Bo", "", "", ""],
        ["Ann v Bo", "Bo", "lob, =smash", "Deep"],
        ["Ann v Bo", "", "", ""],
    ]


def upload(visitor, reel, slot, name, data):
    return visitor.post(f"{reel}uploads/{slot}/", {"file": SimpleUploadedFile(name, data)})


def test_options_music_and_logo_reach_the_file(owner, tmp_path):
    left = np.array([[at_s, 0.1, 0.6, 0.3] for at_s in np.arange(0, 6, 0.1)])
    reel = make(owner, film(owner, tracks=(left,)))
    with av.open(song := io.BytesIO(), "w", "wav") as file:
        stream = file.add_stream("pcm_s16le", RATE_HZ, layout="mono")
        hum = (9000 * np.sin(2 * np.pi * 300 * np.arange(2 * RATE_HZ) / RATE_HZ)).astype(np.int16)
        frame = av.AudioFrame.from_ndarray(hum[np.newaxis], "s16", "mono")
        frame.sample_rate = RATE_HZ
        file.mux(stream.encode(frame))
    green = cv2.imencode(".png", np.full((8, 8, 3), (0, 255, 0), np.uint8))[1].tobytes()
    assert upload(owner, reel, "music", "../song.wav", song.getvalue()).status_code == 204
    assert upload(owner, reel, "logo", "club.png", green).status_code == 204
    do(owner, f"{reel}options/", shape="9:16", mute="on", fade_s=0.25, max_mb=10, music="/etc/passwd")

    (path := tmp_path / "reel.mp4").write_bytes(fetch(owner, reel, "mp4"))
    greys = pictures(path)[1]
    assert greys[0].shape[1] / greys[0].shape[0] == pytest.approx(9 / 16, abs=0.03)
    # Only the left half of the film is white at the bottom, and the player stands there.
    assert greys[0][-8:].max() < 40 < 200 < greys[12][-8:].min()
    samples = sound(path)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE_HZ / len(samples) == pytest.approx(300, abs=2)
    with av.open(path) as file:
        colours = list(file.decode(video=0))[12].to_ndarray(format="rgb24").astype(int)
    assert (colours[..., 1] - colours[..., 0] > 150).any()
    assert 'role="alert">The' not in owner.get(reel).text

    do(owner, f"{reel}uploads/music/", remove="")
    assert owner.get(f"{reel}files/mp4").status_code == 302
    folders = [uploads_root() / reel.split("/")[2], Output.objects.get().folder]
    assert [path.name[:4] for path in folders[0].iterdir()] == ["logo"]
    do(owner, f"{reel}delete/")
    assert not any(folder.exists() for folder in folders)


def test_what_cannot_be_used_is_named(owner, settings, work, monkeypatch):
    video = film(owner)
    reel = make(owner, video)
    assert "must end in one of" in upload(owner, reel, "music", "list.m3u8", b"#EXTM3U").text
    assert "up to 10 MB" in upload(owner, reel, "logo", "big.png", bytes(10**7 + 1)).text
    assert "not empty" in upload(owner, reel, "logo", "none.png", b"").text

    def failure():
        do(owner, f"{reel}files/mp4/make/")
        work()
        page = owner.get(reel).text
        assert settings.DATA_DIR.name not in page
        return page

    upload(owner, reel, "music", "song.mp3", b"not a song")
    upload(owner, reel, "logo", "club.png", b"not a picture")
    work()
    assert all(f"The {name} is not a readable" in owner.get(reel).text for name in ("music", "logo"))
    do(owner, f"{reel}uploads/logo/", remove="")
    assert failure().count("The music is not a readable") == 2
    monkeypatch.setattr("reels.uploads.MOST_BYTES", 15)
    assert "Remove some" in upload(owner, make(owner, video), "music", "next.mp3", b"6 more").text
    do(owner, f"{reel}uploads/music/", remove="")
    do(owner, f"{reel}options/", shape="original", title="Won 🎾")
    assert "cannot draw 🎾" in failure()
    video.source.path.unlink()
    assert "Final: The file cannot be read" in failure()


def test_a_rendering_shows_its_progress_and_can_be_cancelled(owner):
    reel = make(owner, film(owner))
    do(owner, f"{reel}files/mp4/make/")
    queue.report(job := queue.claim(Job.objects.get(kind="render").id), "Rendering", 0.4)
    do(owner, f"{reel}files/mp4/make/")
    assert "Rendering · 40%" in owner.get(reel).text
    assert Job.objects.filter(kind="render").count() == 1
    folder = Output.objects.get().folder
    do(owner, f"{reel}files/mp4/cancel/")
    execute(job)
    assert "Render MP4" in owner.get(reel).text
    assert not Job.objects.filter(kind="render").exists()
    assert not folder.exists()


def test_no_file_shows_a_video_that_was_unshared_or_deleted(owner, other, work, tmp_path):
    theirs, own = film(owner, audience="members"), film(other)
    reel = make(other)
    assert_shows(fetch(other, reel, "mp4"), SPANS_S * 2, tmp_path)
    do(other, f"{reel}files/zip/make/")
    Collection.objects.filter(videos=theirs).update(audience="private")
    work()
    assert other.get(f"{reel}files/mp4").status_code == 302
    assert not Output.objects.get(kind="zip").ready
    assert_shows(fetch(other, reel, "mp4"), SPANS_S, tmp_path)

    Video.objects.filter(pk=own.pk).delete()
    queue.housekeeping.send(None, starting=False)
    assert list(outputs_root().iterdir()) == []


def test_files_stay_within_their_room_and_the_latest_is_kept(owner, settings):
    video = film(owner)
    reels = [make(owner, video) for _ in range(3)]
    settings.REELS_LIMIT_BYTES = 2.5 * len(fetch(owner, reels[0], "csv"))
    for reel in (reels[1], reels[0], reels[2]):
        fetch(owner, reel, "csv")
    assert [owner.get(f"{reel}files/csv").status_code for reel in reels] == [200, 404, 200]
    settings.REELS_LIMIT_BYTES = 1
    fetch(owner, reels[1], "csv")
    assert Output.objects.count() == 1
