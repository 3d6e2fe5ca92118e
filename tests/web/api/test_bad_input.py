import json
import uuid

from django.db import OperationalError

from feedback.models import Entry
from library import allowances
from library.models import Video
from tests.web.api.steps import Program

TEXTS = ['"a\\u0000b"', '"\\ud800"', f'"{"x" * 3000}"', "5", "{}"]
NUMBERS = ["NaN", "Infinity", "-Infinity", "1e999", "1e300", "9" * 30, "9" * 5000, "-1", '"1"', "true"]


def test_no_bad_value_is_stored_or_fails(admin, settings):
    settings.PUBLIC_URL = "https://video.example.org"
    program, video = Program(admin), admin.stock(rallies=3)
    path, reel, span = (
        f"/videos/{video.id}",
        f"/reels/{program.post('/reels')['id']}",
        {"start_s": 5, "end_s": 15},
    )
    asked = [
        ("POST", "/collections", {"name": "Club", "shared_with": ["admin"]}),
        (
            "PATCH",
            path,
            {"title": "A", "event": "B", "sport": "c", "players": ["D"], "played_on": "2026-01-01"},
        ),
        ("PATCH", path, {"collection": video.collection_id, "tags": ["E"]}),
        ("POST", "/marks", span | {"video": str(video.id), "satisfying": None}),
        ("POST", f"{path}/labels", span | {"score": 0.5}),
        ("POST", f"{path}/remarks", span | {"tags": ["lob"], "text": "Deep"}),
        ("POST", f"{path}/corrections", span | {"kind": "add", "spans_s": [[5, 15]]}),
        ("PATCH", "/profile/settings", {"m": 5, "conf": 0.5, "thres": 0.1, "method": "bayes"}),
        ("PUT", "/profile/weights", {"visual": 1, "audio": 1, "temporal": 1}),
        ("POST", "/profiles", {"name": "Coach"}),
        ("POST", "/reels", {"title": "Best", "length_s": 30}),
        ("PATCH", reel, {"title": "Best", "originals": "/films"}),
        ("POST", f"{reel}/links", {"title": "Look", "days": 7}),
        ("POST", "/folders", {"path": "/films"}),
    ]
    for method, address, body in asked:
        for name, good in body.items():
            within = "[{}]" if isinstance(good, list) else "{}"
            for bad in TEXTS if '"' in json.dumps(good) else NUMBERS[: -1 if good is None else None]:
                text = json.dumps(body | {name: "BAD"}).replace('"BAD"', within.format(bad))
                assert program.send(method, address, text).status_code in (400, 422), (address, text[:99])
    assert (Video.objects.get().title, Entry.objects.count()) == ("Final", 0)

    for query in (
        "q=%00",
        "player=a%00",
        "note=%00",
        "min_hd=nan",
        "max_hd=inf",
        "min_hd=1e999",
        "from=0",
        "limit=0",
    ):
        assert program.refused("GET", f"/rallies?{query}")[0] in (400, 422), query
    for query in (f"collection={'9' * 30}", f"offset={'9' * 30}", "video=x", "from=2026-02-30"):
        assert program.refused("GET", f"/videos?{query}")[0] == 400, query
    assert program.get("/videos?q=%ED%A0%80")["count"] == 0
    for address in (
        f"/collections/{'9' * 30}",
        f"{path}/moments/{'9' * 400}.webp",
        "/videos/%00",
        "/videos/",
    ):
        assert program.send("GET", address).status_code == 404
    assert program.refused("POST", f"/jobs/{'9' * 30}/retry")[0] == 404


def test_a_refusal_names_its_cause(owner):
    program = Program(owner)
    assert program.send("POST", "/marks", {"video": uuid.uuid4(), "start_s": -1, "end": 2}).json()[
        "fields"
    ] == {
        "start_s": "Input should be greater than or equal to 0.",
        "end_s": "Field required.",
        "satisfying": "Field required.",
        "end": "Extra inputs are not permitted.",
    }
    assert program.refused("GET", "/rallies?min_length=3") == (400, "min_length: There is no such parameter.")
    assert program.refused("GET", "/videos?tag=a&tag=b") == (400, "tag: Give it only once.")
    assert program.send("GET", "/videos?limit=201").json()["fields"].keys() == {"limit"}
    for body in ("{", "[" * 100_000, b"\xff"):
        assert "not valid JSON" in program.send("POST", "/collections", body).json()["cause"]
    assert program.refused("POST", "/collections")[0] == 400
    assert program.client.post("/api/v1/collections", " " * 3 * 10**6, "application/json").status_code == 413
    assert set(program.send("DELETE", "/collections")["Allow"].split(", ")) == {"GET", "HEAD", "POST"}
    waiting = program.post("/sample")["id"]
    assert program.refused("GET", f"/videos/{waiting}/ranking") == (409, "This video is not analysed yet.")


def test_a_failure_keeps_the_shape_and_tells_nothing_of_the_server(owner, monkeypatch):
    program = Program(owner)
    for error, status in ((FileNotFoundError("/srv/secret"), 500), (OperationalError("/srv/secret"), 503)):

        def fail(user, error=error):
            raise error

        monkeypatch.setattr(allowances, "use_of", fail)
        answer = program.client.get("/api/v1/me")
        assert (answer.status_code, answer.json()["status"], "secret" in answer.text) == (
            status,
            status,
            False,
        )
