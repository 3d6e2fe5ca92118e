from django.urls import path

from ranking.desk import pages, views

urlpatterns = [
    path("training/", pages.TrainingPage.as_view(), name="training"),
    path("training/finish/", views.finish, name="finish_all"),
    path("training/closed/", views.close, name="close_all"),
    path("training/agreement/", pages.AgreementPage.as_view(), name="agreement"),
    path("training/agreement/leave-out/", views.leave_out_non_rallies, name="leave_out_all"),
    path("videos/<uuid:video_id>/score/", pages.DeskPage.as_view(), name="scoring"),
    path("videos/<uuid:video_id>/labels/", views.add_label, name="add_label"),
    path("videos/<uuid:video_id>/labels/undo/", views.undo_label, name="undo_label"),
    path("videos/<uuid:video_id>/labels/finish/", views.finish, name="finish_video"),
    path("videos/<uuid:video_id>/labels/closed/", views.close, name="close_video"),
    path("videos/<uuid:video_id>/labels/leave-out/", views.leave_out_non_rallies, name="leave_out"),
]
