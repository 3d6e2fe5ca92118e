"""Collections, videos, segments and media."""

import uuid

from django.db import connection
from django.test.utils import CaptureQueriesContext

from library.jobs import queue
from library.models import Edit, Job, SourceFile, Video
from tests.stocked import CONTENT
from tests.web.api.steps import Program, named, span_of


def titles(program, query):
    return [each["title"] for each in program.all(f"/videos?{query}")]


def test_a_collection_is_shared_by_name_and_a_change_keeps_the_rest(owner, other):
    program, video = Program(owner), owner.stock(rallies=3)
    club = program.post("/collections", name="Club", audience="shared", shared_with=["other"], teaches=True)
    program.do("PATCH", f"/videos/{video.id}", collection=club["id"])
    path = f"/collections/{club['id']}"
    assert program.do("PATCH", path, name="The club") == club | {"name": "The club", "size": 1}
    assert other.get(video.get_absolute_url()).status_code == 200
    assert "nobody" in program.refused("PATCH", path, shared_with=["nobody"])[1]
    program.do("PATCH", path, shared_with=[])
    assert other.get(video.get_absolute_url()).status_code == 404
    theirs = other.stock(rallies=3).collection_id
    assert program.refused("PATCH", f"/videos/{video.id}", collection=theirs)[0] == 422


def test_facts_are_changed_one_by_one_and_filter_the_list(owner):
    program = Program(owner)
    videos = [owner.stock(title=f"Round {number}", rallies=3) for number in (10, 2, 1)]
    path = f"/videos/{videos[0].id}"
    program.do("PATCH", path, players=["Iga Świątek", "Ann"], played_on="2026-06-07", sport=" Tennis")
    changed = program.do("PATCH", path, tags=["clay"])
    assert (changed["players"], changed["sport"], changed["status"]) == (
        ["Iga Świątek", "Ann"],
        "tennis",
        "ready",
    )
    for query in ("q=swiatek", "player=ann", "tag=clay&from=2026-06-07", f"video={videos[0].id}"):
        assert titles(program, query) == ["Round 10"]
    assert titles(program, "sort=title&limit=2") == ["Round 1", "Round 2", "Round 10"]
    assert titles(program, "analysed=false") == titles(program, "offset=3") == []
    cleared = program.do("PATCH", path, played_on=None, players=[])
    assert (cleared["played_on"], cleared["players"], cleared["tags"]) == (None, [], ["clay"])
    assert program.refused("PATCH", path, players=["Williams, Serena"])[0] == 400
    assert program.refused("GET", "/videos?from=2026-02-01&to=2026-01-01")[0] == 422


def test_a_video_tells_its_progress_and_its_error_and_comes_back_from_the_bin(owner, admin):
    program, operator, path = Program(owner), Program(admin), f"/videos/{owner.stock(rallies=3).id}"
    assert program.do("PATCH", path, mode="fixed")["status"] == "queued"
    queue.report(job := queue.claim(Job.objects.get().id), "Listening", 0.25)
    assert (
        program.get(path)["job"].items() >= {"state": "running", "stage": "Listening", "share": 0.25}.items()
    )
    queue.fail(job, "It has no picture.")
    failed = program.get(path)
    assert (failed["status"], failed["job"]["error"], failed["analysis"]["count"]) == (
        "failed",
        "It has no picture.",
        3,
    )
    assert sum(each["failed"] for each in operator.get("/status")["queues"]) == 1
    operator.post(f"/jobs/{operator.all('/jobs?state=failed')[0]['id']}/retry")
    assert program.get(path)["status"] == "queued"
    assert program.post(f"{path}/cancel")["status"] == "failed"
    assert program.post(f"{path}/analyse")["status"] == "queued"

    program.do("DELETE", path)
    assert (program.refused("GET", path)[0], program.all("/rallies")) == (404, [])
    (binned,) = program.all("/bin")
    assert program.post(f"/bin/{binned['id']}/restore")["status"] == "queued"
    assert program.refused("DELETE", f"/bin/{binned['id']}")[0] == 404
    program.do("DELETE", path)
    program.do("DELETE", f"/bin/{binned['id']}")
    assert not Video.with_binned.exists()


