import hashlib
import secrets
from datetime import timedelta
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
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


class OneTimeLink(models.Model):
    """Only a digest is kept, so the database holds no usable link."""

    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    class Meta:
        abstract = True

    @classmethod
    def new(cls, valid_for: timedelta) -> tuple[str, dict[str, Any]]:
        """A token, and the fields of its row."""
        token = secrets.token_urlsafe(24)
        return token, {"digest": _digest(token), "expires": timezone.now() + valid_for}

    @classmethod
    def standing(cls) -> models.QuerySet[Self]:
        return cls._default_manager.filter(expires__gt=timezone.now()).order_by("expires")

    @classmethod
    def find(cls, token: str) -> Self | None:
        return cls.standing().filter(digest=_digest(token)).first()

    def use(self) -> bool:
        """Of two people who race for one link, only one deletes it."""
        return bool(self.standing().filter(digest=self.digest).delete()[0])


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Invitation(OneTimeLink):
    """Creates one account."""

    role = models.CharField(max_length=10, choices=Role)
    # Nobody invites the first admin.
    inviter = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Invitation for a new {self.role}"


class PasswordReset(OneTimeLink):
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    # None for the command line.
    maker = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Password link for {self.user}"


class SignUpSwitch(models.Model):
    """An admin opened sign-up to anyone, or closed it. The latest row holds; with none, it is closed."""

    open = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Sign-up {'opened' if self.open else 'closed'}"


class SignUp(models.Model):
    """Counts an account that was made without an invitation, and does not say which."""

    address = models.GenericIPAddressField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Sign-up from {self.address}"


class Event(models.Model):
    """News from another process, waiting for the web process to push it."""

    topic = models.CharField(max_length=80)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.topic


from accounts import tokens  # noqa: E402, F401  (its model needs User)
