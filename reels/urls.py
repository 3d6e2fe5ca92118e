from django.urls import include, path

from reels import pages, views

_of_a_reel = [
    path("", pages.ReelPage.as_view(), name="reel"),
    path("suggestions/", pages.suggestions, name="reel_suggestions"),
    path("add/", views.add, name="add_clip"),
    path("drop/", views.drop, name="drop_clip"),
    path("move/", views.move, name="move_clip"),
    path("undo/", views.undo, name="undo_reel_step"),
    path("choose/", views.choose_again, name="choose_reel"),
    path("name/", views.rename, name="rename_reel"),
    path("options/", views.set_options, name="reel_options"),
    path("originals/", views.set_originals, name="reel_originals"),
    path("uploads/<slot>/", views.upload, name="reel_upload"),
    path("delete/", views.delete, name="delete_reel"),
    path("files/<kind>", views.download, name="reel_file"),
    path("files/<kind>/make/", views.ask, name="make_reel_file"),
    path("files/<kind>/cancel/", views.cancel, name="cancel_reel_file"),
]

urlpatterns = [
    path("reels/", pages.reels, name="reels"),
    path("reels/new/", pages.new, name="new_reel"),
    path("reels/recent/", pages.recent, name="recent_reels"),
    path("reels/start/", views.start, name="start_reel"),
    path("reels/<uuid:reel_id>/", include(_of_a_reel)),
    path("", include("reels.shares.urls")),
]
