"""Which videos the shared models may learn from."""

from django.db.models import Q, QuerySet

from accounts.models import User
from library.models import Collection, Video


def teaching_videos(trainer: User | None = None) -> QuerySet[Video]:
    """With those that this admin would allow by training."""
    allowed = Q(audience=Collection.Audience.MEMBERS) | Q(teaches=True) | Q(owner=None)
    collections = Collection.objects.filter(allowed | Q(owner=trainer) if trainer else allowed)
    return Video.objects.filter(collection__in=collections)


def needing_consent(admin: User, also: Q) -> QuerySet[Collection]:
    """The admin's own that a training would allow: those with labels, or with videos that match `also`."""
    videos = Video.objects.filter(Q(labels__isnull=False) | also, collection__owner=admin)
    return Collection.objects.filter(pk__in=videos.values("collection"), teaches=False)
