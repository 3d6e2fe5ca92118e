import errno
import gc
import multiprocessing
import os
import signal
import sqlite3
import time
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from accounts import outages, push
from accounts.answers import answer_post
from accounts.models import Event
from feedback import log
from library.jobs import queue, runner, stalling, workers
from library.jobs.processes import Child
from library.jobs.runner import execute
from library.models import Analysis, Job
from library.playback import fingerprint
from reelrank.errors import ReelrankError


def queued(owner):
    video = owner.stock()
    owner.send(f"/videos/{video.id}/analyse/")
    return Job.objects.get()


def let_the_lease_run_out():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    queue.recover()


def test_only_one_worker_gets_a_job_and_keeps_it_while_it_lives(owner):
    job = queued(owner)
    assert queue.claim(job.id)
    queue.recover()
    assert queue.claim(job.id) is None


@pytest.mark.parametrize(
    ("hungry", "crashed", "tries", "words"),
    [(False, True, 3, "crashed 3"), (True, False, 3, "out of memory 3"), (False, False, 20, "cut short 20")],
)
def test_a_job_that_keeps_dying_fails_in_words_and_soon_if_it_is_to_blame(
    owner, hungry, crashed, tries, words
):
    job = queued(owner)
    for _ in range(tries):
        running = queue.claim(job.id)
        queue.held(running).update(hungry=hungry)
        queue.cut_short(running, crashed=True) if crashed else let_the_lease_run_out()
    assert queue.claim(job.id) is None
    assert f"{words} times" in owner.get("/").text


def test_a_worker_that_lost_its_lease_stores_nothing(owner, short_sample):
    video = owner.stock()
    video.sources.update(location=str(short_sample.path), fingerprint=fingerprint(short_sample.path))
    queue.add("analyse", video)
    stale = queue.claim(Job.objects.get().id)
    let_the_lease_run_out()
    queue.claim(stale.id)
    execute(stale)
    assert Analysis.objects.get().id == video.analysis.id
    assert Job.objects.get().state == "running"


def test_the_library_shows_stage_percentage_and_time_left(owner):
    job = queue.claim(queued(owner).id)
    queue.report(job, "Following the players", 0.25)
    Job.objects.update(started=timezone.now() - timedelta(minutes=1))
    assert "Following the players · 25% · about 3 min left" in owner.get("/").text


def test_a_job_can_be_added_while_two_of_its_kind_wait():
    queue.add("train")
    running = queue.claim(Job.objects.get().id)
    queue.add("train")
    queue.put_back(running)
    queue.add("train")
    assert Job.objects.count() == 2


def test_a_cancelled_first_analysis_can_be_tried_again_or_removed(owner, other):
    video = owner.stock(audience="members")
    Analysis.objects.all().delete()
    owner.send(f"/videos/{video.id}/analyse/")
    running, cancel = queue.claim(Job.objects.get().id), f"/videos/{video.id}/cancel/"
    for path in ("/", "/library/", video.get_absolute_url()):
        assert cancel in owner.get(path).text
        assert cancel not in other.get(path).text
    assert other.send(cancel).status_code == 403
    assert owner.send(cancel).status_code == 204

    with pytest.raises(queue.JobWithdrawn):
        queue.finish(running, then="analyse")
    queue.recover()
    for path in ("/library/", video.get_absolute_url()):
        page = owner.get(path).text
        assert ("cancelled" in page, "Try again" in page, f"{video.id}/remove/" in page) == (True,) * 3
    owner.send(f"/videos/{video.id}/analyse/")
    assert list(Job.objects.values_list("kind", "state")) == [("inspect", "queued")]


def test_news_of_a_job_reaches_its_owner_the_admins_and_its_own_page_alone(owner, other, admin):
    job = queue.claim(queued(owner).id)
    Event.objects.all().delete()
    queue.report(job, "Checking the file", 0.5)
    queue.finish(job, then="analyse")
    managers = {push.work_topic(each.user.pk) for each in (owner, admin)}
    assert {each.topic for each in Event.objects.all()} == {
        push.JOBS,
        push.video_topic(job.video_id),
        *managers,
    }


