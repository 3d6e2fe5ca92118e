import http.client
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.admin import Admin
from tests.server import Server, all_ended, wait_until


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def jobs(server):
    with closing(sqlite3.connect(server.data / "reelrank.sqlite3", timeout=20)) as database:
        return database.execute(
            "select kind, state, attempts from library_job where kind != 'scan'"
        ).fetchall()


def test_the_socket_needs_the_login_and_the_origin_and_ends_at_sign_out(server):
    admin = Admin(server)
    for stranger in ({"signed_in": False}, {"origin": "http://127.0.0.1:1"}, {"path": "/people/"}):
        with pytest.raises(InvalidStatus, match="403"):
            admin.socket(**stranger)
    with admin.socket() as socket:
        assert "viewer" in json.loads(socket.recv(20))
        socket.send("{}")
        assert "Add your first match" in socket.recv(20)
        admin.post("/sign-out/")
        with pytest.raises(ConnectionClosed, match="4404"):
            socket.recv(20)


def test_it_listens_on_loopback_alone_and_refuses_a_second_server_and_a_huge_body(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    second = server.run("serve")
    assert (second.returncode, "already running" in second.stderr) == (2, True)

    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as connection:
        connection.request("GET", "/healthz")
        assert connection.getresponse().read() == b"ok\n"
        connection.request("POST", "/sign-in/", headers={"Content-Length": str(10**10)})
        assert connection.getresponse().status == 413


@pytest.mark.parametrize("setting", [("REELRANK_PORT", "abc"), ("REELRANK_URL", "video.example.org")])
def test_a_bad_setting_is_named_in_one_line(tmp_path, setting):
    server = Server(tmp_path)
    server.env.update([setting])
    refused = server.run("train")
    assert (refused.returncode, refused.stderr.count("\n"), setting[0] in refused.stderr) == (2, 1, True)


def test_make_run_imports_any_path_serves_and_stops(tmp_path, short_sample):
    root = Path(__file__).resolve().parents[2]
    if not (root / ".venv/installed").exists():
        pytest.skip("this checkout was not set up by make")
    video = shutil.copy(short_sample.path, tmp_path / "Ana's $final; set (1).mp4")
    with Server(tmp_path, ["make", "-C", root, "run", f"VIDEOS={video}"]) as server:
        assert "$final; set (1)" in Admin(server).get("/")
        processes = server.processes
    wait_until(lambda: all_ended(processes), 10)


def test_an_import_survives_ctrl_c_and_a_killed_decoder(server, short_sample, tmp_path):
    folder = tmp_path / "matches"
    folder.mkdir()
    original = shutil.copy(short_sample.path, folder / "final.mp4")
    (folder / "a note.txt").write_text("Bring the balls.")

    imported = server.run("import", folder)
    assert imported.returncode == 2
    assert re.fullmatch(r"Skipped .*a note\.txt: .*not a video.*\n", imported.stderr)
    assert "Already in the library" in server.run("import", original).stdout
    wait_until(lambda: jobs(server) == [("analyse", "running", 1)])

    assert server.interrupt() == 0
    assert jobs(server) == [("analyse", "queued", 0)]
    admin = Admin(server.start())

    def decoders():
        return [p for p in server.processes if any("libavcodec" in m.path for m in p.memory_maps())]

    wait_until(decoders)[0].kill()
    wait_until(lambda: jobs(server) == [("analyse", "running", 2)])
    wait_until(lambda: jobs(server) == [])
    library = admin.get("/")
    assert f"{len(short_sample.truth.rallies)} rallies" in library

    page = re.search(r'(?<=href=")/videos/[\w-]+/', library)[0]
    assert "Imports (admins only)" in admin.get(page)
    admin.get("/profile/")
    loaded = " ".join(each.path for each in psutil.Process(server.process.pid).memory_maps())
    assert not re.search("libtorch|/cv2/|libavcodec|llvmlite|/sklearn/", loaded)

    admin.post(f"{page}remove/")
    assert "Add your first match" in admin.get("/")
    assert original.read_bytes() == short_sample.path.read_bytes()


def test_removing_a_video_stops_its_analysis_and_leaves_nothing(server, short_sample):
    admin = Admin(server)
    server.run("import", short_sample.path)
    wait_until(lambda: jobs(server) == [("analyse", "running", 1)])
    workers = len(server.processes)
    admin.post(re.search(r'(?<=href=")/videos/[\w-]+/', admin.get("/"))[0] + "remove/")
    wait_until(lambda: len(server.processes) < workers or "withdrawn" in server.log)
    wait_until(lambda: not list(server.data.glob("videos/*")), 10)
    assert jobs(server) == []
