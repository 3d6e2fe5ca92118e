from django.urls import path

from accounts import people_page, views
from accounts.models import Invitation, PasswordReset

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="login"),
    path("sign-out/", views.sign_out, name="logout"),
    path("sign-up/", views.sign_up, name="sign_up"),
    path("password/", views.ChangePassword.as_view(), name="password"),
    path("password/<slug:token>/", views.reset_password, name="reset_password"),
    path("join/<slug:token>/", views.join, name="join"),
    path("people/", people_page.show, name="people"),
    path("people/sign-up/", people_page.switch_sign_up, name="switch_sign_up"),
    path("people/<int:user_id>/", people_page.change, name="change_person"),
    path("people/<int:user_id>/password/", people_page.offer_reset, name="offer_reset"),
    *(
        path(f"people/{part}/<int:link_id>/withdraw/", people_page.withdraw, {"kind": kind}, name=name)
        for part, kind, name in [
            ("invitations", Invitation, "withdraw"),
            ("passwords", PasswordReset, "withdraw_reset"),
        ]
    ),
]
