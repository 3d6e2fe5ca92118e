"""Against a real server, with curl and with the manual's own examples."""

import re
import socket
import subprocess
from base64 import b64encode
from pathlib import Path

import av
import pytest
import requests

from library.models import Job, Upload, Video
from tests.served import served
from tests.server import wait_until
from tests.web.api.steps import Program
from tests.web.conftest import do_jobs
from tests.web.reels import steps

MANUAL = (Path(__file__).resolve().parents[3] / "docs" / "api.md").read_text()
CONTENT = bytes(range(256)) * 2000


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), served() as address:
        yield address


def examples(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE))


def test_the_manuals_examples_lead_from_a_file_to_a_reel(site, owner, other, tmp_path, monkeypatch):
    known = steps.film(other)
    (tmp_path / "match.mp4").write_bytes(known.source.path.read_bytes())
    monkeypatch.chdir(tmp_path)
    for name, value in {"URL": site, "TOKEN": Program(owner).token, "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)
    shell = subprocess.run(["bash", "-ec", examples("sh")], capture_output=True, text=True)
    assert (shell.returncode, '"status":"queued"' in shell.stdout) == (0, True), shell

    def work(seconds):
        """The worker runs while the example waits. The analysis is that of the same footage."""
        if waiting := Job.objects.filter(kind="inspect").first():
            known.analysis.video = waiting.video
            known.analysis.save()
            waiting.delete()
        do_jobs()

    exec(examples("python").replace("time.sleep", "work"), {"work": work})
    with av.open("reel.mp4") as reel:
        assert reel.duration > 4 * 10**6
    assert Program(owner).get("/rounds")["items"][0]["satisfied"] == 1


def test_a_whole_file_goes_in_chunks_and_meets_the_limits_before_it_is_read(site, owner, settings):
    program, settings.UPLOAD_CHUNK_BYTES = Program(owner), 2**15

    def put(query=""):
        return requests.put(f"{site}/api/v1/files/Day_1.mp4{query}", CONTENT, headers=program.headers)

    def begin(token, size):
        line = socket.create_connection(("127.0.0.1", int(site.rpartition(":")[2])), 60)
        head = f"Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {size}"
        line.sendall(f"PUT /api/v1/files/a.mp4 HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n".encode())
        return line

    made = put()
    video = Video.objects.get(pk=made.json()["video"])
    assert (made.status_code, video.title, video.source.path.read_bytes()) == (201, "Day 1", CONTENT)
    assert "already in the library" in put().json()["cause"]
    assert (put("?again=true").status_code, put("?collection=999").status_code) == (201, 403)
    for token, size, status in (("wrong", 10**9, b"401"), (program.token, 10**15, b"413")):
        with begin(token, size) as line:
            assert line.recv(12).endswith(status)
    with begin(program.token, 10**6) as line:
        assert line.recv(99).startswith(b"HTTP/1.1 100")
        line.sendall(CONTENT)
        wait_until(Upload.objects.filter(stored__gt=0).exists)
    wait_until(lambda: not Upload.objects.exists())
    assert Video.objects.count() == 2
    unsized = requests.put(f"{site}/api/v1/files/a.mp4", iter([b""]), headers=program.headers)
    assert unsized.json()["status"] == 411


def test_tus_resumes_by_token(owner):
    program = Program(owner)
    announced = {"Upload-Length": "10", "Upload-Metadata": f"filename {b64encode(b'Final.mp4').decode()}"}
    path = program.send("POST", "/uploads", headers=announced)["Location"]

    def send(offset, chunk):
        return program.send("PATCH", path, chunk, headers={"Upload-Offset": str(offset)}).status_code

    assert (send(0, b"01234"), send(0, b"01234"), program.send("HEAD", path)["Upload-Offset"]) == (
        204,
        409,
        "5",
    )
    assert (program.get(path)["video"], send(5, b"56789")) == (None, 204)
    assert program.get(f"/videos/{program.get(path)['video']}")["title"] == "Final"


def test_an_admin_imports_a_folder_of_the_server(admin, tmp_path):
    program = Program(admin)
    assert "cannot be read" in program.refused("POST", "/folders", path=tmp_path / "absent")[1]
    folder = program.post("/folders", path=tmp_path, watch=True)
    assert (program.all("/folders"), folder["mode"], Job.objects.get().kind) == ([folder], "watch", "scan")
