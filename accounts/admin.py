from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest, HttpResponse

from accounts import push
from accounts.models import User

admin.site.unregister(Group)  # the role decides


@admin.register(User)
class People(UserAdmin[User]):
    """People join by invitation. An account is made inactive, never deleted: its labels would go too."""

    list_display = ["username", "role", "is_active", "last_login", "date_joined"]
    list_filter = ["role", "is_active"]
    search_fields = ["username"]
    fieldsets = [(None, {"fields": ["username", "password", "role", "is_active", "last_login"]})]
    filter_horizontal = []

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Nobody takes away their own rights, so one admin always remains."""
        return ["last_login", *(["role", "is_active"] if obj == request.user else [])]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: forms.ModelForm[User], change: bool) -> None:
        obj.is_superuser &= obj.is_admin
        obj.save()
        push.notify(push.ACCESS)

    def user_change_password(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().user_change_password(request, *args, **kwargs)
        if request.method == "POST":
            push.notify(push.ACCESS)
        return response