def test_segments_are_the_pages_and_edits_count_once(owner):
    program, video = Program(owner), owner.stock(rallies=6)
    path = f"/videos/{video.id}"
    segments = program.all(f"{path}/segments?limit=4")
    for segment, shown in zip(segments, owner.rallies(video), strict=True):
        assert list(span_of(segment).values()) == shown["span"]
        assert segment["features"] == shown["features"] | shown["extras"]

    stretch = span_of(segments[1]) | {"kind": "exclude", "client_id": uuid.uuid4()}
    assert program.post(f"{path}/stretches", **stretch) == program.post(f"{path}/stretches", **stretch)
    assert [each["left_out"] for each in program.all(f"{path}/segments")[:3]] == [None, "by hand", None]
    assert (Edit.objects.count(), program.get(f"{path}/ranking")["count"]) == (1, 5)
    program.post(f"{path}/edits/undo", undoes=stretch["client_id"])
    assert program.get(path)["analysis"]["count"] == 6

    first = span_of(segments[0])
    spans_s = [[first["start_s"] + 1, first["end_s"]]]
    assert (
        "give 2 spans"
        in program.refused("POST", f"{path}/corrections", **first, kind="split", spans_s=spans_s)[1]
    )
    program.post(f"{path}/corrections", **first, kind="trim", spans_s=spans_s)
    assert program.get(path)["measuring"]["state"] == "queued"
    (edit,) = program.all(f"{path}/edits")
    assert (edit["kind"], edit["user"], edit["spans_s"]) == ("trim", "owner", spans_s)


def test_the_addresses_of_media_work_with_the_token(owner):
    program, video = Program(owner), owner.stock(rallies=3)
    analysis = program.get(f"/videos/{video.id}")["analysis"]
    part = program.send("GET", analysis["stream_url"], headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.body) == (206, CONTENT[10:20])
    assert program.client.head(analysis["stream_url"])["Content-Length"] == str(len(CONTENT))
    assert (
        program.send("GET", analysis["stream_url"], headers={"Range": "bytes=999999999-"}).status_code == 416
    )
    rally = program.all("/rallies")[0]
    for address, name in (
        (rally["picture_url"], rally["row"]),
        (f"{analysis['pictures_url']}/poster.jpg", "poster"),
    ):
        assert program.send("GET", address).body == (video.analysis.folder / f"{name}.jpg").read_bytes()
    SourceFile.objects.update(media_type="")
    assert program.send("GET", analysis["stream_url"]).url.startswith(f"/api/v1/videos/{video.id}/stream/")


def test_no_list_takes_more_queries_as_it_grows(admin, settings):
    settings.PUBLIC_URL = "https://video.example.org"
    program, counts = Program(admin), []
    first = admin.stock(rallies=12)
    reel = program.post(f"/reels?video={first.id}", length_s="all")["id"]
    paths = [
        f"/videos/{first.id}/{name}"
        for name in ("segments", "ranking", "edits", "notes", "scoring", "labels")
    ]
    paths += ["/videos", "/bin", "/collections", "/rallies", "/session", "/marks", "/rounds", "/profiles"]
    paths += ["/reels", f"/reels/{reel}/clips", f"/reels/{reel}/files", "/links", "/jobs", "/scoring"]
    rallies = iter(program.all(f"/videos/{first.id}/ranking"))
    for more in (1, 3):
        for _ in range(more):
            video, binned, rally = admin.stock(rallies=3), admin.stock(rallies=3), next(rallies)
            program.do("DELETE", f"/videos/{binned.id}")
            program.post("/collections", name="More")
            program.post("/marks", **named(rally), satisfying=True)
            program.post("/rounds")
            program.post(f"/videos/{first.id}/stretches", **span_of(rally), kind="restore")
            program.post(f"/videos/{first.id}/remarks", **span_of(rally), tags=["lob"])
            program.post(f"/videos/{first.id}/labels", **span_of(rally), score=0.5)
            program.post(f"/videos/{first.id}/labels/finish")
            program.post(f"/reels/{program.post(f'/reels?video={video.id}')['id']}/links")
            admin.enter(admin.stock(rallies=3), "labels", 0, score=0.5)
        counts.append({})
        for path in paths:
            program.get(path)  # what is cached from one request to the next
            with CaptureQueriesContext(connection) as queries:
                program.get(path)
            counts[-1][path] = sum("accounts_token" not in each["sql"] for each in queries)
    assert counts[0] == counts[1]
