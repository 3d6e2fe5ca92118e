"""`reelrank study`: a study's figures, worked out again from its frozen data."""

import json

import click

from feedback.accuracy import tables
from feedback.studies.forms import study_named
from feedback.studies.models import Study
from feedback.studies.running import repeat
from reelrank.errors import BadInput

_DIFFERENCES_SHOWN = 10


def study(name: str, *, as_json: bool) -> bool:
    """Returns whether the figures are the stored ones."""
    if not (found := study_named(name)):
        names = ", ".join(f"“{each}”" for each in Study.objects.order_by("created").only("name"))
        raise BadInput(f"No study is named “{name}”. This library has {names or 'none'}.")
    figures, differences = repeat(found)
    if as_json:
        about = {"study": found.name, "method": found.method, "caveat": found.caveat or None}
        click.echo(json.dumps({**about, **figures, "same": not differences, "differences": differences}))
        return not differences
    model = found.copied or "its model, trained again"
    click.echo(f"{found}: {model}; seed {found.seed}, M {found.m}, conf {found.conf}, thres {found.thres}")
    if found.caveat:
        click.echo(found.caveat)
    replays = (tables.of_replays(figures["replayed"], where) for where in ("unmarked", "marked"))
    for table in filter(
        None, [tables.of_models(figures["replayed"]), *replays, tables.of_real(figures["real"])]
    ):
        click.echo(f"\n{_as_text(table)}")
    click.echo(
        "\nThese DIFFER from the stored figures:" if differences else "\nThese are the stored figures."
    )
    for line in differences[:_DIFFERENCES_SHOWN]:
        click.echo(f"  {line}")
    if differences[_DIFFERENCES_SHOWN:]:
        click.echo(f"  and {len(differences) - _DIFFERENCES_SHOWN} more, which --json lists")
    return not differences


def _as_text(table: tables.Table) -> str:
    lines = [table.title]
    for label, cells in [("", table.columns), *table.rows]:
        padded = (cell.rjust(max(len(name), 6)) for cell, name in zip(cells, table.columns, strict=True))
        lines.append("  ".join([label.ljust(22), *padded]))
    return "\n".join(lines)
