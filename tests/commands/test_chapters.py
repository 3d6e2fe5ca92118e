"""The commands take a camera's chapter files as one video, and say what could not be read."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from hlsite.cli import main
from tests.commands.test_reel import ANALYSIS
from tests.engine.media.clips import chapters


@pytest.fixture
def card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return chapters(Path("GH010001.MP4"), muxing={"movflags": "+faststart"})


def run(line):
    return CliRunner().invoke(main, line.split())


def test_rank_joins_chapters_in_order_and_says_where_the_last_stopped(card):
    card[2].write_bytes(card[2].read_bytes()[:-6000])
    ranked = run("rank GH030001.MP4 GH010001.MP4 GH020001.MP4 --json --mode general")
    report = json.loads(ranked.stdout)
    [damage] = report["damage"]
    assert 4 < damage["start_s"] == report["duration_s"] < damage["end_s"] == pytest.approx(6, abs=0.1)
    assert damage["note"].startswith("The file is cut off")
    assert damage["note"] in ranked.stderr


def test_rank_says_that_a_chapter_is_missing_and_names_a_bad_one(card):
    assert "missing at 0:02" in run("rank GH010001.MP4 GH030001.MP4 --mode general").stdout
    card[1].write_bytes(b"")
    refused = run("rank GH010001.MP4 GH020001.MP4")
    assert refused.exit_code == 2
    assert refused.stderr.endswith("GH020001.MP4: The file is empty.\n")
    assert "GH010001" not in refused.stderr


def test_reel_takes_chapters_as_one_video_unless_one_is_missing(card, monkeypatch):
    analysed = []

    def analyse(source, **_):
        analysed.append([path.name for path in source.paths])
        return replace(ANALYSIS, damage=source.damage)

    monkeypatch.setattr("reelrank.analyse", analyse)
    assert run("reel GH020001.MP4 GH030001.MP4 GH010001.MP4 --all -o all.json").exit_code == 0
    assert analysed == [[path.name for path in card]]
    assert {Path(row["file"]).name for row in json.loads(Path("all.json").read_text())["clips"]} == set(
        *analysed
    )

    parted = run("reel GH010001.MP4 GH030001.MP4 --all -o some.json")
    assert analysed[1:] == [["GH010001.MP4"], ["GH030001.MP4"]]
    assert "Chapter 2 is missing before GH030001.MP4" in parted.stderr
