"""A library whose analyses are made up, for tests of everything after the decoding."""

import json
import re
import uuid

import pytest
from django.test import Client

from accounts.models import User
from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job
from tests.stocked import stock


@pytest.fixture(autouse=True)
def _database(transactional_db):
    """Real commits, since jobs and file deletions wait for them."""


class Visitor(Client):
    """A signed-in user, with what a page's script would do for them."""

    def __init__(self, name, role="member"):
        super().__init__()
        self.user = User.objects.create_user(name, role=role)
        self.force_login(self.user)

    def stock(self, **options):
        return stock(self.user, **options)

    def send(self, path, **fields):
        return self.post(path, {"client_id": uuid.uuid4(), **fields})

    def enter(self, video, what, row, **fields):
        start_s, end_s = video.analysis.segments[row]["span"]
        response = self.send(f"/videos/{video.id}/{what}/", start_s=start_s, end_s=end_s, **fields)
        assert response.status_code == 204, response.text

    def submit(self, video, liked=(), disliked=()):
        for rows, mark in ((liked, "true"), (disliked, "false")):
            for row in rows:
                self.enter(video, "marks", row, satisfying=mark)
        assert self.send(f"/videos/{video.id}/rounds/").status_code == 204

    def edit(self, video, kind, start_s, end_s):
        """Returns the id that undoes it."""
        fields = {"kind": kind, "start_s": start_s, "end_s": end_s, "client_id": uuid.uuid4()}
        response = self.post(f"/videos/{video.id}/stretches/", fields)
        assert response.status_code == 204, response.text
        return fields["client_id"]

    def undo(self, video, edit_id):
        assert self.send(f"/videos/{video.id}/stretches/undo/", undoes=edit_id).status_code == 204

    def rallies(self, video):
        return self._json(video.get_absolute_url(), "segments")

    def _json(self, path, name):
        return json.loads(re.search(f'<script id="{name}"[^>]*>(.*?)</script>', self.get(path).text)[1])

    def standing(self, video):
        """Of a match, or of the page at a path. `listed` is added: the cards' keys."""
        standing = self._json(video if isinstance(video, str) else video.get_absolute_url(), "standing")
        return standing | {"listed": [card["key"] for card in standing["cards"]]}

    def weights(self):
        return [bar["y"][0] for bar in self._json("/profile/", "figures")["weights"]["data"]]


@pytest.fixture
def admin():
    return Visitor("admin", "admin")


@pytest.fixture
def rater():
    return Visitor("rater", "rater")


@pytest.fixture
def owner():
    return Visitor("owner")


@pytest.fixture
def other():
    return Visitor("other")


def do_jobs():
    """Do the waiting jobs in this process."""
    while waiting := Job.objects.filter(state="queued").order_by("id").first():
        execute(queue.claim(waiting.id))


@pytest.fixture
def work():
    return do_jobs
