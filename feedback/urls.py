from django.urls import URLPattern, include, path

from feedback import heat, pages, views
from feedback.models import Entry

_OF_A_SESSION = {
    "marks": views.mark,
    "plays": views.play,
    "rounds": views.end_round,
    "sessions": views.begin_session,
    "settings": views.change_settings,
    "undo": views.step_back,
}


def _entries(prefix: str, scope: Entry.Scope) -> list[URLPattern]:
    return [
        path(f"{prefix}{name}/", entry.as_view(), {"scope": scope.value}, name=f"{scope}_{name}")
        for name, entry in _OF_A_SESSION.items()
    ]


urlpatterns = [
    path("", pages.HomePage.as_view(), name="home"),
    path("videos/<uuid:video_id>/", pages.MatchPage.as_view(), name="match"),
    path("videos/<uuid:video_id>/attention/", heat.attention, name="attention"),
    path("taste-test/", pages.TasteTestPage.as_view(), name="taste_test"),
    path("sessions/", pages.SessionsPage.as_view(), name="sessions"),
    *_entries("for-you/", Entry.Scope.LIBRARY),
    *_entries("videos/<uuid:video_id>/", Entry.Scope.MATCH),
    *_entries("taste-test/", Entry.Scope.TEST),
    path("profile/settings/", views.change_settings.as_view(), name="taste_settings"),
    path("profile/undo/", views.undo.as_view(), name="undo_entry"),
    path("", include("feedback.browse.urls")),
    path("", include("feedback.profiles.urls")),
    path("", include("feedback.accuracy.urls")),
    path("", include("feedback.studies.urls")),
    path("", include("feedback.sheets.urls")),
]
