import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest
from click.testing import CliRunner

import reelrank
from hlsite.cli import main
from reelrank import Analysis, Segment, Span
from tests.engine.media.clips import shown_s, write_clip
from tests.server import COMMAND
from tests.simulated import TYPICAL

SPANS_S = [(0.2, 1.2), (2, 3), (4, 5.6)]
RALLIES = tuple(Segment(*span_s, playback=Span(*span_s)) for span_s in SPANS_S)
ANALYSIS = Analysis(6, "broadcast", RALLIES, TYPICAL * np.array([[3], [0.5], [1.5]]))


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("film") / "film.mp4").read_bytes()


@pytest.fixture
def analysed(film, tmp_path, monkeypatch):
    """The paths that were analysed, in a folder with a film whose first rally is best and second worst."""
    monkeypatch.chdir(tmp_path)
    Path("a.mp4").write_bytes(film)
    calls = []
    monkeypatch.setattr("reelrank.analyse", lambda path, **_: calls.append(path) or ANALYSIS)
    return calls


def reel(line):
    return CliRunner().invoke(main, ["reel", *line.split()])


def pictures_s(path):
    with av.open(str(path)) as file:
        return [shown_s(frame.to_ndarray(format="gray")) for frame in file.decode(video=0)]


def frames_s(*rows):
    return pytest.approx([k / 25 for row in rows for k in range(*(round(25 * s) for s in SPANS_S[row]))])


def folder():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_a_match_becomes_a_reel_with_no_data_folder(short_sample, tmp_path):
    env = {**os.environ, "REELRANK_DATA": str(tmp_path / "data")}
    line = [COMMAND, "reel", short_sample.path, "--length", "1s", "-o", "out.mp4", "-o", "out.json"]
    run = subprocess.run(line, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.startswith("Wrote 1 clip,")
    assert "Rendering" in run.stderr
    assert "Each clip is longer than 0:01" in run.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.json", "out.mp4"]
    [clip] = json.loads((tmp_path / "out.json").read_text())["clips"]
    assert any(clip["start_s"] < each.span.start_s < clip["end_s"] for each in short_sample.truth.rallies)
    with av.open(str(tmp_path / "out.mp4")) as file:
        assert file.duration / 1e6 == pytest.approx(clip["reel_end_s"], abs=0.05)


def test_a_countdown_its_chapters_and_its_clips_come_from_one_analysis(analysed):
    run = reel("a.mp4 --length 2.6s --order countdown -o out.MP4 -o out.vtt --clips parts")
    assert (run.exit_code, len(analysed)) == (0, 1)
    assert pictures_s("out.MP4") == frames_s(2, 0)
    assert "00:00:01.600 --> 00:00:02.600\nRally 1" in Path("out.vtt").read_text()
    assert sorted(path.name for path in Path("parts").iterdir()) == ["01-rally-3.mp4", "02-rally-1.mp4"]
    assert pictures_s("parts/01-rally-3.mp4") == frames_s(2)


def test_all_is_the_match_without_dead_time_and_may_replace_an_earlier_reel(analysed):
    Path("out.mp4").write_text("earlier")
    assert reel("a.mp4 --all -o out.mp4 --overwrite").exit_code == 0
    assert pictures_s("out.mp4") == frames_s(0, 1, 2)


def test_rendering_options_reach_the_file(analysed):
    assert reel("a.mp4 --length 1 -o out.mp4 --shape 1:1 --fade 0.2 --title Final --max-mb 5").exit_code == 0
    with av.open("out.mp4") as file:
        first = next(file.decode(video=0))
    assert first.width == first.height


def test_the_python_call_chooses_across_videos_and_says_what_is_short(analysed, film):
    Path("b.mp4").write_bytes(film)
    made = reelrank.make_reel(["a.mp4", "b.mp4"], "out.edl", length=2)
    assert (made.titles, made.notes) == (["a: Rally 1", "b: Rally 1"], ())
    assert "TAPE002" in Path("out.edl").read_text()
    assert reelrank.make_reel("a.mp4", length="1m").notes == (
        "No set of whole clips fills 1:00, so the reel lasts 0:04.",
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-o out.mp4", "--length"),
        ("--all --length 3m -o out.mp4", "either"),
        ("--length soon -o out.mp4", "not a length"),
        ("--all", "-o reel.mp4"),
        ("--all -o out.avi", ".edl"),
        ("--all -o old.csv", "--overwrite"),
        ("--all -o a.mp4 --overwrite", "made from"),
        ("--all -o link.mp4 --overwrite", "made from"),
        ("--all -o old.csv --model old.csv --overwrite", "is the model"),
        ("--all -o out.mp4 -o ./out.mp4", "same name"),
        ("--all -o out.mp4 -o nowhere/out.csv", "Cannot write"),
        (f"--all -o {'n' * 300}.mp4", "too long"),
        ("--all --clips .", "empty folder"),
        ("--all --clips out.mp4 -o out.mp4", "both a file and the folder"),
        ("--all -o out.mp4 --title Τελικός", "--font"),
        ("--all -o out.mp4 --fade 9", "fade"),
        ("--all -o out.mp4 --logo old.csv", "logo"),
        ("--all -o out.mp4 --music old.csv", "music"),
        ("--all -o out.mp4 --model old.csv", "model"),
        ("--all -o out.edl --mute", "need an .mp4"),
        ("--all -o out.mp4 --uncut", "chapter list"),
        ("slow.mp4 --all -o out.txt --uncut", "one video"),
        ("slow.mp4 --all -o out.edl", "15 frames a second"),
        ("link.mp4 --all -o out.mp4", "twice"),
        ("old.csv --all -o out.mp4", "old.csv: This is not a video"),
    ],
)
def test_a_bad_request_is_refused_in_one_line_before_any_analysis(analysed, line, cause):
    Path("old.csv").write_text("keep me")
    Path("link.mp4").symlink_to("a.mp4")
    if "slow" in line:
        write_clip("slow.mp4", rate=15, span_s=(0, 1))
    before = folder()
    run = reel(f"a.mp4 {line}")
    assert (run.exit_code, run.stdout, run.stderr.count("\n"), analysed) == (2, "", 1, [])
    assert cause in run.stderr
    assert folder() == before


