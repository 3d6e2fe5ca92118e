from django.urls import path

from feedback.accuracy.pages import AccuracyPage

urlpatterns = [path("training/accuracy/", AccuracyPage.as_view(), name="accuracy")]
