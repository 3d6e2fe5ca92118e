import re
import shutil
import sqlite3
import threading
from contextlib import closing
from itertools import count

import pytest
from filelock import FileLock

from tests.admin import Admin, embedded
from tests.commands.libraries import files_of, rows_of, stock_library
from tests.server import WEB_ALONE, Server, wait_until


def refusal(result):
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    return result.stderr


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """A library and a folder with two backups of it. The second was made while Ana was marking."""
    folder = tmp_path_factory.mktemp("backed-up")
    server, home = Server(folder, WEB_ALONE), folder / "backups"
    page = stock_library(server)
    assert server.run("backup", home).returncode == 0
    first = rows_of(server), files_of(server)

    with server:
        ana, done, marked = Admin(server, "ana"), threading.Event(), []

        def keep_marking():
            for number in count():
                ana.mark(page, (5 + 30 * (number % 8), 15 + 30 * (number % 8)))
                marked.append(number)
                if done.wait(0.05):
                    return

        marking = threading.Thread(target=keep_marking)
        marking.start()
        wait_until(lambda: len(marked) >= 8)
        written = server.run("backup", home)
        done.set()
        marking.join()
    assert written.returncode == 0, written.stderr
    return server, home, page, first


def test_a_restore_brings_back_every_row_and_file(backed_up, tmp_path):
    _, home, _, (rows, files) = backed_up
    restored = Server(tmp_path)
    assert restored.run("restore", min(home.glob("reelrank-*"))).returncode == 0
    assert (rows_of(restored), files_of(restored)) == (rows, files)
    assert "a library here already" in refusal(restored.run("restore", home))


def test_a_backup_made_while_serving_opens_and_shares_its_unchanged_files(backed_up, tmp_path):
    _, home, page, _ = backed_up
    older, newer = home.glob("reelrank-*/videos/*/upload")
    assert older.samefile(newer)
    restored = Server(tmp_path, WEB_ALONE)
    assert restored.run("restore", home).returncode == 0
    with restored:
        assert len(embedded(Admin(restored, "ana").get(page), "standing")["marks"]) == 8


def test_a_damaged_backup_is_refused_before_anything_is_written(backed_up, tmp_path):
    _, home, _, _ = backed_up
    backup, target = shutil.copytree(max(home.glob("reelrank-*")), tmp_path / "copy"), Server(tmp_path)
    next(backup.glob("videos/*/upload")).write_bytes(b"cut")
    assert "upload has changed" in refusal(target.run("restore", backup))
    assert not (target.data / "videos").exists()


def test_a_library_from_a_later_version_is_left_alone(backed_up, tmp_path):
    later = Server(tmp_path)
    shutil.copytree(backed_up[0].data, later.data)
    with closing(sqlite3.connect(later.data / "reelrank.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'library', '0999_later', '2030-01-01')")
    assert "later version" in refusal(later.run("serve"))


def test_a_backup_follows_a_linked_folder_and_refuses_a_damaged_database(backed_up, tmp_path):
    library, home = Server(tmp_path), tmp_path / "backups"
    shutil.copytree(backed_up[0].data, library.data)
    (folder,) = library.data.glob("videos/*")
    folder.symlink_to(folder.rename(tmp_path / "another-disk"))
    assert library.run("backup", home).returncode == 0
    assert len(list(home.glob("*/videos/*/upload"))) == 1

    with closing(sqlite3.connect(path := library.data / "reelrank.sqlite3")) as database:
        query = "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        (start,) = database.execute(query, ["feedback_entry"]).fetchone()
    with path.open("rb+") as file:
        file.seek(start)
        file.write(b"\xff" * 100)
    assert re.search("damaged|malformed", refusal(library.run("backup", home)))
    assert len(list(home.glob("reelrank-*"))) == 1


def test_an_upgrade_waits_for_the_old_server_and_one_that_keeps_failing_saves_one_copy(backed_up, tmp_path):
    library = Server(tmp_path)
    shutil.copytree(backed_up[0].data, library.data)
    with closing(sqlite3.connect(library.data / "reelrank.sqlite3")) as database, database:
        database.execute("DELETE FROM django_migrations WHERE app = 'reels'")  # whose tables are in the way
    with FileLock(library.data / "server.lock"):
        assert "needs an upgrade" in refusal(library.run("worker"))
    first, second = (library.run("worker").stderr for _ in range(2))
    assert first == second
    assert len(list(library.data.glob("upgrades/*"))) == 1
