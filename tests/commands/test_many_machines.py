"""PostgreSQL, Redis, two web processes and two workers, all real."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from tests.admin import Admin, embedded
from tests.commands.libraries import files_of, rows_of, stock_library
from tests.server import COMMAND, WEB_ALONE, Server, wait_until


@pytest.fixture(scope="module")
def moved(postgres, tmp_path_factory):
    """A library that began in SQLite."""
    folder, url = tmp_path_factory.mktemp("moved"), postgres.new_database()
    old, new = Server(folder), Server(folder, database_url=url)
    page = stock_library(old)
    rows = rows_of(old)
    assert "move-database" in new.run("serve").stderr
    moving = new.run("move-database")
    assert moving.returncode == 0, moving.stderr
    assert rows_of(new) == rows
    assert "Set REELRANK_DATABASE_URL" in old.run("serve").stderr
    return folder, url, page


def test_postgresql_is_backed_up_and_restored_to_sqlite(moved, tmp_path):
    folder, url, _ = moved
    source, restored = Server(folder, database_url=url), Server(tmp_path)
    assert source.run("backup", tmp_path / "backups").returncode == 0
    assert restored.run("restore", tmp_path / "backups").returncode == 0
    assert (rows_of(restored), files_of(restored)) == (rows_of(source), files_of(source))


def test_a_wrong_address_is_named_without_its_password(postgres, tmp_path):
    url = postgres.url("absent").replace("reelrank@", "reelrank:hunter2@")
    refused = Server(tmp_path, database_url=url).run("serve")
    assert (refused.returncode, "does not exist" in refused.stderr) == (2, True)
    assert "hunter2" not in refused.stderr


@contextmanager
def worker(server):
    process = subprocess.Popen([COMMAND, "worker"], env=server.env, start_new_session=True)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for_mark(tab, row):
    while True:
        regions = json.loads(tab.recv(60)).get("regions", {})
        if "standing" in regions and embedded(regions["standing"], "standing")["marks"].get(str(row)):
            return


def test_marks_cross_processes_and_no_outage_loses_a_mark_or_a_job(moved, postgres, redis, short_sample):
    folder, url, page = moved
    settings = {"database_url": url, "redis_url": redis.url}

    def ask(sql):
        with psycopg.connect(url) as database:
            cursor = database.execute(sql)
            return cursor.description and cursor.fetchall()

    with ExitStack() as stack:
        first, second = (stack.enter_context(Server(folder, WEB_ALONE, **settings)) for _ in range(2))
        assert "Stop it first" in first.run("move-database").stderr
        ana = Admin(first, "ana")
        spans = [each["span"] for each in embedded(ana.get(page), "segments")]
        tab = stack.enter_context(ana.at(second).socket(page))
        tab.send("{}")
        wait_for_mark(tab, 1)
        ana.mark(page, spans[4])
        wait_for_mark(tab, 4)

        # One job is in Redis when it dies, and marks go on while it is away and once it is back.
        assert first.run("import", short_sample.path).returncode == 0
        redis.stop()
        ana.mark(page, spans[5])
        wait_for_mark(tab, 5)
        redis.start()
        ana.mark(page, spans[6])
        wait_for_mark(tab, 6)

        with worker(first):
            wait_until(lambda: ask("SELECT kind, state FROM library_job") == [("analyse", "running")])
        # As if it had been on another machine, and half a minute had passed.
        shutil.rmtree(first.data / "workers")
        ask("UPDATE library_job SET lease_until = now(), machine = 'elsewhere'")
        with worker(first):
            wait_until(lambda: ask("SELECT kind, attempts FROM library_job") == [("analyse", 2)])
            wait_until(lambda: ask("SELECT count(*) FROM library_analysis") == [(2,)])
            assert "Working" in ana.get("/status/")
        assert f"{len(short_sample.truth.rallies)} rallies" in ana.get("/library/")

        postgres.stop()
        postgres.start()
        ana.mark(page, spans[7])
        assert len(embedded(ana.at(second).get(page), "standing")["marks"]) == 6
