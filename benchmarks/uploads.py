"""Getting videos in: the server's memory over a large upload, and the cost of large folders."""

import hashlib
import http.client
import os
import random
import resource
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import psutil

from benchmarks.report import Row, finish, options
from tests.admin import Admin
from tests.engine.media.clips import write_clip
from tests.server import WEB_ALONE, Server

CHUNK_BYTES = 8 * 2**20
VIDEOS, PHOTOGRAPHS = 1000, 49_000
MOST_GROWTH_MB = 50


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--gb", type=float, default=4, help="the size of the upload")
    parser.add_argument("--only", choices=["upload", "folders"])
    args, rows = parser.parse_args(), []
    if args.only != "folders":
        with TemporaryDirectory() as folder:
            rows += upload(Path(folder), int(args.gb * 1e9) // CHUNK_BYTES, args.seed)
    if args.only != "upload":
        with TemporaryDirectory() as folder:
            rows += folders(Path(folder))
    finish(rows)


def upload(folder: Path, chunks: int, seed: int) -> list[Row]:
    """The server is killed half way, with a chunk on the wire."""
    filler, size = random.Random(seed).randbytes(CHUNK_BYTES - 8), chunks * CHUNK_BYTES
    with Server(folder, WEB_ALONE) as server:
        admin = Admin(server)

        def ask(
            method: str, path: str, headers: dict[str, object], body: bytes = b""
        ) -> http.client.HTTPConnection:
            cookies = "; ".join(f"{name}={value}" for name, value in admin.cookies.items())
            headers |= {"Cookie": cookies, "X-CSRFToken": admin.cookies["reelrank_csrf"]}
            connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
            connection.request(method, path, body, {name: str(value) for name, value in headers.items()})
            return connection

        def answer(connection: http.client.HTTPConnection, header: str) -> str:
            with closing(connection):
                return connection.getresponse().headers[header]

        def send(number: int) -> http.client.HTTPConnection:
            return ask("PATCH", url, {"Upload-Offset": number * CHUNK_BYTES}, number.to_bytes(8) + filler)

        def memory_mb(numbers: range) -> Iterator[float]:
            process = psutil.Process(server.process.pid)
            for number in numbers:
                assert int(answer(send(number), "Upload-Offset")) == (number + 1) * CHUNK_BYTES
                yield process.memory_info().rss / 1e6

        name = f"filename {b64encode(b'match.mp4').decode()}"
        url = answer(ask("POST", "/uploads/", {"Upload-Length": size, "Upload-Metadata": name}), "Location")
        idle_mb, half = psutil.Process(server.process.pid).memory_info().rss / 1e6, chunks // 2
        used_mb = list(memory_mb(range(half)))
        cpu_s = sum(psutil.Process(server.process.pid).cpu_times()[:2])
        with closing(send(half)):
            server.process.kill()
            server.process.wait()
        server.start()
        resumed = int(answer(ask("HEAD", url, {}), "Upload-Offset"))
        used_mb += memory_mb(range(resumed // CHUNK_BYTES, chunks))

    [stored] = server.data.glob("videos/*/upload")
    expected = hashlib.sha1()
    for number in range(chunks):
        expected.update(number.to_bytes(8) + filler)
    with stored.open("rb") as file:
        whole = hashlib.file_digest(file, "sha1").digest() == expected.digest()
    lost, early_mb = max(half * CHUNK_BYTES - resumed, 0), max(used_mb[: chunks // 10])
    return [
        Row(f"Server memory before an upload of {size / 1e9:.1f} GB", f"{idle_mb:.0f} MB"),
        Row("At most, in its first tenth", f"{early_mb:.0f} MB"),
        Row(
            "At most, in all",
            f"{max(used_mb):.0f} MB",
            f"at most {MOST_GROWTH_MB} MB more",
            max(used_mb) - early_mb <= MOST_GROWTH_MB,
        ),
        Row("Server processor time, with its start", f"{cpu_s / (half * CHUNK_BYTES / 1e9):.1f} s per GB"),
        Row("Acknowledged bytes lost to kill -9", str(lost), "0", not lost),
        Row("The stored file is the one sent", str(whole), "True", whole),
    ]


def folders(folder: Path) -> list[Row]:
    clip = write_clip(folder / "clip.mp4", span_s=(0, 2)).read_bytes()
    nas = folder / "nas"
    for number in range(VIDEOS):
        (day := nas / f"day {number // 10}").mkdir(parents=True, exist_ok=True)
        (day / f"match {number}.mp4").write_bytes(clip + b"\0\0\0\x0cfree" + number.to_bytes(4))

    (folder / "command").mkdir()
    command = Server(folder / "command")
    command.run("import", folder / "clip.mp4")  # which makes the database
    rows = [
        Row(f"reelrank import, {VIDEOS} short videos", _cost(command, "import", nas)),
        Row("The same again", _cost(command, "import", nas)),
    ]

    for number in range(PHOTOGRAPHS):
        (nas / f"day {number % 100}" / f"IMG_{number}.jpg").touch()
    (folder / "watch").mkdir()
    return rows + _scans(Server(folder / "watch"), nas)


def _cost(server: Server, *arguments: object) -> str:
    before, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    done = server.run(*arguments)
    assert done.returncode == 0, done.stderr
    cpu_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return f"{cpu_s:.1f} s of processor time, {time.monotonic() - began:.1f} s in all"


def _scans(server: Server, nas: Path) -> list[Row]:
    """In this process, on a new library."""
    (empty := nas / "empty").mkdir()
    server.run("import", empty)  # which makes the database
    os.environ.update(server.env, DJANGO_SETTINGS_MODULE="hlsite.settings")
    django.setup()
    from library.folders.keeping import register
    from library.folders.scanning import Scan
    from library.intake import collection_named
    from library.models.folders import Folder

    watched, rows = register(nas.resolve(), collection_named(None), Folder.Mode.WATCH), []
    for name in (f"First scan of {VIDEOS} videos among {PHOTOGRAPHS} photographs", "Each later scan"):
        cpu_s, began = time.process_time(), time.monotonic()
        scan = Scan(watched, lambda *_: None)
        assert not scan.run()
        figure = (
            f"{time.process_time() - cpu_s:.2f} s of processor time, {time.monotonic() - began:.1f} s in all"
        )
        rows.append(Row(name, figure, f"{VIDEOS} videos", scan.counts["present"] == VIDEOS))
    return rows


if __name__ == "__main__":
    main()
