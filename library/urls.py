from django.urls import include, path

from library.views import collections, edits, media, tus, videos

urlpatterns = [
    path("sample/", videos.add_sample, name="add_sample"),
    path("uploads/", tus.create, name="uploads"),
    path("uploads/<uuid:upload_id>/", tus.transfer, name="upload"),
    path("collections/", collections.index, name="collections"),
    path("collections/new/", collections.edit, name="new_collection"),
    path("collections/<int:collection_id>/", collections.edit, name="collection"),
    path("videos/<uuid:video_id>/edit/", videos.edit, name="edit_video"),
    path("videos/<uuid:video_id>/mode/", videos.choose_mode, name="choose_mode"),
    path("videos/<uuid:video_id>/detect/", videos.detect_segments, name="detect_segments"),
    path("videos/<uuid:video_id>/stretches/", edits.add, name="add_edit"),
    path("videos/<uuid:video_id>/stretches/undo/", edits.undo, name="undo_edit"),
    path("videos/<uuid:video_id>/keep/", videos.keep_sample, name="keep_sample"),
    path("videos/<uuid:video_id>/analyse/", videos.analyse_again, name="analyse_again"),
    path("videos/<uuid:video_id>/dismiss/", videos.dismiss_failure, name="dismiss_failure"),
    path("videos/<uuid:video_id>/remove/", videos.remove, name="remove_video"),
    path("videos/<uuid:video_id>/pictures/<uuid:analysis_id>/<slug:name>.jpg", media.picture, name="picture"),
    path("videos/<uuid:video_id>/seen/<uuid:analysis_id>/", media.events, name="events"),
    path("videos/<uuid:video_id>/seen/<uuid:analysis_id>/<int:window>", media.tracks, name="tracks"),
    path("", include("library.jobs.urls")),
    path("", include("library.shelf.urls")),
    path("", include("library.streaming.urls")),
    path("", include("library.corrections.urls")),
    path("", include("library.notes.urls")),
    path("", include("library.words.urls")),
]
