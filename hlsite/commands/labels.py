"""`reelrank labels export` and `reelrank labels import`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from accounts.models import Role, User
from feedback.sheets import export
from ranking.sheets import imports, reading
from ranking.sheets.names import Videos
from ranking.sheets.plan import OUTCOMES, Plan
from ranking.sheets.quoting import quoted
from ranking.sheets.rows import Choices
from ranking.sheets.values import SCALES
from reelrank.errors import BadInput


def export_labels(path: Path, videos: Sequence[str], overwrite: bool, **options: bool) -> None:
    if (ending := path.suffix.lower().removeprefix(".")) not in export.MEDIA_TYPES:
        raise BadInput("The file's name must end in .csv, .xlsx or .zip.")
    tables = export.tables(None, list(map(Videos().one_called, videos)), **options)
    content = export.packed(tables, ending)
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except FileExistsError as error:
        raise BadInput(f"{click.format_filename(path)} exists. Pass --overwrite to replace it.") from error
    except OSError as error:
        raise BadInput(f"Cannot write {click.format_filename(path)}: {error.strerror}.") from error
    counts = " and ".join(f"{len(table.rows):,} rows of {table.name.lower()}" for table in tables)
    click.echo(f"Wrote {counts} to {click.format_filename(path)}.")


def import_labels(path: Path, admin: str | None, video: str | None, yes: bool, **options: Any) -> None:
    choices = Choices(Videos().one_called(video) if video else None, **options)
    if choices.scale not in SCALES:
        raise BadInput(f"--scale is one of {', '.join(SCALES)}.")
    user = _importer(admin)
    try:
        with path.open("rb") as file:
            contents = reading.read(file.read(reading.LIMIT_BYTES + 1))
    except OSError as error:
        raise BadInput(f"Cannot read {click.format_filename(path)}: {error.strerror}.") from error
    plan = Plan(contents, user, choices)
    if plan.problems:
        click.echo("\n".join(plan.problems), err=True)
        raise BadInput("Nothing was imported. Correct these lines, or see --help for the choices.")
    _show(plan)
    if not plan.ready:
        click.echo("There is nothing to import.")
    elif yes:
        imports.carry_out(imports.hold(user, click.format_filename(path.name), contents), plan)
        click.echo("Imported. It can be undone under Training, Label files.")
    else:
        click.echo("Nothing was written. Pass --yes to import this.")


def _importer(name: str | None) -> User:
    admins = list(User.objects.filter(role=Role.ADMIN, is_active=True).order_by("username"))
    if not admins:
        raise BadInput("An import needs an admin. Start the server, and make the first account.")
    found = [each for each in admins if each.username == name] or [
        each for each in admins if name is None or each.username.casefold() == name.casefold()
    ]
    if len(found) != 1:
        raise BadInput(f"Say who imports, with --as and one of: {', '.join(map(str, admins))}.")
    return found[0]


def _show(plan: Plan) -> None:
    for each in plan.videos:
        counts = ", ".join(f"{each.counts[name]:,} {name}" for name in OUTCOMES if each.counts[name])
        click.echo(f"{quoted(each.video.title)}: {counts or 'no labels'}")
        if each.spans:
            click.echo(f"  {len(each.spans):,} segments in place of {each.segments_now:,}")
        if each.stranded:
            click.echo(f"  {each.stranded:,} of its present labels would match none of them")
    for name, is_guest, count in plan.raters:
        click.echo(f"{'Guest' if is_guest else 'Account'} {quoted(name)}: {count:,}")
    for change in plan.changes:
        click.echo(
            f"{change.line}: {quoted(change.rater)} changes from {change.before} to {change.row.word}."
        )
    for note in plan.notes:
        click.echo(note)
