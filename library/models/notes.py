"""What people say of a rally or a stretch: tags, notes, who played and who won."""

from django.db import models

from library.models.entered import Entered
from library.models.videos import Video


class Note(Entered):
    """`library.notes.reading` says which of these stand, and on which rallies."""

    class Kind(models.TextChoices):
        # value: {"tags": [...], "text": "...", "shared": whether others see it, "replaces": [client ids]}
        REMARK = "remark"
        PLAYERS = "players"  # value: {"sides": [the names on one side, those on the other]}
        WINNER = "winner"  # value: {"side": 1, 2, or 0 to take it back, "names": who was on that side then}
        HIDE = "hide"  # value: {"remark": the client id of a shared remark, which only its author now sees}

    kind = models.CharField(max_length=10, choices=Kind)
    video = models.ForeignKey(Video, models.CASCADE, related_name="notes")
    start_s = models.FloatField()
    end_s = models.FloatField()
    value = models.JSONField()

    class Meta(Entered.Meta):
        indexes = [models.Index(fields=["kind", "video"], name="notes_by_kind")]

    def __str__(self) -> str:
        return f"{self.kind} on {self.start_s} to {self.end_s} s"
