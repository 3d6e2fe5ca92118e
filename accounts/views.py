"""Ways in and out of one's own account."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import addresses, guessing, invitations, push, resets
from accounts.forms import ChangePasswordForm, JoinForm, SignInForm
from accounts.models import Invitation, PasswordReset, User
from accounts.roles import SignedInRequest
from reelrank.errors import BadInput

_CHANGED = "Your password is changed, and your other devices are signed out."


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        state = {"nobody_yet": not User.objects.exists(), "open": invitations.sign_up_is_open()}
        return super().get_context_data(**kwargs, **state)

    def form_valid(self, form: Any) -> HttpResponse:
        return guessing.know_browser(self.request, super().form_valid(form), form.get_user())


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("home")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"request": self.request}

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        PasswordReset.objects.filter(user=form.user).delete()
        push.notify(push.user_topic(form.user.pk))
        messages.success(self.request, _CHANGED)
        return guessing.know_browser(self.request, response, form.user)


@require_POST
def sign_out(request: SignedInRequest) -> HttpResponse:
    topic = push.user_topic(request.user.pk)
    auth.logout(request)
    push.notify(topic)
    return redirect("login")


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := Invitation.find(token)):
        return _gone(request)
    if (form := JoinForm(_posted(request))).is_valid():
        try:
            user = form.save(commit=False)
            return _enter(request, user) if invitations.accept(invitation, user) else _gone(request)
        except BadInput as error:
            form.add_error(None, str(error))
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


@login_not_required
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    is_open = invitations.sign_up_is_open()
    if not is_open or addresses.may_be_rebound(request):
        return render(request, "accounts/no_sign_up.html", {"open": is_open}, status=403)
    form, address, status = JoinForm(_posted(request)), addresses.client_address(request), 200
    if form.is_valid():
        try:
            invitations.check_room(address)  # before the password is hashed, which is the dear part
            invitations.sign_up(user := form.save(commit=False), address)
            return _enter(request, user)
        except BadInput as error:
            form.add_error(None, str(error))
            status = 429 if isinstance(error, invitations.TooMany) else 200
    return render(request, "accounts/join.html", {"form": form}, status=status)


@login_not_required
@never_cache
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    if not (reset := PasswordReset.find(token)):
        return _gone(request)
    if not (form := SetPasswordForm(reset.user, _posted(request))).is_valid():
        return render(request, "accounts/reset.html", {"form": form, "reset": reset})
    if not resets.use(reset, user := form.save(commit=False)):
        return _gone(request)
    response = _enter(request, user)
    messages.success(request, _CHANGED)
    return response


def _posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    """In place of whoever was signed in here, whose other tabs must go too."""
    if before := request.user.pk:
        auth.logout(request)
        push.notify(push.user_topic(before))
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return guessing.know_browser(request, redirect("home"), user)


def _gone(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/gone.html", status=410)
