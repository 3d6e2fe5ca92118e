"""A library with one of everything, in which every name looks hostile and every private one is marked."""

import re
import uuid
from base64 import b64encode
from datetime import timedelta
from hashlib import sha256

import numpy as np
from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.test import Client
from django.utils import timezone

from accounts import invitations, resets, tokens
from accounts.models import Invitation, PasswordReset, SignUpSwitch
from feedback.studies.models import Study
from library import intake, uploads
from library.corrections import frames
from library.jobs import queue
from library.models import Collection, Job, Video
from library.models.analyses import Detection
from library.models.folders import Folder, Skipped
from library.models.words import Description, Phrase, SearchSwitch
from library.streaming.streams import FULL, PLAN, Stream
from library.words import files
from ranking.models import Cut, ModelVersion
from reelrank.search.frames import WIDTH, Frames
from reelrank.search.sketch import SEARCH_VERSION, Sketch
from reels.formats import FORMATS
from reels.models import Share
from tests import noted
from tests.panel import rated
from tests.scenes import give_scenes
from tests.stocked import CONTENT
from tests.web import sheets
from tests.web.conftest import Visitor, do_jobs
from tests.web.reels import steps as reels
from tests.web.teaching import train

SECRET, PRIVATE, HIDEOUT = "Xyzzy", "Plugh", "Hideout"
"""In all that the private videos hold; in what their owner keeps even from viewers; in the server's paths."""

ROLES = {
    "member": "member",
    "rater": "rater",
    "viewer": "member",
    "blind": "rater",
    "owner": "member",
    "admin": "admin",
}
"""The owner's collection is shared with the viewer, and with a rater who has yet to score it."""


def hostile(word):
    """If it is ever taken for markup, the page has an attribute `hx`."""
    return f"=\"' hx </script><b hx>\n{word}"


