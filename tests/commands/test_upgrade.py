"""A data folder from before breaks, extra features and observations opens whole."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

VISIT = """
import json, uuid
from hlsite.commands.startup import open_library
open_library()
from django.test import Client
from accounts.models import User
from library.models import Video

ana = Client(HTTP_HOST="localhost")
ana.force_login(User.objects.get())
final, semi = Video.objects.order_by("title")
page = final.get_absolute_url()
paths = {"match": page, "semi": semi.get_absolute_url(), "scoring": page + "score/", "library": "/"}
paths |= {"profile": "/profile/", "training": "/training/"}
seen = {name: ana.get(path).text for name, path in paths.items()}
seen["observations"] = ana.get(f"{page}seen/{final.analysis.id}/").status_code
ana.post(page + "stretches/", {"client_id": uuid.uuid4(), "kind": "exclude", "start_s": 0, "end_s": 30})
print(json.dumps(seen | {"edited": ana.get(page).text}))
"""

# As the code that wrote the folder showed it.
STANDING = {
    "scores": [0.38, 0.59, 0.83, 0.62, 0.35, 0.26, 0.36, 0.32, 0.73, 0.33],
    "places": [5, 4, 1, 3, 7, 10, 6, 9, 2, 8],
    "marks": {"2": True, "5": False},
    "listed": [2, 8, 3, 1, 0, 6, 4, 9, 7, 5],
}


def test_an_earlier_library_keeps_its_ranking_marks_scores_and_model(tmp_path):
    with closing(sqlite3.connect(tmp_path / "reelrank.sqlite3")) as database:
        database.executescript(Path(__file__).with_name("library_0_1.sql").read_text())
    env = {**os.environ, "REELRANK_DATA": str(tmp_path)}
    seen = json.loads(subprocess.check_output([sys.executable, "-c", VISIT], env=env))

    assert json.dumps(STANDING) in seen["match"]
    for words in (
        "Trained model (9 scored rallies)",
        "Round 2",
        "An earlier version",
        "Broadcast (detected)",
    ):
        assert words in seen["match"]
    assert '"scores": [0.41, 0.45, 0.49]' in seen["semi"]
    assert ("1 replay" in seen["semi"], "Broadcast (detected)" in seen["semi"]) == (True, False)
    assert "9 of 10 scored" in seen["scoring"]
    assert "You scored 9 of 10" in seen["training"]
    assert "Learned from 1 round." in seen["profile"]
    assert "10 rallies" in seen["library"]
    assert seen["observations"] == 404
    assert "9 rallies in" in seen["edited"]
