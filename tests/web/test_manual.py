"""The manual's examples run, its links lead somewhere, and it names every setting and command."""

import functools
import re
import shlex
import shutil
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner
from django.http import QueryDict

import reelrank
from hlsite import cli
from reelrank.models.attention import training
from reelrank.models.attention.learner import Schedule
from tests.engine.drawn import close_up, rally, write
from tests.simulated import analysed_match
from tests.web.filmed import tiny_backbone
from tests.web.teaching import score_short_rallies_high
from tests.words_model import use_stand_in

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path: path.read_text() for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
WITH_OWN_TEST = ("api.md",)
# These take minutes or a second library, so their words are checked here and their work elsewhere.
ONLY_READ = ("scenes.md", "studies.md", "backups.md", "adding.md", "server.md", "first-match.md")


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)
    return [code for language, code in found if language in languages]


def commands(page):
    lines = "".join(blocks(page, "", "sh"))
    found = re.findall(r"^(?:[A-Z_]+=\S+ )*(?:\S+/bin/)?reelrank (.*)", lines, re.MULTILINE)
    return [shlex.split(re.sub(r"\[.*\]", "", line), comments=True) for line in found]


def pages_with(find):
    pages = [page for page in PAGES if find(page) and page.name not in WITH_OWN_TEST]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    path = tmp_path_factory.mktemp("manual") / "match.mp4"
    write(path, [each for seconds in (3, 5, 4, 3) for each in (close_up(2), rally(seconds))], size=(256, 144))
    return path


@pytest.fixture(scope="module")
def analysed(match):
    return reelrank.analyse(match)


@pytest.fixture
def footage(match, analysed, tmp_path, monkeypatch):
    """Each video that the manual names is one drawn match, which is analysed once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reelrank, "analyse", lambda *_, **__: analysed, raising=False)
    monkeypatch.setattr(cli, "_open_library", lambda: None)
    for name in set(
        re.findall(r"\b(?:match|run|day\d|highlights|[ab]|GH\d+)\.(?:mp4|MP4)", "".join(PAGES.values()))
    ):
        shutil.copy(match, name)


@pages_with(lambda page: blocks(page, "python"))
def test_the_python_runs(page, footage, analysed, owner, monkeypatch):
    use_stand_in(monkeypatch)
    monkeypatch.setattr("reelrank.scene.backbones.pretrained", lambda *_: tiny_backbone())
    monkeypatch.setattr(training, "SCHEDULE", Schedule(epochs=1, steps=2, videos=1, segments=4))
    rng = np.random.default_rng(0)
    given = {"reelrank": reelrank, "np": np, "QueryDict": QueryDict, "user": owner.user, "analysis": analysed}
    given["matches"] = [(analysed_match(seed, 20).features, rng.uniform(0.1, 1, (2, 20))) for seed in (0, 1)]
    given["label"] = lambda span: rng.random()
    if page.name == "scenes.md":
        Path("ski.safetensors").write_bytes(scene_model(given))
    for code in blocks(page, "python"):
        exec(compile(code, str(page), "exec"), given)


def scene_model(given):
    (code,) = blocks(ROOT / "docs/attention.md", "python")
    exec(code, trained := dict(given))
    return trained["model"].to_bytes()


@pages_with(commands)
def test_the_commands_run(page, footage, admin):
    if page.name in ("training.md", "label-files.md"):
        score_short_rallies_high(admin, admin.stock(title="Final"))
        Path("labels.csv").write_text("Video,Start,End,Rater,Score\nFinal,5,15,Ann,0.8\n")
    for words in commands(page):
        if page.name in ONLY_READ:
            read(cli.main, words)
            continue
        found = (sorted(map(str, Path().glob(word))) if "*" in word else [word] for word in words)
        result = CliRunner().invoke(cli.main, [word for each in found for word in each])
        assert result.exit_code == 0, (words, result.output)
        Path("reel.mp4").unlink(missing_ok=True)


def read(command, words):
    if isinstance(command, click.Group) and words:
        return read(command.commands[words[0]], words[1:])
    return command.make_context("reelrank", words)


@functools.cache
def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_listed():
    broken = []
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []
    assert [page.name for page in ROOT.glob("docs/*.md") if page.name not in PAGES[ROOT / "README.md"]] == []


def test_every_setting_and_command_is_in_the_reference():
    source = "".join(
        path.read_text() for part in ("hlsite", "reelrank") for path in (ROOT / part).rglob("*.py")
    )
    listed = re.findall(r"^\| `(REELRANK_\w+)`", PAGES[ROOT / "docs/settings.md"], re.MULTILINE)
    assert set(listed) == set(re.findall(r"REELRANK_[A-Z_]+", source))
    reference = PAGES[ROOT / "docs/reference.md"]
    assert [name for name in cli.main.commands if f"`reelrank {name}" not in reference] == []
