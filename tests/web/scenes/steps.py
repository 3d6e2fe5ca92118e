"""What the tests of scene work do and ask."""

import uuid

from click.testing import CliRunner

from hlsite import cli
from ranking.live_model import live_model
from ranking.models import Label
from ranking.snapshot import snapshot
from tests.web.filmed import film


def command(*words):
    return CliRunner().invoke(cli.main, list(map(str, words)), catch_exceptions=False)


def filmed(user, seed=0, audience="members", fields=None, **options):
    video = user.stock(audience=audience, rallies=1, **fields or {})
    video.shown, video.result = film(video, seed, **options)
    return video


def assessed(video):
    return snapshot(live_model()).video(video.id).assessment


def label(user, video, scores):
    Label.objects.bulk_create(
        Label(user=user.user, client_id=uuid.uuid4(), video=video, start_s=row, end_s=row + 0.5, score=score)
        for row, score in enumerate(scores)
    )


def live_numbers():
    return {place: model.number for place, model in live_model().scenes.items()}
