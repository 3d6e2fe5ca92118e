"""A PostgreSQL and a Redis of the tests' own, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.server import free_port, wait_until


def program(name):
    """None if it is not installed. Debian keeps some off the PATH."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders))


class _Service:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(list(map(str, command)), cwd=self.folder, **quiet, **options)
        wait_until(self._answers, 60)


class Postgres(_Service):
    def __init__(self, *, durable=False):
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="reelrank-postgres-")
        self._options = ["-p", self.port, "-h", "127.0.0.1", "-k", "", *([] if durable else ["-F"])]
        self._as = {"user": "postgres"} if os.geteuid() == 0 else {}  # it refuses to run as root
        if self._as:
            shutil.chown(self.folder, **self._as)
        making = [program("initdb"), "-D.", "-Ureelrank", "-Atrust", "-EUTF8", "--no-sync", "--no-locale"]
        subprocess.run(making, cwd=self.folder, check=True, capture_output=True, **self._as)

    def url(self, name):
        return f"postgresql://reelrank@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        with psycopg.connect(self.url("postgres"), autocommit=True) as server:
            server.execute(f"CREATE DATABASE {(name := f'library_{uuid.uuid4().hex}')}")
        return self.url(name)

    def start(self):
        self._run([program("postgres"), "-D.", *self._options], **self._as)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True


class Redis(_Service):
    """It keeps nothing over a restart."""

    def __init__(self):
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="reelrank-redis-")
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        self._run([program("redis-server"), "--port", self.port, "--bind", "127.0.0.1", "--save", ""])

    def stop(self):
        self.process.kill()
        self.process.wait(60)

    def _answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()
