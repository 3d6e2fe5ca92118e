from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts import people, push
from accounts.forms import NameForm
from accounts.models import User
from accounts.records import ReadOnly

admin.site.unregister(Group)  # the role decides


@admin.register(User)
class People(ReadOnly):
    """Only the name is changed here. The People page guards the rest."""

    form = NameForm
    list_filter = ["role", "is_active"]
    search_fields = ["username"]
    ordering = ["username"]
    readonly_fields = ["role", "is_active", "last_login", "date_joined"]
    list_display = ("username", *readonly_fields)
    fields = ("username", *readonly_fields)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return people.everyone().order_by(*self.ordering)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.save(update_fields=["username"])
        push.notify(push.ACCESS)
