"""A real `reelrank serve`, on a data folder and a port of its own."""

import functools
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

COMMAND = str(Path(sys.executable).with_name("reelrank"))
WEB_ALONE = COMMAND, "serve", "--no-worker"


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def all_ended(processes):
    return not any(each.is_running() and each.status() != "zombie" for each in processes)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@functools.cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        Server(folder).run("models").check_returncode()
        return Path(folder, "data", "reelrank.sqlite3").read_bytes()


class Server:
    def __init__(self, folder, command=(COMMAND, "serve"), **settings):
        self._command, port = command, free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.data, self._log = Path(folder, "data"), Path(folder, f"server-{port}.log")
        self.env = {**os.environ, "REELRANK_DATA": str(self.data), "REELRANK_PORT": str(port)}
        self.env |= {f"REELRANK_{name.upper()}": str(value) for name, value in settings.items()}
        self.env.setdefault("REELRANK_SCENES", "off")  # it would download weights, and re-rank open pages

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        if self.process.poll() is None:
            self.interrupt()

    def migrated(self):
        """Spares a new library the seconds that its migrations take."""
        if not self.data.exists() and "REELRANK_DATABASE_URL" not in self.env:
            self.data.mkdir(0o700, parents=True)
            (self.data / "reelrank.sqlite3").write_bytes(_empty_database())
        return self

    def start(self):
        if self._command[0] == COMMAND:
            self.migrated()
        self._log.touch()
        starts = self.log.count("Ctrl-C")
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, env=self.env, stdout=log, stderr=log, start_new_session=True
            )
        wait_until(lambda: self.log.count("Ctrl-C") > starts or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    @property
    def log(self):
        return self._log.read_text()

    @property
    def setup_link(self):
        return wait_until(lambda: re.findall(r"http\S+/join/\S+", self.log.rpartition("Ctrl-C")[2]), 5)[0]

    @property
    def processes(self):
        web = psutil.Process(self.process.pid)
        return [web, *web.children(recursive=True)]

    def run(self, *arguments):
        return subprocess.run([COMMAND, *map(str, arguments)], env=self.env, capture_output=True, text=True)

    def interrupt(self):
        """Ctrl-C, as a terminal sends it: to every process of the group. Returns the exit status."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(30)
