"""The `reelrank` command. It imports the work only when a subcommand runs, so that help is instant."""

from pathlib import Path
from typing import Any

import click

from reelrank.errors import ReelrankError

# The engine names the cause of an unusable path better than click would.
_PATH = click.Path(path_type=Path, readable=False)
_MODE = click.Choice(["broadcast", "fixed", "general"], case_sensitive=False)
_SCENE = click.option("--scene", is_flag=True, help="NUMBER is a scene model's.")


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
@click.argument("video", metavar="VIDEO...", nargs=-1, required=True, type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the table.")
@click.option("--mode", type=_MODE, help="How the video was filmed. Detected if not given.")
@click.option("--model", type=_PATH, help="An exported model to rank with, in place of the prior.")
@click.option("--scene", type=_PATH, help="An exported scene model, whose score is the fourth subspace.")
def rank(video: tuple[Path, ...], as_json: bool, mode: Any, model: Path | None, scene: Path | None) -> None:
    """Rank the rallies of VIDEO, best first. Needs no server.

    Several files, such as a camera's chapters, are taken as one video.
    """
    from hlsite.commands.rank import rank

    rank(video, as_json=as_json, mode=mode, model=model, scene=scene)


@main.command()
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=_PATH)
@click.option("--length", help="How long the reel is to be: 3m, 90s, 2:30 or 1m30.")
@click.option("--all", "whole", is_flag=True, help="Every rally: the match without dead time.")
@click.option("-o", "--output", "outputs", multiple=True, type=_PATH, help="A file to write. Repeatable.")
@click.option("--clips", type=_PATH, help="A new or empty folder, for an MP4 of each clip.")
@click.option(
    "--order",
    type=click.Choice(["match", "countdown"]),
    default="match",
    help="A countdown ends on the best.",
)
@click.option("--mode", type=_MODE, help="How the videos were filmed. Detected if not given.")
@click.option("--model", type=_PATH, help="An exported model to rank with, in place of the prior.")
@click.option("--uncut", is_flag=True, help="Time chapter lists for VIDEO itself, not for the reel.")
@click.option("--overwrite", is_flag=True, help="Replace outputs that exist, but never a source.")
@click.option("--fade", "fade_s", default=0.0, metavar="SECONDS", help="Fade each clip in and out, up to 2.")
@click.option("--even-loudness", is_flag=True, help="Bring all clips to one loudness.")
@click.option("--mute", is_flag=True, help="Leave out the clips' own sound.")
@click.option("--music", type=_PATH, help="A sound file to play over the reel.")
@click.option("--title", default="", help="Shown over the first seconds. It also names an edit list.")
@click.option("--font", type=_PATH, help="A font for a title in a script that the built-in one lacks.")
@click.option("--logo", type=_PATH, help="A picture for the top right corner.")
@click.option("--max-mb", type=float, help="The largest that an MP4 may be.")
@click.option(
    "--shape",
    type=click.Choice(["original", "9:16", "1:1"]),
    default="original",
    help="A narrow picture follows the play.",
)
def reel(videos: tuple[Path, ...], **options: Any) -> None:
    """Cut the best rallies of one VIDEO or many into a reel. Needs no server.

    An output's extension gives its format: .mp4; .csv or .json; .txt (YouTube), .ffmeta or .vtt for
    chapters; .otio, .edl or .xml (Final Cut Pro 7, Premiere, Resolve) for an edit list.
    """
    from hlsite.commands.reel import reel

    reel(videos, **options)


@main.command()
@click.option("--worker/--no-worker", default=True, help="Run a worker beside the server.")
def serve(worker: bool) -> None:
    """Start the web app. Ctrl-C stops everything."""
    _open_library()
    from hlsite.commands.serve import serve

    serve(with_worker=worker)


@main.command()
@click.option("--queue", "queues", multiple=True, help="Take only this queue's jobs. Repeatable.")
def worker(queues: tuple[str, ...]) -> None:
    """Analyse videos, render reels and train models for a server."""
    _open_library()
    from library.jobs.queue import QUEUES
    from library.jobs.worker import work

    if not set(queues) <= set(QUEUES):
        raise ReelrankError(f"The queues are {', '.join(QUEUES)}.")
    work(queues or QUEUES)


@main.command()
@click.argument("folder", type=_PATH)
def backup(folder: Path) -> None:
    """Add a dated backup of the library to FOLDER. The server may keep running."""
    _connect()  # and no upgrade, since the server may be the earlier version
    from hlsite.commands.keeping import backup

    backup(folder)


@main.command()
@click.argument("folder", type=_PATH)
def restore(folder: Path) -> None:
    """Fill an empty library from a backup, or from the latest in FOLDER."""
    _connect()
    from hlsite.commands.keeping import restore

    restore(folder)


@main.command()
def move_database() -> None:
    """Move the library from SQLite to the PostgreSQL database in REELRANK_DATABASE_URL."""
    _connect()
    from hlsite.commands.keeping import move_database

    move_database()


