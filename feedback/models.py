import uuid
from typing import Self

from django.db import models
from django.utils import timezone

from accounts.models import User
from feedback.studies import models as study_models  # noqa: F401  Django finds them here
from library.models import Entered, Video

FIRST_PROFILE = "My taste"
_OF_USER = "SELECT * FROM feedback_profile WHERE user_id = %s ORDER BY created"


class Profile(models.Model):
    """One of a viewer's tastes, such as a fan's or a coach's. Each has a log of its own."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, help_text="The client may make it.")
    user = models.ForeignKey(User, models.CASCADE, related_name="profiles")
    name = models.CharField(max_length=40, default=FIRST_PROFILE)
    created = models.DateTimeField(auto_now_add=True)
    chosen = models.DateTimeField(default=timezone.now, help_text="The one chosen last is in use.")
    removed = models.DateTimeField(null=True, help_text="Its log stays, so that it can be restored.")

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, user: User) -> list[Self]:
        """Oldest first, the removed too. In plain SQL, since this is read at every mark."""
        profiles = list(cls.objects.raw(_OF_USER, [user.pk]))
        for profile in profiles:
            profile.user = user
        return profiles

    @property
    def siblings(self) -> list[Self]:
        """All of its user's profiles, itself too."""
        return self.of(self.user)


class Entry(Entered):
    """One line of a profile's log. Its taste and its sessions follow from this log and the live model."""

    class Kind(models.TextChoices):
        MARK = "mark"  # value: {"satisfying": true, false, or null to take the mark back}
        PLAY = "play"
        # value: {"passing": [...], "next_best": [...]}, the list as it was shown. Each rally is
        # [start_s, end_s] on the entry's video, or [video id, start_s, end_s] where the entry has none.
        # "satisfied" counts, by video id, the passing rallies that satisfied.
        ROUND = "round"
        SESSION = "session"  # begins a new session in place of the one so far; the first needs no entry
        # value: some of method, rerank, m, conf and thres. A match's session is named as "video" here,
        # since settings outlast the removal of a video.
        SETTINGS = "settings"
        WEIGHTS = "weights"  # value: {"weights": a share by subspace}
        RESET = "reset"
        UNDO = "undo"  # value: {"undoes": the client ids of the entries that no longer count}
        USE = "use"  # a switch to this profile, kept so that one sent twice counts once

    class Scope(models.TextChoices):
        """What the entry's session runs on."""

        PROFILE = "", "No session"
        MATCH = "match"
        LIBRARY = "library"
        TEST = "test"

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="entries")
    kind = models.CharField(max_length=10, choices=Kind)
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.PROFILE)
    video = models.ForeignKey(Video, models.CASCADE, null=True, related_name="+")
    start_s = models.FloatField(null=True)
    end_s = models.FloatField(null=True)
    value = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.kind} {self.client_id}"
