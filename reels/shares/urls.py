from django.urls import path, re_path

from reels.shares import pages, public

urlpatterns = [
    path("reels/links/", pages.LinksPage.as_view(), name="links"),
    path("reels/links/<uuid:share_id>/update/", pages.update, name="update_link"),
    path("reels/links/<uuid:share_id>/revoke/", pages.revoke, name="revoke_link"),
    path("reels/share/", pages.share_rally, name="share_rally"),
    path("reels/<uuid:reel_id>/share/", pages.SharePage.as_view(), name="share_reel"),
    path("reels/<uuid:reel_id>/links/", pages.create, name="new_link"),
    path("s/assets/<name>", public.asset, name="shared_asset"),
    path("s/<slug:token>", public.page, name="shared"),
    path("s/<slug:token>/video.mp4", public.video, name="shared_video"),
    path("s/<slug:token>/poster.jpg", public.poster, name="shared_poster"),
    re_path("^s/", public.nothing),
]
