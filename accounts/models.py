from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.crypto import salted_hmac


def pseudonym(person: int | str) -> str:
    """For a user's id or a guest's name. Only the server's secret leads back to them."""
    return "person-" + salted_hmac("accounts.pseudonym", repr(person), algorithm="sha256").hexdigest()[:10]


class Role(models.TextChoices):
    MEMBER = "member"
    RATER = "rater"
    ADMIN = "admin"


class User(AbstractUser):
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.is_superuser:  # as `manage.py createsuperuser` makes them
            self.role = Role.ADMIN
        super().save(*args, **kwargs)

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        """The role decides, in Django's admin too."""
        return self.is_active and self.is_admin

    def has_module_perms(self, app_label: str) -> bool:
        return self.has_perm(app_label)

    @property
    def tag(self) -> str:
        """Names this user to a page's script. Unlike the id, no other installation has the same."""
        return salted_hmac("accounts.User.tag", str(self.pk)).hexdigest()[:16]

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def may_score(self) -> bool:
        return self.role in (Role.RATER, Role.ADMIN)


class Invitation(models.Model):
    """A link that creates one account. Only a digest is kept, so the database holds no usable link."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role)
    # Nobody invites the first admin.
    inviter = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation for a new {self.role}"


class Event(models.Model):
    """News from another process, waiting for the web process to push it."""

    topic = models.CharField(max_length=80)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.topic
