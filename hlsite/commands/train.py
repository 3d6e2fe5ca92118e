"""`reelrank train`: the training jobs, in this process."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from django.conf import settings

from accounts.models import Role, User
from hlsite.commands.models import describe, describe_scenes
from hlsite.commands.progress import ProgressLine
from hlsite.commands.tables import aligned
from ranking import training
from ranking.live_model import live_model
from reelrank.errors import BadInput
from reelrank.models.attention.labelled import TooFewLabels
from reelrank.weights import NoWeights

if TYPE_CHECKING:
    from reelrank.models.attention.comparison import Result


def train(admin: str | None, *, scenes: bool = True, compare: bool = False, fine_tune: bool = False) -> None:
    if (compare or fine_tune) and not (scenes and settings.SCENES):
        raise BadInput("--compare and --fine-tune are for the scene network, which is turned off.")
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    if admin and not (admins := admins.filter(username__iexact=admin)):
        raise BadInput(f"No admin is named {admin!r}.")
    svrs, scenes = training.begin(admins[0] if len(admins) == 1 else None, scenes=scenes)
    if svrs:
        _train_svrs()
    else:
        click.echo(training.obstacle(training.lessons()))
    if not (scenes or compare or fine_tune):
        return
    try:
        _train_scenes(compare, fine_tune)
    except (TooFewLabels, NoWeights) as error:
        if compare or fine_tune or not svrs:
            raise
        click.echo(f"No scene model: {error}")


@contextmanager
def _progress() -> Iterator[ProgressLine]:
    try:
        yield (progress := ProgressLine())
    finally:
        progress.clear()


def _train_svrs() -> None:
    with _progress() as progress:
        models = training.train_models(progress)
    describe(models)
    notes = [f"{each.name}: {each.obstacle}" for each in training.lessons() if each.obstacle]
    for model in models:
        if live_model().of(model.modes[0]).version != model:
            notes.append(f"To make it live all the same: reelrank models use {model.number}")
    for note in filter(None, [*notes, training.withheld()]):
        click.echo(note)


def _train_scenes(compare: bool, fine_tune: bool) -> None:
    from ranking.scenes.training import compare_methods, train_scenes

    with _progress() as progress:
        models = train_scenes(progress, attended=True, tuned=fine_tune)
    describe_scenes(models)
    if fine_tune and not any(model.fine_tuned for model in models):
        click.echo("Fine-tuning gained nothing on held-out labels, so it made no model.")
    for model in models:
        if model not in live_model().scenes.values():
            click.echo(f"To make it live all the same: reelrank models use {model.number} --scene")
    if not compare:
        click.echo("To compare the six methods on these videos: reelrank train --compare")
        return
    with _progress() as progress:
        results = compare_methods(progress)
    _print_comparison(results)


def _print_comparison(results: dict[str, "Result"]) -> None:
    held_out = next(iter(results.values())).videos
    sports = sorted({video.domain for video in held_out})
    sports = sports if sports != [""] else []
    groups = [held_out, *([video for video in held_out if video.domain == sport] for sport in sports)]
    lines = [
        ["", "All", *(sport or "(no sport)" for sport in sports)],
        ["Segments", *(str(sum(len(video.rows) for video in group)) for group in groups)],
    ]
    for name, result in results.items():
        figures = [result.overall(), *map(result.by_domain().__getitem__, sports)]
        lines.append([name, *("-" if math.isnan(each) else f"{each:.3f}" for each in figures)])
    click.echo("\nPairwise accuracy on the segments that were set aside; chance is 0.5.")
    click.echo(aligned(lines))
