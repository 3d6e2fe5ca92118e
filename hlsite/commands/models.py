"""`reelrank models`: what the Models page does."""

from collections.abc import Iterable
from pathlib import Path

import click

from hlsite.commands.model_files import read_model, write_model
from library.sports import sport_named
from ranking import versions
from ranking.live_model import live_model
from ranking.models import ModelVersion, SceneVersion
from ranking.modes import MODE_NAMES
from ranking.registry.files import exported, imported
from ranking.registry.verdicts import Verdict, scene_verdicts, verdict
from ranking.scenes import versions as scene_versions
from reelrank.errors import BadInput


def describe(models: Iterable[ModelVersion]) -> None:
    for model in models:
        origin = "imported" if model.imported else f"trained on {model.rallies} scored rallies"
        _say(model, origin, (verdict(model, mode, live_model()) for mode in model.modes))


def describe_scenes(models: Iterable[SceneVersion]) -> None:
    for model in models:
        segments = f"trained on {sum(model.sources.values())} segments"
        facts = [
            f"for {model.sport}" if model.sport else "shared",
            "imported" if model.imported else segments,
            *["fine-tuned"] * model.fine_tuned,
            *[f"learned from {model.learned_from}"] * bool(model.sources),
        ]
        _say(model, ", ".join(facts), scene_verdicts(model, live_model()))


def _say(model: ModelVersion | SceneVersion, origin: str, verdicts: Iterable[Verdict]) -> None:
    click.echo(f"{model}, {origin}, {model.created:%Y-%m-%d %H:%M} UTC")
    for each in verdicts:
        click.echo(f"  {each.name}: {'live' if each.live else 'not live'}. {each.words}")


def list_models() -> None:
    describe(ModelVersion.objects.defer("data", "report").order_by("number"))
    describe_scenes(SceneVersion.objects.defer("data").order_by("number"))
    _say_live()


def use(number: int, mode: str | None, *, scene: bool, sport: str | None) -> None:
    if sport is not None and (number or not scene):
        raise BadInput("--sport goes with `use 0 --scene`. A scene model knows its own sport.")
    model = _numbered(number, scene) if number else None
    for each in [mode] if mode else model.modes if model else MODE_NAMES:
        if isinstance(model, SceneVersion):
            scene_versions.release(model.sport, each, model)
        elif scene:
            scene_versions.release(sport_named(sport or ""), each, None)
        else:
            versions.release(each, model)
    _say_live()


def export(number: int, file: Path, *, scene: bool) -> None:
    write_model(file, exported(_numbered(number, scene)))


def import_(file: Path) -> None:
    if isinstance(model := imported(read_model(file)), SceneVersion):
        describe_scenes([model])
    else:
        describe([model])


def _say_live() -> None:
    live = live_model()
    click.echo("Live: " + "; ".join(f"{live.of(mode).name} for {mode}" for mode in MODE_NAMES))
    for (sport, mode), model in sorted(live.scenes.items()):
        click.echo(f"Live: {str(model).lower()} for {mode}" + f", {sport}" * bool(sport))


def _numbered(number: int, scene: bool) -> ModelVersion | SceneVersion:
    if not (model := (SceneVersion if scene else ModelVersion).objects.filter(number=number).first()):
        raise BadInput(f"There is no {'scene ' * scene}model {number}. `reelrank models` lists them.")
    return model
