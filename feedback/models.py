from django.db import models

from library.models import Entered, Video


class Entry(Entered):
    """One line of a viewer's log. Their taste is a function of this log and the live model alone."""

    class Kind(models.TextChoices):
        MARK = "mark"  # value: {"satisfying": true, false, or null to take the mark back}
        PLAY = "play"
        ROUND = "round"  # value: the spans listed, as {"passing": [...], "next_best": [...]}
        SETTINGS = "settings"  # value: some of method, m, conf and thres
        RESET = "reset"

    kind = models.CharField(max_length=10, choices=Kind)
    video = models.ForeignKey(Video, models.CASCADE, null=True, related_name="+")
    start_s = models.FloatField(null=True)
    end_s = models.FloatField(null=True)
    value = models.JSONField(default=dict)

    class Meta(Entered.Meta):
        indexes = [models.Index(fields=["user", "kind"]), models.Index(fields=["user", "video"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.client_id}"
