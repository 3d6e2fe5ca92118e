from django.urls import path

from library.corrections import views
from library.corrections.pages import CorrectPage

urlpatterns = [
    path("videos/<uuid:video_id>/correct/", CorrectPage.as_view(), name="correct"),
    path("videos/<uuid:video_id>/corrections/", views.add, name="add_correction"),
    path("videos/<uuid:video_id>/corrections/measure/", views.measure, name="measure_corrections"),
    path("videos/<uuid:video_id>/frames/<uuid:detection_id>/", views.frame_times, name="frame_times"),
]
