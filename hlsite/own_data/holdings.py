"""Every place where the database names a user, and what an export and a deletion do with it.

A test fails for a key to a user that has no line here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Model, Q, QuerySet

from accounts.models import Invitation, PasswordReset, User
from accounts.tokens import Token
from feedback.models import Entry, Profile
from feedback.studies.models import Participant, Study, StudyEntry
from library.models import Collection, Edit, SourceFile, Upload, Video
from library.models.edits import Segmentation
from library.models.notes import Note
from library.models.uploads import Allowance
from library.models.words import Phrase, SearchSwitch
from ranking.models import Cut, Label, LabelFile, Release, SceneRelease, Sitting
from reels.models import Reel, Share, Step


@dataclass(frozen=True)
class Holding:
    model: type[Model]
    key: str = "user"
    """The way from a row to its user."""

    file: str = ""
    """Its name in an export. Empty for what the user has not entered."""

    columns: tuple[str, ...] = ()
    """Named one by one, so that a new secret or path is never exported by default."""

    exported: Q = Q()  # noqa: RUF009
    ranked: bool = False
    """Its rows tell how a video's rallies are ranked, which a rater at work must not learn."""

    stays: Callable[[], Q] | None = None
    """The rows that others rely on. They outlive the account, under no name."""

    handled: bool = False
    """Deleting does more with it than drop its rows or clear their key."""

    def rows(self, user: User) -> QuerySet[Any]:
        return self.model._base_manager.filter(**{self.key: user})


def _all() -> Q:
    return Q(pk__isnull=False)


def _labels_of_others() -> Q:
    """An admin's import holds other raters' scores, and undoing an import must stay done."""
    imported = Label.objects.exclude(batch=None)
    return ~Q(guest="") | Q(undoes__in=imported.values("batch"))


_ENTERED = ("client_id", "created")
_SPAN = (*_ENTERED, "kind", "video", "start_s", "end_s")
_FACTS = (
    "title",
    "collection",
    "mode",
    "sport",
    "event",
    "played_on",
    "players",
    "tags",
    "created",
    "binned",
)

# Rows are deleted in this order.
HOLDINGS = (
    Holding(Entry, file="marks", columns=(*_SPAN, "profile", "scope", "value"), ranked=True),
    Holding(Profile, file="profiles", columns=("id", "name", "created", "removed")),
    Holding(
        Label,
        file="labels",
        columns=(*_SPAN, "score", "batch", "undoes"),
        exported=Q(guest=""),
        stays=_labels_of_others,
    ),
    Holding(Sitting, file="scoring", columns=("video", "done")),
    Holding(Note, file="notes", columns=(*_SPAN, "value"), stays=lambda: ~Q(kind=Note.Kind.REMARK)),
    Holding(Edit, file="edits", columns=(*_SPAN, "spans_s", "undoes"), stays=_all),
    Holding(Segmentation, file="imported-spans", columns=(*_ENTERED, "video", "spans_s"), stays=_all),
    Holding(Cut, file="cuts", columns=(*_ENTERED, "video", "title", "stretches"), ranked=True, stays=_all),
    Holding(
        LabelFile,
        file="label-files",
        columns=("id", "name", "created", "imported", "undone", "labels"),
        stays=lambda: Q(imported__isnull=False),
    ),
    Holding(
        StudyEntry,
        file="study-marks",
        columns=(*_ENTERED, "part__study", "part__video", "kind", "value"),
        ranked=True,
        stays=lambda: Q(part__study__closed__isnull=False),
    ),
    Holding(
        Participant,
        file="studies",
        columns=("study", "study__name", "number"),
        stays=lambda: Q(study__closed__isnull=False),
    ),
    Holding(Share, "reel__owner", "shares", ("reel", "title", "created", "expires", "ended")),
    Holding(Step),  # what Undo puts back into a reel
    Holding(
        Reel,
        "owner",
        "reels",
        ("id", "title", "rows", "changed", "query", "target_s", "order", "options", "uploads", "originals"),
        ranked=True,
    ),
    Holding(Video, "collection__owner", "videos", ("id", *_FACTS, "analysis__duration_s"), handled=True),
    Holding(
        Collection,
        "owner",
        "collections",
        ("id", "name", "audience", "teaches", "viewers_share"),
        handled=True,
    ),
    Holding(
        Collection.shared_with.through,
        "collection__owner",
        "sharing",
        ("collection", "user__username"),
        handled=True,
    ),
    Holding(Collection.shared_with.through),
    Holding(Upload, file="unfinished-uploads", columns=("title", "name", "size", "created")),
    Holding(Allowance, file="storage-limit", columns=("limit_bytes",)),
    Holding(Phrase),  # its words are dropped once they are read
    Holding(Token),
    Holding(Invitation, "inviter"),
    Holding(PasswordReset),
    Holding(PasswordReset, "maker"),
    Holding(LogEntry),
    Holding(User.groups.through),
    Holding(User.user_permissions.through),
    # These belong to the library, and only say who did it.
    Holding(Video, "binned_by"),
    Holding(SourceFile, "uploader"),
    Holding(Study, "creator"),
    Holding(Release),
    Holding(SceneRelease),
    Holding(SearchSwitch),
)
