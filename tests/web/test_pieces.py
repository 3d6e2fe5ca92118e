"""Pieces are made when they are asked for, the best beforehand, and kept within a limit."""

import asyncio
import errno
import os
import shutil
from contextlib import suppress

import pytest
from asgiref.sync import async_to_sync

from library import footage
from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job, Video
from library.streaming import cache, jobs, wishes
from library.streaming.streams import Stream
from tests.engine.media.clips import write_clip
from tests.streamed import ranked
from tests.web.test_streaming import body

SPANS_S = [(at_s + 0.5, at_s + 1.5) for at_s in range(0, 30, 6)]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Fifteen pieces, none of which can be copied."""
    path = tmp_path_factory.mktemp("pieces") / "match.avi"
    return write_clip(path, codec="mpeg4", rate=2, span_s=(0, 30), sound=None)


@pytest.fixture
def video(owner, clip, tmp_path):
    shutil.rmtree(cache.root(), ignore_errors=True)
    return ranked(owner.user, shutil.copy(clip, tmp_path), SPANS_S)


@pytest.fixture
def stream(video):
    return Stream.of(video.analysis)


def piece_url(stream, number):
    return stream.url.replace("index.m3u8", f"{number}.ts")


def made(stream):
    return sorted(int(path.stem) for path in stream.folder.glob("*.ts"))


def run_next():
    execute(queue.claim(Job.objects.filter(state="queued").earliest("id").id))


def after_piece(monkeypatch, number, action):
    """Do something while a job is under way."""
    store = cache.store

    def storing(path, content):
        store(path, content)
        if path.name == f"{number}.ts":
            action()

    monkeypatch.setattr(cache, "store", storing)


def test_the_stream_leads_to_a_whole_playlist_and_a_piece_is_made_with_a_few_after_it(
    owner, video, stream, work
):
    playlist = owner.get(video.analysis.stream_url, follow=True)
    work()
    assert body(playlist).decode().count("#EXTINF:2.00000") == 15
    assert made(stream) == []

    awaited = [owner.get(piece_url(stream, 7)) for _ in range(2)]
    assert Job.objects.count() == 1
    work()
    assert made(stream) == [7, 8, 9, 10, 11]
    again = owner.get(piece_url(stream, 7))
    assert {body(each) for each in (*awaited, again)} == {stream.path(7).read_bytes()}
    assert {owner.get(piece_url(stream, number)).status_code for number in (15, 10**300)} == {404}
    assert not Job.objects.exists()


def test_only_those_who_see_the_video_get_its_pieces(owner, other, video, stream, work):
    owner.get(piece_url(stream, 0))
    work()
    for url in (stream.url, piece_url(stream, 0), piece_url(stream, 9), f"/videos/{video.id}/stream/about"):
        assert other.get(url).status_code == 404
    assert not Job.objects.exists()


def test_the_file_is_not_probed_again_unless_its_index_is_lost(owner, video, stream, work, monkeypatch):
    probes, probe = [], footage.probe
    monkeypatch.setattr(footage, "probe", lambda path: probes.append(path) or probe(path))
    for number, count in ((0, 0), (5, 1), (10, 1)):
        if number == 5:
            next(cache.folder_of(video.id).glob("index-*")).write_bytes(b"")
        owner.get(piece_url(stream, number))
        work()
        assert (len(probes), made(stream)[-1]) == (count, number + jobs.AHEAD)


def test_a_seek_overtakes_reading_ahead(owner, stream, monkeypatch):
    after_piece(monkeypatch, 1, lambda: owner.get(piece_url(stream, 12)))
    owner.get(piece_url(stream, 0))
    run_next()
    assert made(stream) == [0, 1]
    run_next()
    assert made(stream) == [0, 1, 12, 13, 14]


def test_a_piece_that_nobody_waits_for_any_more_is_not_made(owner, stream):
    response = owner.get(piece_url(stream, 3))
    assert Job.objects.exists()

    async def leave():
        reading = asyncio.ensure_future(anext(aiter(response)))
        await asyncio.sleep(0)
        reading.cancel()
        with suppress(asyncio.CancelledError):
            await reading

    async_to_sync(leave)()
    assert not Job.objects.exists()


def test_the_best_rallies_are_made_first_and_give_way_to_a_viewer(owner, video, stream, work, monkeypatch):
    monkeypatch.setattr("ranking.best_first.BEST", 2)
    best, second = (3 * row for row in owner.standing(video)["listed"][:2])
    after_piece(monkeypatch, best, lambda: owner.get(piece_url(stream, 14)))
    wishes.prepare(video.analysis)
    run_next()
    assert made(stream) == [best]
    work()
    assert made(stream) == sorted([best, second, 14])


def test_a_file_that_plays_as_it_is_costs_no_work(owner):
    analysis = owner.stock().analysis
    wishes.prepare(analysis)
    about = owner.get(f"/videos/{analysis.video_id}/stream/about").json()
    assert about == {"full": analysis.stream_url, "light": None, "problem": ""}
    assert not Job.objects.exists()


def test_what_an_earlier_release_left_still_works(owner, video, stream, work):
    Job.objects.create(kind="convert", video=video)
    work()
    assert made(stream) == [0, 3, 6, 9, 12]
    assert not Job.objects.exists()

    video.analysis.playback_copy.write_bytes(b"a whole copy")
    video.source.path.unlink()
    assert body(owner.get(video.analysis.stream_url)) == b"a whole copy"


def test_a_file_that_goes_away_is_reported_and_not_tried_over_and_over(owner, video, stream, work):
    awaited = owner.get(piece_url(stream, 0))
    away = video.source.path.rename(video.source.path.with_name("away"))
    work()
    assert body(awaited) == b""
    assert "drive is offline" in owner.get(f"/videos/{video.id}/stream/about").json()["problem"]
    away.rename(video.source.path)
    refusal = owner.get(piece_url(stream, 0))
    assert (refusal.status_code, "cannot be read" in refusal.text) == (503, True)

    Job.objects.update(lease_until="2020-01-01T00:00Z")
    owner.get(piece_url(stream, 0))
    work()
    assert 0 in made(stream)


def test_the_cache_keeps_what_was_used_last_and_can_be_deleted(owner, stream, work, settings):
    for number in (0, 5):
        owner.get(piece_url(stream, number))
        work()
    for age, number in enumerate(reversed(made(stream))):
        os.utime(stream.path(number), (10**9 - age, 10**9))
    (draft := stream.folder / "killed.draft").touch()
    os.utime(draft, (0, 0))
    settings.PLAYBACK_LIMIT_BYTES = sum(stream.path(number).stat().st_size for number in made(stream))
    owner.get(piece_url(stream, 0))
    owner.get(piece_url(stream, 13))
    work()
    assert {0, 9, 13, 14} <= set(made(stream)) <= set(range(15)) - {1, 2}
    assert sum(stream.path(number).stat().st_size for number in made(stream)) <= settings.PLAYBACK_LIMIT_BYTES
    assert not draft.exists()

    before = stream.path(13).read_bytes()
    shutil.rmtree(cache.root())
    awaited = owner.get(piece_url(stream, 13))
    work()
    assert body(awaited) == before


def test_on_a_full_disk_old_pieces_make_room_or_the_viewer_is_told(owner, video, stream, work, monkeypatch):
    room, sync = 10, os.fsync

    def syncing(file):
        if len(made(stream)) >= room:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(file)

    monkeypatch.setattr(os, "fsync", syncing)
    for number in (0, 5, 10):
        owner.get(piece_url(stream, number))
        work()
    assert set(range(10, 15)) <= set(made(stream))

    room = 0
    owner.get(piece_url(stream, min(set(range(15)) - set(made(stream)))))
    work()
    assert "disk is full" in owner.get(f"/videos/{video.id}/stream/about").json()["problem"]
    assert not list(stream.folder.glob("*.draft"))


def test_a_deleted_video_leaves_no_pieces(owner, video, stream, work):
    owner.get(piece_url(stream, 0))
    work()
    owner.get(piece_url(stream, 9))
    Video.objects.filter(pk=video.pk).delete()
    work()
    assert not stream.folder.parent.exists()
    assert not Job.objects.exists()
