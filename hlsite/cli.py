"""The `reelrank` command. It imports the work only when a subcommand runs, so that help is instant."""

from pathlib import Path
from typing import Any

import click

from reelrank.errors import ReelrankError

# The engine names the cause of an unusable path better than click would.
_PATH = click.Path(path_type=Path, readable=False)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReelrankError as error:
            click.echo(f"reelrank: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reelrank")
def main() -> None:
    """Find every rally in a match video, rank them, and learn what each viewer enjoys."""


@main.command()
@click.argument("video", type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the table.")
@click.option(
    "--mode",
    type=click.Choice(["broadcast", "fixed", "general"], case_sensitive=False),
    help="How the video was filmed. Detected if not given.",
)
def rank(video: Path, as_json: bool, mode: Any) -> None:
    """Rank the rallies of VIDEO, best first. Needs no server."""
    from hlsite.commands.rank import rank

    rank(video, as_json=as_json, mode=mode)


@main.command()
@click.option("--worker/--no-worker", default=True, help="Run a worker beside the server.")
def serve(worker: bool) -> None:
    """Start the web app. Ctrl-C stops everything."""
    _open_library()
    from hlsite.commands.serve import serve

    serve(with_worker=worker)


@main.command()
def worker() -> None:
    """Analyse videos and train models for a server."""
    _open_library()
    from library.jobs.worker import work

    work()


@main.command("import")
@click.argument("paths", nargs=-1, required=True, type=_PATH)
@click.option("--collection", help="The collection to add to. By default, one that only admins see.")
def import_(paths: tuple[Path, ...], collection: str | None) -> None:
    """Add video files or folders to the library, where they lie."""
    _open_library()
    from hlsite.commands.import_paths import import_paths

    import_paths(paths, collection)


@main.command()
def train() -> None:
    """Train the three submodels on the library's scores."""
    _open_library()
    from ranking.training import train_model

    click.echo(f"Trained on {train_model().rallies} scored rallies. The new model is live.")


def _open_library() -> None:
    from hlsite.commands.startup import open_library

    open_library()
