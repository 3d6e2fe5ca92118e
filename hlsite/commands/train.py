"""`reelrank train`: the training job, in this process."""

import click

from accounts.models import Role, User
from hlsite.commands.models import describe
from hlsite.commands.progress import ProgressLine
from ranking import training
from ranking.live_model import live_model
from reelrank.errors import BadInput


def train(admin: str | None) -> None:
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    if admin and not (admins := admins.filter(username__iexact=admin)):
        raise BadInput(f"No admin is named {admin!r}.")
    training.begin(admins[0] if len(admins) == 1 else None)
    progress = ProgressLine()
    try:
        models = training.train_models(progress)
    finally:
        progress.clear()
    describe(models)
    notes = [f"{each.name}: {each.obstacle}" for each in training.lessons() if each.obstacle]
    for model in models:
        if live_model().of(model.modes[0]).version != model:
            notes.append(f"To make it live all the same: reelrank models use {model.number}")
    for note in filter(None, [*notes, training.withheld()]):
        click.echo(note)
