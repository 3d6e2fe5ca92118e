"""Django's admin, under this app's own login and roles."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator

from accounts.roles import require_admin
from accounts.views import sign_out


class RecordsSite(admin.AdminSite):
    site_header = site_title = "Reelrank"
    index_title = "All records"

    def has_permission(self, request: Any) -> bool:
        require_admin(request.user)
        return True

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))

    def logout(self, request: Any, extra_context: Any = None) -> Any:
        return sign_out(request)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """Django's own form would check the old password with no limit."""
        return redirect("password")

    password_change_done = password_change


class ReadOnly(admin.ModelAdmin[Any]):
    """For rows that are appended, or that only a job may write."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
