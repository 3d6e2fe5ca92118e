from django.urls import include, path

from library.views import bulk, shelf, storage, tus

urlpatterns = [
    path("library/", shelf.LibraryPage.as_view(), name="library"),
    path("library/change/", bulk.change, name="change_videos"),
    path("library/analyse/", bulk.analyse_again, name="analyse_videos"),
    path("library/remove/", bulk.remove, name="remove_videos"),
    path("library/bin/", shelf.BinPage.as_view(), name="bin"),
    path("library/bin/restore/", bulk.restore, name="restore_videos"),
    path("library/bin/delete/", bulk.destroy, name="destroy_videos"),
    path("uploads/sort/", tus.sort_out, name="sort_uploads"),
    path("uploads/check/", tus.check, name="check_upload"),
    path("storage/", storage.storage, name="storage"),
    path("", include("library.folders.urls")),
]
