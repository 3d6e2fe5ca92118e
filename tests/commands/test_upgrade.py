"""A data folder from before breaks, extra features, observations and named profiles opens whole."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path

import pytest

VISIT = """
import json, uuid
from hlsite.commands.startup import open_library
open_library()
from django.test import Client
from accounts.models import User
from library.models import Video
from ranking.live_model import live_model
from reelrank import Taste

ana, ben = Client(HTTP_HOST="localhost"), Client(HTTP_HOST="localhost")
for client, user in zip((ana, ben), User.objects.order_by("id")):
    client.force_login(user)
final, semi = Video.objects.order_by("title")
page = final.get_absolute_url()
paths = {"match": page, "semi": semi.get_absolute_url(), "scoring": page + "score/", "library": "/library/"}
paths |= {"profile": "/profile/", "training": "/training/", "sessions": "/sessions/"}
seen = {name: ana.get(path).text for name, path in paths.items()} | {"ben": ben.get(page).text}
seen["observations"] = ana.get(f"{page}seen/{final.analysis.id}/").status_code
seen["profiles"] = list(User.objects.order_by("id").values_list("username", "profiles__name"))

taste = Taste(live_model().ranker)
taste.update(final.analysis.measures, {2: True, 5: False}, played=[7])
seen["by the library"] = {"match": taste.score(final.analysis.measures).tolist()}
seen["by the library"]["semi"] = taste.score(semi.analysis.measures).tolist()
ana.post(page + "stretches/", {"client_id": uuid.uuid4(), "kind": "exclude", "start_s": 0, "end_s": 30})
print(json.dumps(seen | {"edited": ana.get(page).text}))
"""

# A second viewer's log: settings, a reset, a round, and a mark that is not submitted yet.
BENS_LOG = [
    ("settings", None, None, {"method": "subspace", "m": 4, "conf": 0.4}),
    ("mark", 5, 15, {"satisfying": True}),
    ("reset", None, None, {}),
    ("mark", 35, 45, {"satisfying": True}),
    ("mark", 95, 105, {"satisfying": True}),
    ("round", None, None, {"passing": [[35, 45], [155, 165], [95, 105]], "next_best": [[245, 255]]}),
    ("mark", 275, 285, {"satisfying": False}),
]

# As the code that wrote the folder showed it.
BENS_STANDING = {
    "scores": [0.28, 0.71, 0.43, 0.66, 0.33, 0.7, 0.35, 0.3, 0.63, 0.36],
    "places": [10, 1, 5, 3, 8, 2, 7, 9, 4, 6],
    "marks": {"1": True, "3": True, "9": False},
    "listed": [1, 5, 3, 8],
}


def write_library(folder):
    with closing(sqlite3.connect(folder / "reelrank.sqlite3")) as database, database:
        database.executescript(Path(__file__).with_name("library_0_1.sql").read_text())
        database.executescript("""
            CREATE TEMP TABLE ben AS SELECT * FROM accounts_user;
            UPDATE ben SET id = 2, username = 'ben';
            INSERT INTO accounts_user SELECT * FROM ben;
        """)
        (final,) = database.execute("SELECT DISTINCT video_id FROM feedback_entry").fetchone()
        for kind, start_s, end_s, value in BENS_LOG:
            video = final if kind in ("mark", "round") else None
            database.execute(
                "INSERT INTO feedback_entry VALUES (NULL, ?, '2027-01-02 13:00:00', ?, ?, ?, ?, 2, ?)",
                (uuid.uuid4().hex, kind, start_s, end_s, json.dumps(value), video),
            )


def standing(page):
    return json.loads(re.search('<script id="standing"[^>]*>(.*?)</script>', page)[1])


def test_an_earlier_library_keeps_its_ranking_marks_scores_and_model(tmp_path):
    write_library(tmp_path)
    with closing(sqlite3.connect(tmp_path / "reelrank.sqlite3")) as database:
        before = list(database.iterdump())
    env = {**os.environ, "REELRANK_DATA": str(tmp_path)}
    seen = json.loads(subprocess.check_output([sys.executable, "-c", VISIT], env=env))

    (kept,) = tmp_path.glob("upgrades/before-*.sqlite3")
    with closing(sqlite3.connect(kept)) as database:
        assert list(database.iterdump()) == before

    assert seen["profiles"] == [["ana", "My taste"], ["ben", "My taste"]]
    bens = standing(seen["ben"])
    bens["listed"] = [card["key"] for card in bens["cards"]]
    assert {name: bens[name] for name in BENS_STANDING} == BENS_STANDING
    assert "67% (2 of 3)" in seen["ben"]

    assert standing(seen["match"])["marks"] == {"2": True, "5": False}
    for name, scores in seen["by the library"].items():
        assert standing(seen[name])["scores"] == pytest.approx([each - 0.005 for each in scores], abs=0.005)
    for words in (
        "Trained model (9 scored rallies)",
        "Round 2",
        "re-ranks each round",
        "An earlier version",
        "Broadcast (detected)",
    ):
        assert words in seen["match"]
    assert ('"replays": 1' in seen["semi"], "Broadcast (detected)" in seen["semi"]) == (True, False)
    assert "9 of 10 scored" in seen["scoring"]
    assert "You scored 9 of 10" in seen["training"]
    assert "Learned from 2 marks and 1 round" in seen["profile"]
    assert "Round 1" in seen["sessions"]
    assert "10 rallies" in seen["library"]
    assert seen["observations"] == 404
    assert "9 rallies in" in seen["edited"]
