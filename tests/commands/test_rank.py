import json
import math
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from hlsite.cli import main
from reelrank.records import Break, Span
from tests.server import COMMAND
from tests.simulated import analysed_match


def test_json_has_the_documented_shape_and_needs_no_data_folder(short_sample, tmp_path):
    env = {**os.environ, "REELRANK_DATA": str(tmp_path / "data")}
    run = subprocess.run([COMMAND, "rank", short_sample.path, "--json"], env=env, capture_output=True)
    report = json.loads(run.stdout)
    segments = report["segments"]

    assert report["mode"] == "broadcast"
    assert len(segments) == len(short_sample.truth.rallies)
    assert [each["score"] for each in segments] == sorted((each["score"] for each in segments), reverse=True)
    for segment in segments:
        assert list(segment["features"]) == ["ammv", "dsr", "ace", "apes", "hd", "cd", "esd"]
        assert segment["features"]["hd"] == pytest.approx(segment["end_s"] - segment["start_s"], abs=0.01)
        assert segment["score"] == pytest.approx(sum(segment["subspaces"].values()) / 3, abs=0.001)
    assert b"%" in run.stderr
    assert not (tmp_path / "data").exists()


def test_the_table_has_a_line_per_rally(short_sample):
    lines = CliRunner().invoke(main, ["rank", str(short_sample.path)]).stdout.splitlines()
    assert lines[0].split()[:4] == ["#", "Start", "End", "Score"]
    assert [line.split()[0] for line in lines[1 : lines.index("")]] == ["1", "2", "3", "4"]


def test_extras_and_breaks_are_reported_and_what_is_missing_is_left_off(monkeypatch):
    match = analysed_match(0, 3)
    first, second, third = (replace(each, swing_rate=math.nan) for each in match.segments)
    analysis = replace(
        match,
        segments=(
            replace(second, strokes_s=(35, 40, 45), replays=(Span(50, 55),)),
            replace(third, strokes_s=()),
        ),
        features=match.features[1:],
        breaks=(Break(0, 30, "warm-up", (first,), match.features[:1]),),
    )
    monkeypatch.setattr("reelrank.analyse", lambda *_, **__: analysis)

    report = json.loads(CliRunner().invoke(main, ["rank", "match.mp4", "--json"]).stdout)
    extras = {each["start_s"]: each["extras"] for each in report["segments"]}
    assert extras[35] == {"strokes": 3, "swing_rate": None, "replays": 1}
    assert extras[65]["strokes"] is None
    assert report["breaks"] == [
        {"start_s": 0, "end_s": 30, "kind": "warm-up", "segments": [{"start_s": 5, "end_s": 15}]}
    ]
    lines = CliRunner().invoke(main, ["rank", "match.mp4"]).stdout.splitlines()
    assert lines[0].split()[-3:] == ["ESD", "Strokes", "Replays"]
    assert lines[-1] == "Left out: 0:00 to 0:30, warm-up, with 1 unranked"


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"Bring the balls.", "not a video")])
def test_an_unusable_file_gives_one_line_and_status_2(tmp_path, content, cause):
    (tmp_path / "match.mp4").write_bytes(content)
    run = subprocess.run([COMMAND, "rank", tmp_path / "match.mp4", "--json"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert cause in run.stderr


def test_importing_the_library_and_the_command_loads_nothing_heavy():
    code = "import sys, hlsite.cli, reelrank; reelrank.Taste(reelrank.Ranker()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"torch", "librosa", "cv2", "av", "sklearn", "django"} & set(loaded)


def test_the_manuals_python_example_runs(short_sample, tmp_path, monkeypatch, capsys):
    manual = Path(__file__).resolve().parents[2] / "docs" / "reference.md"
    shutil.copy(short_sample.path, tmp_path / "match.mp4")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual.read_text(), re.DOTALL)[1], {})
    assert len(capsys.readouterr().out.splitlines()) == len(short_sample.truth.rallies)
