"""Collections, and who sees each."""

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from accounts.roles import SignedInRequest
from library.access import own_collections
from library.forms import CollectionForm
from library.models import Collection


def with_sizes(user: User) -> QuerySet[Collection]:
    size = Count("videos", filter=Q(videos__binned=None))
    return own_collections(user).annotate(size=size).order_by("name", "id")


def index(request: SignedInRequest) -> HttpResponse:
    return render(request, "library/collections.html", {"collections": with_sizes(request.user)})


def edit(request: SignedInRequest, collection_id: int | None = None) -> HttpResponse:
    if collection_id is None:
        collection = Collection(owner=request.user)
    else:
        collection = get_object_or_404(own_collections(request.user), pk=collection_id)
    form = CollectionForm(request.POST or None, instance=collection)
    if not form.is_valid():
        return render(request, "library/edit_collection.html", {"form": form})
    form.save()
    messages.success(request, f"Saved “{collection.name}”.")
    return redirect("collections")
