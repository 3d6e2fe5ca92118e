"""The labelled clips, their split, and the matches that are joined from them."""

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.sound_data import table
from reelrank.records import Span

OTHER_SPORTS = ("action", "non_racquet")

NOT_BROADCAST = (
    "amateur_doubles_hall_phone",
    "amateur_first_person_phone",
    "amateur_outdoor_low_camera",
    "indoor_coaching_edit_low_camera",
    "practice_court_level_4s",
    "roland_garros_courtside_phone_portrait",
)
"""Those that the data set's manifest describes as filmed by amateurs or for coaching."""

HELD_OUT_COURTS = (
    "badminton/jakarta_singles_with_audio_10s.mp4",
    "badminton/singles_rally_00011_8s.mp4",
    "padel/pro_blue_court_rally_13s.mp4",
    "pickleball/ppa_doubles_rally_6s.mp4",
    "tennis_court/monte_carlo_clay_6s.mp4",
    "tennis_court/paris_indoor_rally_13s.mp4",
)
HELD_OUT_BETWEEN = (
    "squash/slow_motion_front_wall_view.mp4",
    "table_tennis/classic_test_sequence_zoom_and_cut.mp4",
    "tennis_court/empty_clay_court_aerial_no_rally.mp4",
    "tennis_cuts/indoor_coaching_edit_low_camera.mp4",
)

_IN_TUNING_MATCH = (
    "australian_open_four_rallies_replays_144p",
    "practice_forehand_closeup_no_rally",
    "slow_motion_closeups_no_live_rally",
    "us_open_75s_rally_celebration_end_card",
    "us_open_baseline_rally_13s",
    "us_open_long_rally_applause_replay_square",
)


@dataclass(frozen=True)
class Clip:
    path: Path
    rallies: list[Span]
    only_play: bool
    held_out: bool


def clips(data: Path) -> list[Clip]:
    """Every second file of each folder is held out, unless the joining tool uses it by default."""
    footage = data / "footage"
    labels = table(footage / "rallies.tsv")
    found = []
    for folder in sorted({row["file"].split("/")[0] for row in labels} | set(OTHER_SPORTS)):
        for index, path in enumerate(sorted((footage / folder).glob("*.mp4"))):
            rows = [row for row in labels if footage / row["file"] == path]
            rallies = [_span(row) for row in rows if row["kind"] == "rally"]
            held_out = index % 2 == 1 and path.stem not in _IN_TUNING_MATCH
            found.append(Clip(path, rallies, 0 < len(rallies) == len(rows), held_out))
    return found


def kind(clip: Clip) -> str:
    if clip.path.parent.name in OTHER_SPORTS:
        return "Other sports"
    if clip.path.parent.name == "fixed_camera":
        return "Fixed"
    return "Amateur" if clip.path.stem in NOT_BROADCAST else "Broadcast"


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True)


def join_match(data: Path, path: Path, arguments: Sequence[object]) -> list[Span]:
    """Writes a match with the data set's own tool, which needs ffmpeg, and returns its true rallies."""
    tool = data.resolve().parent / "tools" / "make_match.py"
    made = subprocess.run([sys.executable, tool, path, *map(str, arguments)], capture_output=True, text=True)
    if made.returncode:
        raise SystemExit(f"{tool} could not join a match:\n{made.stderr}")
    return [_span(row) for row in table(path.with_suffix(".tsv"))]


@dataclass(frozen=True)
class Tally:
    right: int = 0
    found: int = 0
    true: int = 0

    @classmethod
    def of(cls, found: Sequence[Span], true: Sequence[Span]) -> "Tally":
        return cls(sum(row is not None for row in matching_rows(found, true)), len(found), len(true))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.right + other.right, self.found + other.found, self.true + other.true)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.true, 1)

    def __str__(self) -> str:
        return f"{self.f1:.2f} ({self.right} of {self.true}, {self.found - self.right} false)"


def matching_rows(found: Sequence[Span], true: Sequence[Span]) -> list[int | None]:
    """The row that each true span was found as.

    Neither list overlaps itself, so at an overlap above a half no span can match twice.
    """
    return [next((row for row, one in enumerate(found) if overlap(one, other) > 0.5), None) for other in true]


def overlap(one: Span, other: Span) -> float:
    """Intersection over union."""
    shared_s = max(min(one.end_s, other.end_s) - max(one.start_s, other.start_s), 0.0)
    return shared_s / (one.length_s + other.length_s - shared_s)


def _span(row: dict[str, str]) -> Span:
    return Span(float(row["start_s"]), float(row["end_s"]))