def test_a_video_without_rallies_gives_no_file(analysed, monkeypatch):
    empty = replace(ANALYSIS, segments=(), features=ANALYSIS.features[:0])
    monkeypatch.setattr("reelrank.analyse", lambda *_, **__: empty)
    run = reel("a.mp4 --all -o out.mp4")
    assert (run.exit_code, list(folder())) == (2, [Path("a.mp4")])
    assert "--mode general" in run.stderr


def test_progress_rises_and_a_cancelled_reel_leaves_nothing(analysed):
    shares = []

    def progress(stage, share):
        shares.append(share)
        if share > 0.9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reelrank.make_reel("a.mp4", ["o.csv", "o.mp4"], length=None, clips="c", progress=progress)
    assert list(folder()) == [Path("a.mp4")]
    assert shares == sorted(shares)


def test_a_file_that_appears_meanwhile_is_kept(analysed):
    def progress(stage, share):
        Path("o.mp4").write_text("new")

    with pytest.raises(reelrank.BadInput, match="exists"):
        reelrank.make_reel("a.mp4", ["o.csv", "o.mp4"], length=1, clips="parts", progress=progress)
    assert Path("o.mp4").read_text() == "new"
    assert sorted(map(str, folder())) == ["a.mp4", "o.mp4"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_command_leaves_no_hidden_drafts(analysed, number):
    code = (
        "import signal, reelrank, hlsite.cli; "
        f"signal.signal({number:d}, signal.SIG_DFL); "
        f"reelrank.analyse = lambda *_, **__: signal.raise_signal({number:d}); hlsite.cli.main()"
    )
    line = [sys.executable, "-c", code, "reel", "a.mp4", "--all", "-o", "out.mp4", "--clips", "parts"]
    assert "Aborted" in subprocess.run(line, capture_output=True, text=True).stderr
    assert list(folder()) == [Path("a.mp4")]


def test_a_list_may_go_into_the_new_folder_of_clips_but_not_over_a_clip(analysed):
    assert "same name" in reel("a.mp4 --length 1 --clips parts -o parts/01-rally-1.mp4").stderr
    assert reel("a.mp4 --length 1 --clips parts -o parts/list.csv").exit_code == 0
    assert sorted(path.name for path in Path("parts").iterdir()) == ["01-rally-1.mp4", "list.csv"]


def test_a_folder_with_only_hidden_files_counts_as_empty(analysed):
    Path("parts").mkdir()
    Path("parts/.DS_Store").touch()
    assert reel("a.mp4 --length 1 --clips parts").exit_code == 0
    assert sorted(path.name for path in Path("parts").iterdir()) == [".DS_Store", "01-rally-1.mp4"]


def test_the_manuals_python_examples_run(analysed):
    Path("a.mp4").rename("match.mp4")
    manual = Path(__file__).resolve().parents[2] / "docs" / "reels.md"
    exec("".join(re.findall(r"```python\n(.*?)```", manual.read_text(), re.DOTALL)), {})
    with av.open("reel.mp4") as file:
        assert len(list(file.decode(video=0))) == 90
    assert Path("reel.edl").read_text().count("TAPE001") == 3
