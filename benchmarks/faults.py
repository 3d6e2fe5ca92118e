"""Kills a real server, its worker or a job's process, again and again, while people mark, score and upload.

Then checks that nothing acknowledged is lost, and that nothing is done twice or left half done.
"""

import json
import os
import random
import signal
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.faults_people import People
from benchmarks.report import Row, finish, options
from reelrank.sample import make_sample
from tests.commands.libraries import stock_library
from tests.muted import muted
from tests.server import Server, wait_until

_VICTIMS = ("all processes", "the web process", "the worker", "the worker", "a child", "a child", "a child")
_PATIENT_EVERY = 5
"""Most kills follow the last at once. These wait for an analysis, or none would get past its start."""

_COUNT_ANALYSES = """
CREATE TABLE stored (video TEXT);
CREATE TRIGGER count_them AFTER INSERT ON library_analysis BEGIN INSERT INTO stored VALUES (NEW.video_id); END
"""


class Library:
    """The server's database and files, as seen from outside."""

    def __init__(self, server: Server) -> None:
        self.data: Path = server.data
        with self._opened() as database:
            database.executescript(_COUNT_ANALYSES)

    def _opened(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.data / "reelrank.sqlite3", timeout=60))

    def rows(self, query: str) -> list[Any]:
        with self._opened() as database:
            return database.execute(query).fetchall()

    def column(self, query: str) -> list[Any]:
        return [value for (value,) in self.rows(query)]

    def unfinished(self) -> int:
        return len(self.rows("SELECT 1 FROM library_job WHERE kind != 'scan' AND state != 'failed'"))

    def analysed(self) -> list[str]:
        return self.column("SELECT video FROM stored")

    def under_way(self) -> tuple[str, float]:
        query = "SELECT stage, share FROM library_job WHERE state = 'running' AND kind != 'scan' ORDER BY id"
        return next(iter(self.rows(query)), ("no job", 0.0))

    def faulty_files(self) -> set[Path]:
        """Those that should not be there, and those that should and are not."""
        found = {path for path in self.data.glob("videos/**/*") if path.is_file() and path.suffix != ".lock"}
        wanted = {self.data / each for each in self.column("SELECT location FROM library_sourcefile")}
        folders = {folder.name.replace("-", ""): folder for folder in self.data.glob("videos/*/pictures/*")}
        for key, segments in self.rows("SELECT id, segments FROM library_analysis"):
            folder = folders.get(key, self.data / key)
            wanted |= {folder / f"{name}.jpg" for name in ("poster", *range(len(json.loads(segments))))}
            wanted |= {folder / "events.json", folder / "tracks.npy"}
            found.discard(folder / "groundwork.npz")  # which only a real analysis has
        return found ^ wanted | set(self.data.glob("**/*.draft"))


def _spawned(parent: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [each for each in parent.children() if "spawn_main" in " ".join(each.cmdline())]
    return []


def _candidates(server: Server, victim: str) -> list[psutil.Process]:
    found = [psutil.Process(server.process.pid)]
    for _ in range({"the worker": 1, "a child": 2}.get(victim, 0)):
        found = [child for each in found for child in _spawned(each)]
    return found


def _wait_for_a_moment(library: Library, number: int, rng: random.Random) -> None:
    if number % _PATIENT_EVERY:
        time.sleep(rng.uniform(0, 0.6))
        return
    before, share = len(library.analysed()), rng.random() if number // _PATIENT_EVERY % 2 else 2
    wait_until(lambda: len(library.analysed()) > before or library.under_way()[1] > share)


def _kill(server: Server, library: Library, victim: str, rng: random.Random) -> str:
    """Gives the stage that it cut short."""
    while True:
        process = rng.choice(wait_until(lambda: _candidates(server, victim)))
        stage, _ = library.under_way()
        with suppress(psutil.NoSuchProcess):
            os.killpg(process.pid, signal.SIGKILL) if victim == "all processes" else process.kill()
            break
    if process.pid == server.process.pid:
        server.process.wait()
        server.start()
    return stage


def _sweep(server: Server, library: Library) -> None:
    """Leftovers go once they are stale, so all files are dated back, and the server is started again."""
    server.interrupt()
    for path in library.data.glob("**/*"):
        os.utime(path, (time.time() - 3600,) * 2)
    server.start()
    with suppress(AssertionError):
        wait_until(lambda: not library.faulty_files(), 30)


def _verdict(server: Server, library: Library, people: People) -> list[Row]:
    def none(measure: str, count: int, of: str = "") -> Row:
        return Row(measure, f"{count}{of}", "0", not count)

    def lost(what: str, acknowledged: list[str], table: str) -> Row:
        missing = set(acknowledged) - set(library.column(f"SELECT client_id FROM {table}"))
        return Row(
            f"{what} lost", f"{len(missing)} of {len(acknowledged)}", "0", bool(acknowledged and not missing)
        )

    query = "SELECT name, video_id, location FROM library_sourcefile WHERE uploader_id IS NOT NULL"
    files, times = library.rows(query), Counter(library.analysed())
    stored = Counter((name, (library.data / location).read_bytes()) for name, _, location in files)
    sent, of = Counter(people.uploaded.items()), f" of {len(people.uploaded)}"
    integrity = library.column("PRAGMA integrity_check") + library.rows("PRAGMA foreign_key_check")
    return [
        lost("Acknowledged marks", people.marks, "feedback_entry"),
        lost("Acknowledged scores", people.labels, "ranking_label"),
        none("Acknowledged chunks lost", people.lost_chunks, f" of {people.chunks}"),
        none("Uploads missing, doubled or changed", ((sent - stored) + (stored - sent)).total(), of),
        none("Uploads not analysed exactly once", sum(times[video] != 1 for _, video, _ in files), of),
        none("Jobs that failed", len(library.rows("SELECT 1 FROM library_job WHERE state = 'failed'"))),
        none("Half results, drafts and missing files", len(library.faulty_files())),
        none("Tracebacks in the log", server.log.count("Traceback")),
        Row("The database's integrity check", str(integrity[-1]), "ok", integrity == ["ok"]),
    ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--kills", type=int, default=100)
    args = parser.parse_args()
    rng, began = random.Random(args.seed), time.monotonic()
    with TemporaryDirectory() as folder:
        make_sample(sample := Path(folder, "sample.mp4"), rallies=2)
        video = muted(sample, Path(folder, "match.mp4"))
        server = Server(folder, weights="none")
        page, library = stock_library(server), Library(server)
        victims, stages = Counter[str](), Counter[str]()
        with server, ThreadPoolExecutor() as threads:
            people = People(server, page, video.read_bytes(), is_busy=lambda: library.unfinished() > 1)
            working = [threads.submit(each) for each in (people.mark, people.score, people.upload)]
            try:
                for number in range(1, args.kills + 1):
                    _wait_for_a_moment(library, number, rng)
                    victims[victim := rng.choice(_VICTIMS)] += 1
                    stages[_kill(server, library, victim, rng)] += 1
            finally:
                people.stopping.set()
            for each in working:
                each.result()
            wait_until(lambda: not library.unfinished())
            _sweep(server, library)
            rows = _verdict(server, library, people)
        for title, counts in (("Killed", victims), ("During", stages)):
            print(f"{title}: {', '.join(f'{name} ({count})' for name, count in counts.most_common())}")
        if not all(row.met for row in rows):
            print(server.log, *library.faulty_files(), sep="\n")
    finish([Row("Kills", f"{args.kills} in {time.monotonic() - began:.0f} s"), *rows])


if __name__ == "__main__":
    main()
