"""One of everything that an operation can name, and a token for each kind of user."""

import uuid

from library import uploads
from library.models import Job
from library.streaming.streams import FULL, PLAN, Stream
from library.words import files
from tests.web.api.steps import Program, named, span_of
from tests.web.conftest import Visitor, do_jobs
from tests.web.reels.steps import film

SECRET, PRIVATE = "Xyzzy", "Plugh"
"""In what the video's viewers see, and in what its owner keeps even from them."""

ROLES = {"member": "member", "viewer": "member", "blind": "rater", "owner": "member", "admin": "admin"}


class World:
    """The owner's video is shared with the viewer, and with a rater who has yet to finish it."""

    def __init__(self, folder):
        visitors = {name: Visitor(name, role) for name, role in ROLES.items()}
        self.programs = {name: Program(each) for name, each in visitors.items()}
        owner, entered_id = self.programs["owner"], uuid.uuid4()
        video = film(visitors["owner"], title=SECRET, players=[SECRET, "Ben"])
        binned, path, analysis = (
            visitors["owner"].stock(rallies=3, title=PRIVATE),
            f"/videos/{video.id}",
            video.analysis,
        )
        owner.do("DELETE", f"/videos/{binned.id}")
        owner.do(
            "PATCH", f"/collections/{video.collection_id}", audience="shared", shared_with=["viewer", "blind"]
        )

        removed, profile = (owner.post("/profiles", name=f"{PRIVATE} {each}")["id"] for each in (1, 2))
        owner.post(f"/profiles/{removed}/remove")
        first, *_ = owner.all("/rallies?sort=time")
        owner.post("/marks", **named(first), satisfying=True)
        owner.post(f"{path}/remarks", **span_of(first), text=PRIVATE)
        owner.post(f"{path}/stretches", start_s=5.9, end_s=6, kind="exclude", client_id=entered_id)
        for name, program in self.programs.items():
            program.do("PATCH", "/profile/settings", m=5, client_id=entered_id)
            if name in ("blind", "admin"):
                program.post(f"{path}/labels", **span_of(first), score=0.5, client_id=entered_id)
        self.programs["admin"].post(f"{path}/labels/finish")
        reel = owner.post("/reels/of-rally", **named(first))["id"]
        owner.do("PATCH", f"/reels/{reel}", title=PRIVATE)
        owner.do("PUT", f"/reels/{reel}/files/txt")
        do_jobs()

        stream = Stream.of(analysis)
        for file, content in {
            stream.path(PLAN): b'{"edges_s": [0, 6], "copied": true, "light": false}',
            stream.path(0): b"piece",
            files.folder(video.id, analysis.fingerprint) / files.picture_name(500): b"picture",
        }.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        self.ids = {
            "video_id": video.id,
            "analysis_id": analysis.id,
            "collection_id": video.collection_id,
            "binned_id": binned.id,
            "entered_id": entered_id,
            "profile_id": profile,
            "removed_id": removed,
            "reel_id": reel,
            "key": owner.all(f"/reels/{reel}/clips")[0]["key"],
            "link_id": owner.post(f"/reels/{reel}/links")["id"],
            "job_id": Job.objects.get().id,
            "upload_id": uploads.begin(owner.user, video.collection, uploads.Announced("a.mp4", 10**6)).id,
            "fingerprint": analysis.fingerprint,
            "folder": folder,
        }
        self.ids |= {
            "version": FULL,
            "number": 0,
            "moment_ms": 500,
            "name": "poster",
            "slot": "logo",
            "kind": "txt",
        }
