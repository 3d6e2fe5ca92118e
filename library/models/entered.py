"""The base of all that people enter."""

from django.db import models

from accounts.models import User


class Entered(models.Model):
    """Something that a person entered. Rows are only ever appended; the latest speaks.

    A row holds a span of time and no key to a segment, so that it outlives a new analysis.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    client_id = models.UUIDField(help_text="Made by the client, so that a row sent twice counts once.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "client_id"], name="%(class)s_counts_once")]
