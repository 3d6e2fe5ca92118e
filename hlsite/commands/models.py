"""`reelrank models`: what the Models page does."""

from collections.abc import Iterable
from pathlib import Path

import click

from hlsite.commands.model_files import read_model, write_model
from ranking import versions
from ranking.live_model import live_model
from ranking.models import ModelVersion
from ranking.modes import MODE_NAMES
from ranking.registry.verdicts import verdict
from reelrank.errors import BadInput


def describe(models: Iterable[ModelVersion]) -> None:
    for model in models:
        origin = "imported" if model.imported else f"trained on {model.rallies} scored rallies"
        click.echo(f"{model}, {origin}, {model.created:%Y-%m-%d %H:%M} UTC")
        for each in (verdict(model, mode, live_model()) for mode in model.modes):
            click.echo(f"  {each.name}: {'live' if each.live else 'not live'}. {each.words}")


def list_models() -> None:
    describe(ModelVersion.objects.defer("data", "report").order_by("number"))
    _say_live()


def use(number: int, mode: str | None) -> None:
    model = _numbered(number) if number else None
    for each in [mode] if mode else model.modes if model else MODE_NAMES:
        versions.release(each, model)
    _say_live()


def export(number: int, file: Path) -> None:
    write_model(file, _numbered(number).ranker.to_bytes())


def import_(file: Path) -> None:
    describe([versions.import_model(read_model(file))])


def _say_live() -> None:
    click.echo("Live: " + "; ".join(f"{live_model().of(mode).name} for {mode}" for mode in MODE_NAMES))


def _numbered(number: int) -> ModelVersion:
    if not (model := ModelVersion.objects.filter(number=number).first()):
        raise BadInput(f"There is no model {number}. `reelrank models` lists them.")
    return model
