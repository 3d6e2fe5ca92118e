from django.urls import path

from ranking.cuts import views

urlpatterns = [
    path("training/cuts/", views.CutsPage.as_view(), name="cuts"),
    path("training/cuts/add/", views.add, name="add_cut"),
    path("training/cuts/<int:cut_id>/remove/", views.remove, name="remove_cut"),
]
