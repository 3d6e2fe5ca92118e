"""What the tests of corrections do and ask."""

import json
import uuid

from library.models import Analysis
from tests.stocked import give_picture


def filmed(user, rallies=4, **options):
    """Rallies of 10 s, from 5 s and every 30 s. As of an earlier release, it has no groundwork."""
    video = user.stock(rallies=rallies, **options)
    give_picture(video)
    return video


def post(user, video, kind, stretch, *spans, **fields):
    fields = {"kind": kind, "start_s": stretch[0], "end_s": stretch[1], "spans_s": json.dumps(spans)} | fields
    return user.send(f"/videos/{video.id}/corrections/", **fields)


def correct(user, video, kind, stretch, *spans):
    """Returns the id that undoes it."""
    response = post(user, video, kind, stretch, *spans, client_id=(client_id := uuid.uuid4()))
    assert response.status_code == 204, response.text
    return client_id


def current(video):
    return Analysis.objects.get(video=video)


def spans(video):
    """Of the rallies that count."""
    analysis = current(video)
    return list(map(tuple, analysis.spans_s[analysis.kept].tolist()))


def sheet(user, video):
    return user._json(f"/videos/{video.id}/correct/", "sheet")
