from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import invitations, push
from accounts.forms import InviteForm, JoinForm
from accounts.models import Invitation, User
from accounts.roles import SignedInRequest, require_admin


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, nobody_yet=not User.objects.exists())


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        push.notify(push.user_topic(form.user.pk))
        messages.success(self.request, "Your password is changed, and your other devices are signed out.")
        return response


@require_POST
def sign_out(request: SignedInRequest) -> HttpResponse:
    topic = push.user_topic(request.user.pk)
    auth.logout(request)
    push.notify(topic)
    return redirect("login")


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    form = JoinForm(request.POST if request.method == "POST" else None)
    invitation = invitations.find(token)
    if invitation and form.is_valid():
        user = form.save(commit=False)
        user.role = invitation.role
        with transaction.atomic():
            # Of two people who race for one link, only one deletes it.
            used, _ = invitation.delete()
            if used:
                user.save()
        if used:
            auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("home")
        invitation = None
    context = {"form": form, "invitation": invitation}
    return render(request, "accounts/join.html", context, status=200 if invitation else 410)


@never_cache
def people(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    form = InviteForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        path = invitations.invite(form.cleaned_data["role"], request.user)
        link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
        request.session["new_link"] = link  # shown once, after a redirect, so that a reload makes no second
        return redirect(request.get_full_path())
    context = {
        "form": form,
        "link": request.session.pop("new_link", None),
        "people": User.objects.order_by("username"),
        "invitations": invitations.open_invitations(),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def withdraw_invitation(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    require_admin(request.user)
    Invitation.objects.filter(pk=invitation_id).delete()
    return redirect("people")
