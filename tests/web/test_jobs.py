from datetime import timedelta

from django.utils import timezone

from library.jobs import queue
from library.jobs.runner import execute
from library.models import Analysis, Job
from library.playback import fingerprint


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


def test_a_dead_workers_job_is_tried_three_times_and_then_fails_in_words(owner):
    job = queued(owner)
    for _ in range(3):
        assert queue.claim(job.id)
        let_the_lease_run_out()
    assert queue.claim(job.id) is None
    assert "cut short 3 times" in owner.get("/").text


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
    queue.put_back(running, counted=False)
    queue.add("train")
    assert Job.objects.count() == 2