def test_cancelled_background_work_rests_for_a_day_or_until_it_is_asked_for(admin, owner, settings):
    settings.SCENES = True
    owner.stock()

    def states_after_housekeeping():
        queue.housekeeping.send(None, starting=True)
        return list(Job.objects.filter(kind="scenes").values_list("state", flat=True))

    assert states_after_housekeeping() == ["queued"]
    assert "/work/scenes/cancel/" in admin.get(reverse("models")).text
    assert owner.send("/work/scenes/cancel/").status_code == 403
    admin.send("/work/scenes/cancel/")
    assert states_after_housekeeping() == ["failed"]
    admin.send("/status/retry/")
    assert states_after_housekeeping() == ["failed"]
    admin.send("/work/scenes/retry/")
    assert states_after_housekeeping() == ["queued"]
    admin.send("/work/scenes/cancel/")
    Job.objects.update(lease_until=timezone.now() - timedelta(hours=25))
    assert states_after_housekeeping() == ["queued"]


def test_a_killed_workers_job_is_taken_back_at_once_and_a_living_workers_is_not(owner, monkeypatch):
    presence, job = workers.Presence(["short"]), queued(owner)
    presence.report()
    queue.claim(job.id)
    queue.recover()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(workers, "MACHINE", "another")
        assert (Job.objects.get().state, workers.any_running()) == ("running", True)
    del presence  # which lets go of its lock, as a kill does
    gc.collect()
    queue.recover()
    assert (Job.objects.get().state, workers.any_running(), workers.alive().count()) == ("queued", False, 0)


def fill_the_disk(job, progress):
    raise ReelrankError("The video cannot be written.") from OSError(errno.ENOSPC, "No space left")


def test_a_job_waits_out_a_full_disk_and_loses_no_attempt(owner, settings, monkeypatch):
    settings.JOBS = settings.JOBS | {"inspect": (f"{__name__}.fill_the_disk", "short", 0)}
    job, free = queued(owner), [0]
    monkeypatch.setattr(outages, "free_bytes", lambda: free[0])
    for _ in range(queue.ATTEMPTS + 1):
        execute(queue.claim(job.id))
        assert queue.claim(job.id) is None
        free[0] += 100 * 2**20
    assert "Waiting for room on the server" in owner.get("/library/").text
    assert queue.claim(job.id).attempts == 1


def test_a_mark_that_meets_a_locked_or_full_database_is_told_to_wait(owner, monkeypatch):
    video = owner.stock()
    path, fields = f"/videos/{video.id}/marks/", {"start_s": 5, "end_s": 15, "satisfying": "true"}
    for code, status in ((sqlite3.SQLITE_BUSY, 503), (sqlite3.SQLITE_FULL, 507)):
        (cause := sqlite3.OperationalError()).sqlite_errorcode = code
        (error := OperationalError()).__cause__ = cause
        monkeypatch.setattr(log, "append", Mock(side_effect=error))
        assert owner.send(path, **fields).status_code == status
        assert answer_post(owner.user, path, urlencode({"client_id": uuid4(), **fields}))["status"] == status
    cause.sqlite_errorcode = sqlite3.SQLITE_ERROR  # a faulty query
    assert outages.of(error) is None


def misbehave(job):
    os.kill(os.getpid(), getattr(signal, job.subject)) if job.subject else time.sleep(600)


@pytest.fixture
def misbehaving(monkeypatch):
    """Runs a job in a real child, which hangs or sends itself the signal that the subject names."""
    monkeypatch.setattr(runner, "Child", lambda _, niceness: Child(f"{__name__}.misbehave", niceness))

    def run(subject):
        queue.add("inspect", subject=subject)
        runner.Runner().run(Job.objects.get(subject=subject).id)
        return Job.objects.get(subject=subject)

    return run


def test_a_crash_counts_against_a_file_a_kill_does_not_and_a_hang_fails_at_once(misbehaving, monkeypatch):
    crashed, killed = misbehaving("SIGUSR1"), misbehaving("SIGKILL")
    assert [(each.state, each.crashes) for each in (crashed, killed)] == [("queued", 1), ("queued", 0)]
    monkeypatch.setattr(stalling, "_SHORT_PATIENCE_S", 0)
    monkeypatch.setattr(stalling, "_PATIENCE_S", 0)
    assert "no progress" in misbehaving("").error
    assert multiprocessing.active_children() == []


def test_reading_a_large_file_is_no_hang_but_reading_it_for_ever_is(monkeypatch, settings):
    now = [0]
    monkeypatch.setattr(stalling, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def seconds_until_stopped(kind, bytes_a_second):
        now[0] = 0
        pulse = stalling.Pulse(kind)
        while not pulse.stall("Checking", now[0] * bytes_a_second):
            now[0] += 1
        return now[0]

    assert seconds_until_stopped("inspect", 400) == 46
    assert seconds_until_stopped("analyse", 0) == 601
    assert seconds_until_stopped("inspect", settings.UPLOAD_LIMIT_BYTES // 2000) == 2045