class World:
    def __init__(self, folder):
        self.parties = {"stranger": Client()}
        for name, role in ROLES.items():
            self.parties[name] = Visitor(hostile(f"user-{name}"), role)
            setattr(self, name, self.parties[name])
        self.folder = folder / HIDEOUT
        self.folder.mkdir()
        self.ids = {"folder": self.folder}
        """What a rule's path and fields are filled with."""

        self._stock()
        self._teach()
        self._enter()
        self.ids |= self._belongings(self.owner, PRIVATE)
        self.viewers_own = self._belongings(self.viewer, "own")
        for visitor in (self.member, self.rater, self.blind, self.admin):
            self._mark(visitor)
        self._leave_work_undone()
        self._open_doors()
        for model in admin.site._registry:
            self.ids[model._meta.label_lower.replace(".", "_")] = model.objects.first().pk
        self.ids |= {
            "library_video": self.video.id,
            "video_kind": ContentType.objects.get_for_model(Video).pk,
        }

    def share(self, audience):
        fields = {"name": hostile(f"{SECRET}-collection"), "audience": audience, "teaches": "on"}
        fields |= {"shared_with": [self.viewer.user.pk, self.blind.user.pk], "viewers_share": "on"}
        assert self.owner.post(f"/collections/{self.video.collection_id}/", fields).status_code == 302

    def _stock(self):
        facts = {name: [" ".join(hostile(f"{SECRET}-{name}").split())] for name in ("players", "tags")}
        facts |= {name: hostile(f"{SECRET}-{name}") for name in ("event", "sport")}
        titles = (hostile(f"{SECRET}-title {number}") for number in range(4))
        self.video = reels.film(self.owner, name=hostile(f"{SECRET}-file.mp4"), title=next(titles), **facts)
        place = self.video.source.path.rename(self.folder / f"={SECRET}-path <b hx>.mp4")
        self.video.sources.update(location=place)
        self.uploaded = rated(self.owner, 1, 24, 2, title=next(titles), audience="private", **facts)
        upload = {"location": f"videos/{self.uploaded.id}/upload", "name": hostile(f"{SECRET}-file.mp4")}
        self.uploaded.sources.update(size=len(CONTENT), **upload)
        binned = self.owner.stock(title=next(titles), rallies=3, **facts)
        assert self.owner.send(f"/videos/{binned.id}/remove/").status_code == 204
        yesterday = timezone.now() - timedelta(days=1)  # or a browser would wait for the offer to undo it
        Video.with_binned.filter(pk=binned.pk).update(binned=yesterday)
        self.waiting = Video.objects.create(collection=self.video.collection, title=next(titles), **facts)
        self.open = rated(self.admin, 2, 24, 2, title=hostile("open"))
        self.share("shared")
        self.ids |= {"video_id": self.video.id, "analysis_id": self.video.analysis.id, "binned_id": binned.id}
        self.ids |= {"collection_id": self.video.collection_id, "uploaded_id": self.uploaded.id}
        self.ids |= {"open_id": self.open.id, "user_id": self.owner.user.pk}
        self.ids |= {"members_collection": intake.personal_collection(self.member.user).id}
        self.ids |= {"waiting_id": self.waiting.id}
        self.ids |= {"collection64": b64encode(b"%d" % self.video.collection_id).decode()}
        self._derive(self.video.analysis)

    def _derive(self, analysis):
        """What workers would have written."""
        stream, words = Stream.of(analysis), files.folder(analysis.video_id, analysis.fingerprint)
        seen = Frames(np.array([0.5, 3.0]), np.ones((2, WIDTH), np.float16) / WIDTH**0.5)
        for path, content in {
            stream.path(PLAN): b'{"edges_s": [0, 6], "copied": true, "light": false}',
            stream.path(0): b"piece",
            words / files.picture_name(500): b"picture",
            words / files.SKETCH: Sketch.of(seen).to_bytes(),
        }.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        frames.write(detection := Detection.of(analysis), np.arange(150) / 25)
        SearchSwitch.objects.create(on=True)
        Description.objects.create(video=self.video, version=SEARCH_VERSION, fingerprint=analysis.fingerprint)
        digest, vector = sha256(f"{SEARCH_VERSION} crowd".encode()).hexdigest(), np.tile(seen.vectors[0], 2)
        for name in ROLES:
            Phrase.objects.create(
                user=self.parties[name].user, digest=digest, vector=vector.astype(np.float32).tobytes()
            )
        self.ids |= {"fingerprint": analysis.fingerprint, "version": FULL, "number": 0, "moment_ms": 500}
        self.ids |= {"detection_id": detection.id, "window": 0}

    def _teach(self):
        train(self.admin, do_jobs)
        reels.do(self.admin, "/training/models/broadcast/live/", model=ModelVersion.objects.get().id)
        study = {"name": hostile("study"), "preset": "own", "model": "prior", "method": "bayes", "seed": 0}
        study |= {"m": 5, "conf": 0.1, "thres": 0.05, "videos": [self.uploaded.id]}
        taking_part = [self.parties[name].user.pk for name in ("viewer", "owner")]
        assert self.admin.post("/training/studies/new/", study | {"participants": taking_part}).url
        do_jobs()
        self.ids["study_id"] = Study.objects.get().id
        for number, visitor in enumerate(
            (self.member, self.blind), 10
        ):  # as if they had lost their right since
            Study.objects.get().participants.create(user=visitor.user, number=number)
        sitting = f"/studies/{self.ids['study_id']}/{self.uploaded.id}/"
        for visitor in (self.viewer, self.owner):  # so that each can end their round
            for row in re.findall(r'data-row="(\d+)"[^>]*data-asked', visitor.get(sitting).text):
                reels.do(visitor, f"{sitting}marks/", row=row, satisfying="true")
                self.ids["study_row"] = row
        closed = self.admin.post("/training/studies/new/", study | {"name": "Past", "videos": self.open.id})
        reels.do(self.admin, f"{closed.url}close/")
        self.ids["closed_study"] = closed.url.split("/")[3]
        give_scenes(self.video)
        table = "start,end,score,rater\n5,15,0.4,Guest\n"
        done = sheets.bring(self.admin, table, video=self.open.id)
        held = sheets.upload(self.admin, table.replace("Guest", "<b hx>")).request["PATH_INFO"]
        cut = {"video": self.uploaded, "title": hostile("cut"), "stretches": [[0, 50]]}
        self.ids |= {
            "model_id": ModelVersion.objects.first().id,
            "done_file": done.split("/")[3],
            "held_file": held.split("/")[3],
            "cut_id": Cut.objects.create(user=self.admin.user, client_id=uuid.uuid4(), **cut).id,
        }

    def _enter(self):
        self.ids |= {name: uuid.uuid4() for name in ("entry_id", "label_id")}
        for scorer in (self.blind, self.admin):
            scorer.enter(self.video, "labels", 0, kind="skip", client_id=self.ids["label_id"])
        self.admin.send(f"/videos/{self.video.id}/labels/finish/")
        self.ids["edit_id"] = self.owner.edit(self.video, "exclude", 5.9, 6)
        noted.name_players(self.owner, self.video, 0, player_1=hostile(f"{SECRET}-side"), player_2="Ben")
        noted.say_winner(self.owner, self.video, 0, 1)
        said = {"text": hostile(f"{SECRET}-note"), "tags": hostile(f"{SECRET}-label")}
        noted.remark(self.owner, self.video, 0, shared="on", **said)
        self.ids["remark_id"] = noted.remark(self.viewer, self.video, 2, shared="on", text="Fine")
        noted.remark(self.owner, self.video, 1, text=hostile(f"{PRIVATE}-note"), tags=f"{PRIVATE}-label")

    def _mark(self, visitor):
        """Each party has an entry with the one id, to undo."""
        visitor.enter(self.open, "marks", 0, satisfying="true", client_id=self.ids["entry_id"])

    def _belongings(self, visitor, word):
        profiles = {}
        for number, name in enumerate(("spare_profile", "removed_profile", "profile_id")):
            reels.do(visitor, "/profiles/new/", name=hostile(f"{word}-profile{number}"))
            profiles[name] = visitor.user.profiles.latest("created").id
        reels.do(visitor, "/profiles/remove/", profile=profiles["removed_profile"])
        reels.do(visitor, "/profiles/use/", profile=profiles["profile_id"])
        self._mark(visitor)
        visitor.submit(self.video, liked=[0], disliked=[1])
        reel = reels.make(visitor, self.video, title=hostile(f"{word}-reel"))
        key = reels.clips(visitor, reel)[0]["key"]
        reels.do(visitor, f"{reel}move/", key=key, place=1)
        for kind in FORMATS if visitor is self.owner else ("txt",):
            reels.do(visitor, f"{reel}files/{kind}/make/")
        share_id = uuid.uuid4()
        reels.do(visitor, f"{reel}links/", client_id=share_id, title=hostile("heading"), days=7)
        do_jobs()
        token = Share.objects.get(pk=share_id).token
        return profiles | {"reel_id": reel.split("/")[2], "key": key, "share_id": share_id, "token": token}

    def _leave_work_undone(self):
        queue.add("analyse", self.waiting)
        self.running = queue.claim(Job.objects.get().id)
        queue.report(self.running, f"{SECRET}-stage", 0.2)
        failed = Job.objects.create(
            kind="analyse", video=self.uploaded, state="failed", error=hostile(f"{SECRET}-error")
        )
        file = uploads.Announced(f"{PRIVATE}-upload.mp4", 10**6)
        skipped = {"location": self.folder / hostile("skipped"), "why": "unusable", "note": hostile("why")}
        watched = Folder.objects.create(path=self.folder, collection=Collection.objects.first(), mode="keep")
        self.ids |= {
            "job_id": failed.id,
            "upload_id": uploads.begin(self.owner.user, self.video.collection, file).id,
            "folder_id": watched.id,
            "skipped_id": Skipped.objects.create(**skipped).id,
        }

    def _open_doors(self):
        SignUpSwitch.objects.create(open=True)
        tokens.make(self.owner.user, hostile(f"{PRIVATE}-token"))
        self.ids |= {
            "invitation": invitations.invite("member", self.admin.user).split("/")[2],
            "reset": resets.offer(self.member.user, self.admin.user).split("/")[2],
            "invitation_id": Invitation.objects.get().id,
            "reset_id": PasswordReset.objects.get().id,
            "token_id": self.owner.user.tokens.get().id,
        }
