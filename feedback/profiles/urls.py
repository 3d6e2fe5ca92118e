from django.urls import path

from feedback.profiles import comparing, export, pages, views

urlpatterns = [
    path("profile/", pages.ProfilePage.as_view(), name="profile"),
    path("profile/weights/", views.set_weights.as_view(), name="set_weights"),
    path("profile/reset/", views.reset.as_view(), name="reset_taste"),
    path("profiles/", pages.ProfilesPage.as_view(), name="profiles"),
    path("profiles/new/", views.create, name="create_profile"),
    path("profiles/use/", views.use, name="use_profile"),
    path("profiles/rename/", views.rename, name="rename_profile"),
    path("profiles/remove/", views.remove, name="remove_profile"),
    path("profiles/restore/", views.restore, name="restore_profile"),
    path("profiles/delete/", views.delete, name="delete_profile"),
    path("profiles/<uuid:profile_id>/profile.json", export.whole, name="export_profile"),
    path("profiles/<uuid:profile_id>/marks.csv", export.marks, name="export_marks"),
    path("people/profiles/", comparing.compare, name="compare_profiles"),
    path(
        "people/<int:user_id>/profiles/<uuid:profile_id>/",
        pages.AdminsProfilePage.as_view(),
        name="view_profile",
    ),
]
