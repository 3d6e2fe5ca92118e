"""Which videos the shared models may learn from."""

from django.db.models import Q, QuerySet

from accounts.models import User
from library.models import Collection, Video


def teaching_videos(trainer: User | None = None) -> QuerySet[Video]:
    """With those that this admin would allow by training."""
    allowed = Q(audience=Collection.Audience.MEMBERS) | Q(teaches=True) | Q(owner=None)
    collections = Collection.objects.filter(allowed | Q(owner=trainer) if trainer else allowed)
    return Video.objects.filter(collection__in=collections)


def allow_own(admin: User, also: Q) -> None:
    """Only the collections that this training needs: those with labels, or with videos that match `also`."""
    needed = Q(labels__isnull=False) | also
    videos = Video.objects.filter(needed, collection__owner=admin)
    Collection.objects.filter(pk__in=videos.values("collection")).update(teaches=True)
