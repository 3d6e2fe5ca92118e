"""A user's named profiles: who sees them, and making, choosing, renaming and removing one."""

from collections.abc import Callable
from typing import Any
from uuid import UUID, uuid5

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts import push
from accounts.models import User
from feedback import log
from feedback.models import Entry, Profile

MOST_PROFILES = 20


def visible_profiles(user: User) -> QuerySet[Profile]:
    """The one rule on who sees a profile. One that was removed is its owner's alone."""
    profiles = Profile.objects.select_related("user")
    return profiles.filter(Q(user=user) | Q(removed=None) if user.is_admin else Q(user=user))


@transaction.atomic
def apply(user: User, change: Callable[..., None], profile: UUID | None = None, **values: Any) -> None:
    """`change` is one of the functions below. It is given the user's own profile, or with none the user."""
    change(get_object_or_404(user.profiles, pk=profile) if profile else user, **values)
    push.notify(push.user_topic(user.pk))


def id_for(user: User, client_id: UUID) -> UUID:
    return uuid5(client_id, user.tag)


def create(user: User, client_id: UUID, name: str) -> None:
    """The new profile is the one in use. Nothing happens if the user has sent this id before."""
    profile_id = id_for(user, client_id)
    if user.profiles.filter(pk=profile_id).exists():
        return
    if user.profiles.count() >= MOST_PROFILES:
        raise ValidationError(f"You can keep {MOST_PROFILES} profiles. Remove one, and delete it for good.")
    _check_unused(user.profiles.all(), name)
    user.profiles.create(pk=profile_id, name=name)


def rename(profile: Profile, name: str) -> None:
    _check_unused(profile.user.profiles.exclude(pk=profile.pk), name)
    profile.name = name
    profile.save()


def use(profile: Profile, client_id: UUID) -> None:
    """Nothing happens if the user has sent this id before, since they may have switched again by now."""
    if log.has(profile.user, client_id):
        return
    if profile.removed:
        raise ValidationError(f"“{profile.name}” was removed. Restore it first.")
    log.append(profile, client_id, Entry.Kind.USE)
    _choose(profile)


def _choose(profile: Profile) -> None:
    profile.chosen = timezone.now()
    profile.save()


def remove(profile: Profile) -> None:
    """Its log stays, and still takes what was entered offline."""
    if not profile.user.profiles.filter(removed=None).exclude(pk=profile.pk).exists():
        raise ValidationError("Your only profile cannot be removed. You can start it afresh.")
    profile.removed = profile.removed or timezone.now()
    profile.save()


def restore(profile: Profile) -> None:
    """The profile in use stays in use."""
    in_use = log.active_profile(profile.user)
    profile.removed = None
    profile.save()
    _choose(in_use)


def delete(profile: Profile) -> None:
    if not profile.removed:
        raise ValidationError("Only a removed profile can be deleted for good.")
    profile.delete()


def _check_unused(others: QuerySet[Profile], name: str) -> None:
    for other in others:
        if other.name.casefold() == name.casefold():
            raise ValidationError(
                f"You already have a {'removed ' * bool(other.removed)}profile named “{other.name}”."
            )