@main.command()
@click.argument("name")
def password(name: str) -> None:
    """Print a one-time link with which NAME chooses a new password."""
    _open_library()
    from hlsite.commands.password import password

    password(name)


@main.command("import")
@click.argument("paths", nargs=-1, required=True, type=_PATH)
@click.option("--collection", help="The collection to add to. By default, one that only admins see.")
@click.option("--sport", help="Their sport or domain, such as skiing. Each can get its own scene model.")
@click.option("--watch", is_flag=True, help="Keep adding what arrives in these folders.")
def import_(paths: tuple[Path, ...], collection: str | None, sport: str | None, watch: bool) -> None:
    """Add video files or folders to the library, where they lie."""
    _open_library()
    from hlsite.commands.import_paths import import_paths

    import_paths(paths, collection, sport, watch=watch)


@main.command()
@click.option(
    "--as", "admin", help="The admin whose private collections it may use. By default the only one."
)
@click.option("--scenes/--no-scenes", default=True, help="Train the scene network too, which takes minutes.")
@click.option("--compare", is_flag=True, help="Then compare the six methods of the scene network.")
@click.option("--fine-tune", is_flag=True, help="Train the scene network's backbone too. It wants a GPU.")
def train(admin: str | None, **options: bool) -> None:
    """Train on the library's labels. A new model goes live if it beats the live one."""
    _open_library()
    from hlsite.commands.train import train

    train(admin, **options)


@main.group(invoke_without_command=True)
@click.pass_context
def models(ctx: click.Context) -> None:
    """List the library's models, or move them."""
    if ctx.invoked_subcommand is None:
        _open_library()
        from hlsite.commands.models import list_models

        list_models()


@models.command("use")
@click.argument("number", type=click.IntRange(0, 10**9))
@click.option("--mode", type=_MODE, help="For this kind of video alone.")
@_SCENE
@click.option("--sport", help="With 0 and --scene: the sport that goes back to the shared scene model.")
def use_model(number: int, mode: str | None, scene: bool, sport: str | None) -> None:
    """Make model NUMBER live for the modes that it was made for. 0 is the prior, or no scene model."""
    _open_library()
    from hlsite.commands.models import use

    use(number, mode, scene=scene, sport=sport)


@models.command("export")
@click.argument("number", type=click.IntRange(0, 10**9))
@click.argument("file", type=_PATH)
@_SCENE
def export_model(number: int, file: Path, scene: bool) -> None:
    """Write model NUMBER to a new FILE."""
    _open_library()
    from hlsite.commands.models import export

    export(number, file, scene=scene)


@models.command("import")
@click.argument("file", type=_PATH)
def import_model(file: Path) -> None:
    """Add the model in FILE, without making it live."""
    _open_library()
    from hlsite.commands.models import import_

    import_(file)


@main.command()
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the tables.")
def study(name: str, as_json: bool) -> None:
    """Repeat the figures of the study NAME. Exits with 1 if they differ from those stored."""
    _open_library()
    from hlsite.commands.study import study

    if not study(name, as_json=as_json):
        raise SystemExit(1)


@main.group()
def labels() -> None:
    """Move labels out of the library and into it, as CSV or XLSX."""


@labels.command("export")
@click.argument("file", type=_PATH)
@click.option(
    "--video", "videos", multiple=True, help="Only this one, by id, title or file name. Repeatable."
)
@click.option("--features", is_flag=True, help="Add each segment's features. Implies --pseudonyms.")
@click.option("--rounds", is_flag=True, help="Add a table of feedback rounds. Implies --pseudonyms.")
@click.option("--pseudonyms", is_flag=True, help="Name no rater.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def export_labels(file: Path, **options: Any) -> None:
    """Write the labels to FILE, which ends in .csv, .xlsx or .zip."""
    _open_library()
    from hlsite.commands.labels import export_labels

    export_labels(file, **options)


@labels.command("import")
@click.argument("file", type=_PATH)
@click.option("--yes", is_flag=True, help="Write the labels. Without it, this is a preview.")
@click.option("--as", "admin", help="The admin who imports. By default the only one.")
@click.option("--video", help="The video, by id, title or file name, where FILE names none.")
@click.option("--scale", default="0.1-1.0", help="What the scores run from: 0-1, 1-5, 0-10, 1-10 or 0-100.")
@click.option(
    "--clock", type=click.Choice(["hours", "minutes"]), help="Whether 2:03:00 is 2 h 3 min, or 2 min 3 s."
)
@click.option("--own-spans", is_flag=True, help="Make the file's spans the videos' segments.")
@click.option("--known-only", is_flag=True, help="Leave out the rows of videos that the library lacks.")
def import_labels(file: Path, **options: Any) -> None:
    """Show what the labels in FILE would change, and with --yes import them."""
    _open_library()
    from hlsite.commands.labels import import_labels

    import_labels(file, **options)


def _open_library() -> None:
    from hlsite.commands.startup import open_library

    open_library()


def _connect() -> None:
    from hlsite.commands.startup import connect

    connect()
