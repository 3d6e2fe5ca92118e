from django.urls import path

from feedback.studies import pages, participants

_STUDY = "training/studies/<uuid:study_id>/"
_SITTING = "studies/<uuid:study_id>/<uuid:video_id>/"

urlpatterns = [
    path("training/studies/", pages.StudiesPage.as_view(), name="studies"),
    path("training/studies/new/", pages.new, name="new_study"),
    path(_STUDY, pages.StudyPage.as_view(), name="study"),
    path(f"{_STUDY}close/", pages.close, name="close_study"),
    path(f"{_STUDY}retry/", pages.retry, name="retry_study"),
    path(f"{_STUDY}delete/", pages.delete, name="delete_study"),
    path("studies/", participants.OwnStudiesPage.as_view(), name="own_studies"),
    path(_SITTING, participants.SittingPage.as_view(), name="study_video"),
    path(f"{_SITTING}marks/", participants.mark, name="study_mark"),
    path(f"{_SITTING}rounds/", participants.submit, {"content": False}, name="study_round"),
    path(f"{_SITTING}last-round/", participants.submit, {"content": True}, name="study_last_round"),
]
