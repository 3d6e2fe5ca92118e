import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from hlsite.cli import main
from tests.server import COMMAND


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
    assert [line.split()[0] for line in lines[1:-2]] == ["1", "2", "3", "4"]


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
