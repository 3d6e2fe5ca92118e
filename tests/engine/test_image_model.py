import json
import os
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import reelrank
from reelrank.image_text import SIGLIP
from tests.engine.drawn import close_up, rally, write
from tests.server import COMMAND


@pytest.fixture
def doubtful(tmp_path):
    """No court, so that the model is asked what it shows."""
    write(tmp_path / "doubtful.mp4", [close_up(5)])
    return tmp_path / "doubtful.mp4"


@pytest.fixture
def hub(tmp_path):
    """Runs `reelrank rank` against a hub that has nothing, and lists what it was asked for."""
    asked = []

    class Empty(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(403)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Empty) as server:
        Thread(target=server.serve_forever, daemon=True).start()

        def rank(path, weights=""):
            env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
            env |= {
                "HF_HOME": str(tmp_path / "cache"),
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            }
            command = [COMMAND, "rank", path, "--json"]
            return subprocess.run(
                command, env=env | {"REELRANK_WEIGHTS": weights}, capture_output=True, text=True
            )

        yield rank, asked
        server.shutdown()


@pytest.fixture
def siglip(monkeypatch):
    monkeypatch.delenv("REELRANK_WEIGHTS")
    return SIGLIP.folder() or pytest.skip("the image model cannot be downloaded here")


def test_a_video_is_still_analysed_when_the_weights_cannot_be_had(hub, doubtful):
    rank, asked = hub
    run = rank(doubtful)
    assert asked
    assert json.loads(run.stdout)["mode"] == "general"
    assert "could not be downloaded" in run.stderr


def test_nothing_is_downloaded_for_a_plain_court_or_against_the_users_wish(hub, doubtful, tmp_path):
    rank, asked = hub
    write(tmp_path / "plain.mp4", [rally(6)])
    assert len(json.loads(rank(tmp_path / "plain.mp4").stdout)["segments"]) == 1
    assert rank(doubtful, "None").returncode == 0
    assert asked == []


def test_a_folder_without_the_weights_is_refused_by_name(hub, doubtful, tmp_path):
    rank, asked = hub
    run = rank(doubtful, str(tmp_path))
    assert (run.returncode, asked) == (2, [])
    assert "REELRANK_WEIGHTS" in run.stderr.splitlines()[-1]


def test_weights_come_from_a_folder(hub, siglip, doubtful, tmp_path):
    rank, asked = hub
    (tmp_path / "siglip-base-patch16-224").symlink_to(siglip)
    run = rank(doubtful, str(tmp_path))
    assert (json.loads(run.stdout)["mode"], asked) == ("general", [])
    assert "Recognising the sport" in run.stderr


@pytest.mark.parametrize(
    ("name", "mode", "rallies"),
    [
        ("non_racquet/croquet_lawn_closeup", "general", None),
        ("action/skateboard_park_low_follow", "general", None),
        ("table_tennis/slow_motion_closeups_no_live_rally", "broadcast", 0),
        ("squash/slow_motion_front_wall_view", "broadcast", 0),
        ("padel/amateur_outdoor_low_camera", "fixed", 1),
    ],
)
def test_the_model_tells_racquet_sports_from_others(data, siglip, name, mode, rallies):
    analysis = reelrank.analyse(data / "footage" / f"{name}.mp4")
    assert analysis.mode == mode
    assert analysis.segments if rallies is None else len(analysis.segments) == rallies
