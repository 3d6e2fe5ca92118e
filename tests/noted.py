"""What the panel under a rally posts, for a `Visitor`."""

import uuid


def span_of(video, row):
    return dict(zip(("start_s", "end_s"), video.analysis.segments[row]["span"], strict=True))


def _post(visitor, video, kind, fields):
    answer = visitor.send(f"/videos/{video.id}/notes/{kind}/", **fields)
    assert answer.status_code == 204, answer.text


def remark(visitor, video, row, **fields):
    """Returns the id by which another replaces it."""
    fields = {"client_id": uuid.uuid4().hex} | span_of(video, row) | fields
    _post(visitor, video, "remark", fields)
    return fields["client_id"]


def say_winner(visitor, video, row, side):
    _post(visitor, video, "winner", span_of(video, row) | {"side": side})


def name_players(visitor, video, row, **names):
    """From this rally on."""
    _post(visitor, video, "players", span_of(video, row) | {"end_s": 1e6} | names)
