"""A wheel and a `git+file` install each work outside the checkout.

They borrow this environment's libraries, to be quick. With TEST_INSTALL_PYTHON=python3.13 they are
installed for that Python with all of their own, as a user's would be.
"""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.admin import Admin
from tests.server import Server

ROOT = Path(__file__).resolve().parents[2]
OTHER_PYTHON = os.environ.get("TEST_INSTALL_PYTHON")


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def install(source, folder):
    """Gives the command."""
    pip = sys.executable, "-m", "pip", "--quiet"
    run(OTHER_PYTHON or sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python, alone = folder / "venv/bin/python", ["--no-deps", "--no-build-isolation"]
    if source == "wheel":
        run(*pip, "wheel", *alone, "--wheel-dir", folder, ROOT)
        (wanted,) = folder.glob("*.whl")
    elif (ROOT / ".git").exists():
        wanted = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is no git checkout")
    if OTHER_PYTHON:
        run(*pip, "--python", python, "install", "--constraint", ROOT / "constraints.txt", wanted)
    else:
        # The .pth files there are not read, so the checkout stays out of sight.
        next(folder.glob("venv/lib/*/site-packages")).joinpath("lent.pth").write_text(
            sysconfig.get_path("purelib")
        )
        run(*pip, "--python", python, "install", *alone, "--ignore-installed", "--no-compile", wanted)
    assert run(python, "-c", "import hlsite; print(hlsite.__file__)").startswith(str(folder))
    return python.with_name("reelrank")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_ranks_and_serves(source, short_sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = install(source, tmp_path)
    ranking = json.loads(run(command, "rank", short_sample.path, "--json"))
    assert len(ranking["segments"]) == len(short_sample.truth.rallies)
    with Server(tmp_path, (command, "serve")) as server:
        ana = Admin(server)
        assert "Add your first match" in ana.get("/")
        assert "Reels" in ana.get("/reels/")
        for path in ("js/site.js", "vendor/plotly/LICENSE", "admin/css/base.css"):
            assert ana.get(f"/static/{path}")
    assert "Traceback" not in server.log
