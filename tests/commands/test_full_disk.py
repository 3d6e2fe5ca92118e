"""A real server on a real disk that fills: a small tmpfs, in a mount namespace of its own."""

import shutil
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import psutil
import pytest

from tests.admin import Admin, embedded
from tests.commands.libraries import stock_library
from tests.muted import muted
from tests.server import COMMAND, Server, wait_until


@pytest.fixture
def small_disk(tmp_path):
    """The words that run a command where `data` is that disk, and the path to the same from outside."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("this system has no mount namespaces")
    (data := tmp_path / "data").mkdir()
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=80m none "$0" && echo up && cat', data]
    with subprocess.Popen(mount, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        if not holder.stdout.readline() or subprocess.run([*enter, "true"]).returncode:
            pytest.skip("no tmpfs can be mounted here")
        yield enter, Path(f"/proc/{holder.pid}/root{data}")


def fill(path):
    with path.open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**20))


def test_a_full_disk_loses_nothing_and_the_work_goes_on_once_there_is_room(
    tmp_path, small_disk, short_sample
):
    enter, disk = small_disk
    server = Server(tmp_path, [*enter, COMMAND, "serve"])
    page = stock_library(server)
    assert server.run("import", muted(short_sample.path, tmp_path / "new.mp4")).returncode == 0
    shutil.copytree(server.data, disk, dirs_exist_ok=True)
    (disk / "margin").write_bytes(bytes(2**21))
    fill(disk / "filler")
    (disk / "margin").unlink()

    with server:
        ana = Admin(server, "ana")
        wait_until(lambda: "waits for room" in server.log)
        (worker,) = (each for each in psutil.Process(server.process.pid).children() if each.children())
        assert max(each.nice() for each in worker.children()) == min(worker.nice() + 5, 19)
    fill(disk / "filler")

    with server:
        for path in ("/", "/library/", page, "/status/"):
            assert "Final, Świątek" in ana.get(path) or "Nearly full" in ana.get(path)
        assert "Waiting for room" in ana.get("/library/")
        mark = {"client_id": uuid.uuid4(), "start_s": 125, "end_s": 135, "satisfying": "true"}
        with pytest.raises(HTTPError, match="507"):
            ana.post(f"{page}marks/", **mark)

        (disk / "filler").unlink()
        ana.post(f"{page}marks/", **mark)
        assert len(embedded(ana.get(page), "standing")["marks"]) == 3
        wait_until(lambda: "(analyse): took" in server.log)

        wait_until(lambda: (disk / "reserve").exists() and (disk / "reserve").stat().st_size == 2**23)
        fill(disk / "filler")
        wait_until(lambda: not (disk / "reserve").exists())
        Admin(server, "ana").mark(page, (155, 165))
    assert (server.log.count("(analyse): took"), server.log.count("Traceback")) == (1, 0)
