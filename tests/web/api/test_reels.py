from django.core.files.base import ContentFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.web.api.steps import Program, named
from tests.web.reels import steps


def starts(program, reel):
    return [clip["start_s"] for clip in program.all(f"{reel}/clips?limit=2")]


def test_a_reel_is_edited_rendered_downloaded_and_shared(owner, work, settings, tmp_path):
    program, video = Program(owner), steps.film(owner)
    made = program.post(f"/reels?video={video.id}", length_s="all", title="Best")
    reel = f"/reels/{made['id']}"
    assert program.post(f"/reels?video={video.id}", client_id=made["id"]) == made
    assert starts(program, reel) == steps.starts(owner, f"{reel}/") == [0.2, 1.8, 4.6]
    first, second, _ = (f"{reel}/clips/{clip['key']}" for clip in program.all(f"{reel}/clips"))
    program.do("DELETE", second)
    assert program.refused("DELETE", second)[0] == 404
    program.post(f"{reel}/clips", **named(program.all("/rallies?sort=time")[1]))
    assert starts(program, reel) == [0.2, 1.8, 4.6]
    program.post(f"{reel}/undo")
    program.do("PATCH", first, place=1)
    assert starts(program, reel) == [4.6, 0.2]

    file = f"{reel}/files/mp4"
    assert (program.get(file)["status"], program.refused("GET", f"{file}/download")[0]) == ("absent", 409)
    assert program.do("PUT", file)["status"] == "queued"
    work()
    download = program.send("GET", program.get(file)["download_url"])
    assert download["Content-Disposition"] == 'attachment; filename="Best.mp4"'
    steps.assert_shows(download.body, [(4.6, 5.8), (0.2, 1.2)], tmp_path)
    program.do("PATCH", reel, title="Renamed", options={"shape": "original"})
    assert program.get(file)["size"] == len(download.body)

    assert "no public address" in program.refused("POST", f"{reel}/links")[1]
    settings.PUBLIC_URL = "https://video.example.org"
    link = program.post(f"{reel}/links", days=None)
    assert (link["title"], link["expires"], link["ready"]) == ("Renamed", None, True)
    public = link["url"].removeprefix(settings.PUBLIC_URL)
    assert Client().get(public).status_code == 200
    assert program.post(f"/links/{link['id']}/revoke")["url"] is None
    assert Client().get(public).status_code == 404

    program.do("PATCH", reel, options={"max_mb": 16})
    options = program.do("PATCH", reel, options={"fade_s": 0.25})["options"]
    assert (options["max_mb"], options["fade_s"], program.get(file)["outdated"]) == (16, 0.25, True)
    assert program.refused("GET", f"{file}/download")[0] == 409
    program.do("DELETE", reel)
    assert program.all("/reels") == []


def test_a_reel_takes_a_filter_a_length_and_a_logo(owner):
    program = Program(owner)
    owner.stock(rallies=30, players=["Ann", "Ben"])
    made = program.post("/reels?min_hd=5", length_s=60, order="countdown")
    reel = f"/reels/{made['id']}"
    assert (made["query"], abs(made["length_s"] - 60) < 6) == ("min_hd=5", True)
    assert program.post(f"{reel}/choose", length_s=120)["clips"] > made["clips"]
    assert program.refused("POST", "/reels?min_hd=9999")[0] == 422
    assert [each["title"][:3] for each in program.post("/reels/for-players")["reels"]] == ["Ann", "Ben"]
    assert program.post("/reels/of-rally", **named(program.all("/rallies")[0]))["clips"] == 1

    for name, status in (("logo.exe", 422), ("logo.png", 200)):
        body = encode_multipart(BOUNDARY, {"file": ContentFile(b"picture", name)})
        sent = program.send("POST", f"{reel}/uploads/logo", body, content_type=MULTIPART_CONTENT)
        assert sent.status_code == status
    assert program.get(reel)["uploads"]["logo"]["name"] == "logo.png"
    program.do("DELETE", f"{reel}/uploads/logo")
    assert program.get(reel)["uploads"] == {}
