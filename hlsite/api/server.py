"""For admins: the workers, the queues, the disk, and the jobs."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import Field

from accounts.roles import SignedInRequest, require_admin
from hlsite.api import videos
from hlsite.api.operations import Resource
from hlsite.api.shapes import UNSET, Answer, Page, Paging
from hlsite.status import StatusPage
from library.jobs import queue
from library.models import Job

resource = Resource("Server", __doc__)


class Worker(Answer):
    machine: str
    pid: int
    queues: list[str]
    started: datetime
    seen: datetime
    alive: bool


class Queue(Answer):
    name: str
    purpose: str
    workers: int
    queued: int
    running: int
    failed: int


class Disk(Answer):
    total: int = Field(description="In bytes.")
    free: int


class Status(Answer):
    workers: list[Worker]
    queues: list[Queue]
    disk: Disk
    disk_low: bool
    database: str
    redis: str


class ServerJob(videos.Job):
    id: int
    video_id: UUID | None
    subject: str
    attempts: int
    machine: str


class WhichJobs(Paging):
    state: Literal["queued", "running", "failed"] = UNSET


@resource.route("GET /status", 403)
def get_status(request: SignedInRequest) -> Status:
    """What the status page shows."""
    state = StatusPage.state(request.user, QueryDict())
    workers = [vars(worker) | {"alive": alive} for worker, alive in state["workers"]]
    return Status.model_validate(state | {"workers": workers})


@resource.route("GET /jobs", 403)
def list_jobs(request: SignedInRequest, asked: Query[WhichJobs]) -> Page[ServerJob]:
    """The jobs that wait, run or have failed, oldest first."""
    require_admin(request.user)
    jobs = Job.objects.filter(state=asked.state) if asked.state else Job.objects.all()
    return Page[ServerJob].of(request, asked, jobs.order_by("id"))


@resource.route("POST /jobs/{int:job_id}/retry", 403)
def retry_job(request: SignedInRequest, job_id: int) -> None:
    """Try a failed job again."""
    queue.retry(_job(request, job_id))


@resource.route("POST /jobs/{int:job_id}/cancel", 403)
def cancel_job(request: SignedInRequest, job_id: int) -> None:
    """Cancel a job.

    It stays, as one that has failed.
    """
    queue.halt(_job(request, job_id))


def _job(request: SignedInRequest, job_id: int) -> QuerySet[Job]:
    require_admin(request.user)
    return Job.objects.filter(pk=get_object_or_404(Job, pk=job_id).pk)
