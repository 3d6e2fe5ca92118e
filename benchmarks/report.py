"""What every benchmark shares: its options, its table and its verdict."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    target: str = ""
    met: bool = True


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, help="the folder of public data sets (DATA=)")
    parser.add_argument("--seed", type=int, default=0, help="SEED=")
    return parser


def data_folder(args: argparse.Namespace) -> Path:
    if args.data is None or not args.data.is_dir():
        raise SystemExit("This benchmark needs DATA=folder; docs/benchmarks.md gives its layout.")
    return Path(args.data)


def finish(rows: Sequence[Row]) -> None:
    """Print the table, and exit with status 1 if a target was missed."""
    cells = [("Measure", "Figure", "Target", "")]
    cells += [(r.measure, r.figure, r.target, "" if r.met else "MISSED") for r in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    if not all(row.met for row in rows):
        raise SystemExit(1)
