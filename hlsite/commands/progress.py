"""Progress on standard error."""

import sys

import click


class ProgressLine:
    """One line that rewrites itself on a terminal; a line per stage in a log."""

    def __init__(self) -> None:
        self._stage = ""

    def __call__(self, stage: str, share: float) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{f'{stage} {share:.0%}':<72}", nl=False, err=True)
        # Nothing is logged before there is progress, so that a refusal stays one line.
        elif stage != self._stage and share > 0:
            self._stage = stage
            click.echo(f"{stage} {share:.0%}", err=True)

    def clear(self) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{'':<72}\r", nl=False, err=True)
