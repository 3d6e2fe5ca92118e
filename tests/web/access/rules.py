"""Who may use each route. A route with no line here fails tests/web/test_access.py.

The key is the route's name, or its pattern if it has none. The value is one request or several, each with
the parties that must get a success; all others must be refused, and must change nothing. A path's
parameters and each "{name}" come from `World.ids`, unless `at` gives them. A post also carries a new
`client_id` and a span. `page` is for whole HTML pages, which are also opened in a browser.
"""

from dataclasses import dataclass, field
from functools import partial

from django.contrib import admin

from reels.formats import FORMATS
from tests.web.access.world import SECRET

NOBODY, OWNER, ADMINS = set(), {"owner"}, {"admin"}
MANAGERS = OWNER | ADMINS
SIGHTED = MANAGERS | {"viewer"}
VIEWERS = SIGHTED | {"blind"}
SCORERS = ADMINS | {"rater", "blind"}
SIGNED_IN = VIEWERS | {"member", "rater"}
ANYONE = SIGNED_IN | {"stranger"}


@dataclass(frozen=True)
class Rule:
    method: str
    who: set[str]
    fields: dict = field(default_factory=dict)
    """Bytes are sent as a file."""

    query: str = ""
    at: dict = field(default_factory=dict)
    path: str = ""
    """For a route that is a regular expression."""

    headers: dict = field(default_factory=dict)
    ok: int | None = None
    """By default 200, and for a post 204 or a redirect."""

    refused: int | None = None
    """Besides 403 and 404, and the way to signing in."""

    finds: set[str] | None = None
    """Those whose answer shows the private video. The others get the page without it."""

    found_by: str = SECRET
    is_page: bool = False


get, post, page = partial(Rule, "GET"), partial(Rule, "POST"), partial(Rule, "GET", is_page=True)

VIDEO = "{video_id}"
_NEW_ACCOUNT = {"username": "newcomer", "password1": "rally-on-clay", "password2": "rally-on-clay"}
_NEW_PASSWORD = {"new_password1": "volley-on-grass", "new_password2": "volley-on-grass"}
_MARK, _UNDO = {"satisfying": "true"}, {"undoes": "{entry_id}"}
_PROFILE, _REMOVED = {"profile": "{profile_id}"}, {"profile": "{removed_profile}"}
_STUDIED = {"video_id": "{uploaded_id}"}


def _found(query):
    return page(SIGNED_IN, query=query, finds=SIGHTED, found_by="{video_id}/#t=")


_ACCOUNTS = {
    "healthz": get(ANYONE),
    "login": page({"stranger"}, refused=302),
    "logout": post(SIGNED_IN),
    "password": page(SIGNED_IN),
    "sign_up": (page(ANYONE), post(ANYONE, _NEW_ACCOUNT)),
    "join": (
        page(ANYONE, at={"token": "{invitation}"}),
        post(ANYONE, _NEW_ACCOUNT, at={"token": "{invitation}"}),
        page(ANYONE, at={"token": "{reset}"}, ok=410),
    ),
    "reset_password": (
        page(ANYONE, at={"token": "{reset}"}),
        post(ANYONE, _NEW_PASSWORD, at={"token": "{reset}"}),
        post(NOBODY, _NEW_PASSWORD, at={"token": "{invitation}"}, refused=410),
    ),
    "people": (page(ADMINS), post(ADMINS, {"role": "admin"})),
    "switch_sign_up": post(ADMINS, {"open": "false"}),
    "change_person": post(ADMINS, {"role": "admin"}),
    "offer_reset": post(ADMINS),
    "withdraw": post(ADMINS, at={"link_id": "{invitation_id}"}),
    "withdraw_reset": post(ADMINS, at={"link_id": "{reset_id}"}),
    "tokens": (page(SIGNED_IN), post(SIGNED_IN, {"name": "Script"}, ok=200)),
    "revoke_token": post(OWNER),
    "own_data": page(SIGNED_IN),
    "own_archive": get(SIGNED_IN, query="uploads"),
    "own_file": get(OWNER, at={"video_id": "{uploaded_id}", "position": 0}),
}

_SERVER = {
    "status": page(ADMINS),
    **dict.fromkeys(["retry_all_jobs", "retry_any_job", "cancel_any_job"], post(ADMINS)),
    **dict.fromkeys(["cancel_work", "retry_work"], post(ADMINS, at={"kind": "train"})),
    "search_settings": page(ADMINS),
    **dict.fromkeys(["search_on", "search_off", "search_forget"], post(ADMINS)),
    "folders": page(ADMINS),
    "add_folder": post(ADMINS, {"path": "{folder}"}),
    "change_folder": post(ADMINS, {"action": "scan"}),
    "retry_file": post(ADMINS, at={"file_id": "{skipped_id}"}),
    "storage": (page(ADMINS), post(ADMINS, {"user": "{user_id}", "gigabytes": 5})),
}

_CHECKED = {"size": 1, "modified": 1, "samples": b"x"}
_LIBRARY = {
    "library": (
        page(SIGNED_IN, finds=VIEWERS),
        *(
            page(SIGNED_IN, query=query, finds=VIEWERS)
            for query in ("q=yzzy", "video={video_id}", "collection={collection_id}", "waiting")
        ),
    ),
    "bin": page(SIGNED_IN, finds=MANAGERS),
    "add_sample": post(SIGNED_IN),
    "uploads": (
        post(SIGNED_IN, headers={"Upload-Length": "9", "Upload-Metadata": "filename YS5tcDQ="}, ok=201),
        post(
            OWNER,
            headers={"Upload-Length": "9", "Upload-Metadata": "filename YS5tcDQ=,collection {collection64}"},
            ok=201,
        ),
    ),
    "upload": (Rule("HEAD", OWNER), Rule("DELETE", OWNER, ok=204)),
    "sort_uploads": post(SIGNED_IN, {"path": "a.mp4", "size": 9}, ok=200),
    "check_upload": (
        post(SIGNED_IN, _CHECKED, ok=200),
        post(OWNER, _CHECKED | {"collection": "{collection_id}"}, ok=200),
    ),
    "collections": page(SIGNED_IN, finds=OWNER),
    "new_collection": (page(SIGNED_IN), post(SIGNED_IN, {"name": "Club", "audience": "private"})),
    "collection": (page(OWNER), post(OWNER, {"name": "Club", "audience": "members"})),
    "change_videos": (
        post(MANAGERS, {"videos": VIDEO, "add_tags": "new"}, refused=400),
        post(NOBODY, {"videos": VIDEO, "collection": "{members_collection}"}, refused=400),
    ),
    **dict.fromkeys(["analyse_videos", "remove_videos"], post(MANAGERS, {"videos": VIDEO}, refused=400)),
    **dict.fromkeys(
        ["restore_videos", "destroy_videos"], post(MANAGERS, {"videos": "{binned_id}"}, refused=400)
    ),
}

_A_VIDEO = {
    "match": (page(VIEWERS), page(VIEWERS, at={"video_id": "{waiting_id}"})),
    **dict.fromkeys(["stream", "stream_about", "playlist", "piece", "moment_picture"], get(VIEWERS)),
    **dict.fromkeys(["events", "tracks", "notes"], get(VIEWERS)),
    "picture": get(VIEWERS, at={"name": "poster"}),
    "attention": get(SIGHTED, query="at=0"),
    "edit_video": (page(MANAGERS), post(MANAGERS, {"title": "New", "collection": "{collection_id}"})),
    "choose_mode": post(MANAGERS, {"mode": "fixed"}),
    **dict.fromkeys(["detect_segments", "keep_sample", "analyse_again", "remove_video"], post(MANAGERS)),
    **dict.fromkeys(["dismiss_failure", "cancel_analysis", "measure_corrections"], post(MANAGERS)),
    "add_edit": post(MANAGERS, {"kind": "exclude"}),
    "undo_edit": post(MANAGERS, {"undoes": "{edit_id}"}),
    "correct": page(MANAGERS),
    "add_correction": post(MANAGERS, {"kind": "trim", "spans_s": "[[2, 4]]"}),
    "frame_times": get(MANAGERS),
    "note_remark": post(VIEWERS, {"text": "Well played"}),
    "note_players": post(MANAGERS, {"player_1": "Ann"}),
    "note_winner": post(MANAGERS, {"side": 2}),
    "note_hide": post(MANAGERS, {"remark": "{remark_id}"}),
}

_FEEDBACK = {
    "home": page(SIGNED_IN, finds=VIEWERS),
    **dict.fromkeys(["taste_test", "sessions", "profile", "profiles"], page(SIGNED_IN)),
    "rallies": (
        page(SIGNED_IN),
        *map(_found, ["video={video_id}", "q=yzzy", "words=crowd", "note=yzzy", "playing=Ben"]),
    ),
    **dict.fromkeys(["match_marks", "match_plays", "match_sessions", "match_settings"], post(VIEWERS, _MARK)),
    "match_rounds": post(SIGHTED, refused=400),
    "match_undo": post(VIEWERS, _UNDO),
    **{
        f"{scope}_{name}": rule
        for scope in ("library", "test")
        for name, rule in {
            "marks": post(VIEWERS, _MARK | {"video": VIDEO}),
            "plays": post(VIEWERS, {"video": VIDEO}),
            "rounds": post(SIGNED_IN),
            "sessions": post(SIGNED_IN),
            "settings": post(SIGNED_IN, {"m": 5}),
            "undo": post(SIGNED_IN, _UNDO),
        }.items()
    },
    "taste_settings": post(SIGNED_IN, {"m": 5}),
    "undo_entry": post(SIGNED_IN, _UNDO),
    "set_weights": post(SIGNED_IN, {"visual": 1, "audio": 2, "temporal": 3}),
    "reset_taste": (post(SIGNED_IN), post(OWNER, _PROFILE, refused=400)),
    "create_profile": post(SIGNED_IN, {"name": "Coach"}),
    **dict.fromkeys(["use_profile", "remove_profile"], post(OWNER, _PROFILE)),
    "rename_profile": post(OWNER, _PROFILE | {"name": "Coach"}),
    **dict.fromkeys(["restore_profile", "delete_profile"], post(OWNER, _REMOVED)),
    **dict.fromkeys(["export_profile", "export_marks"], get(MANAGERS)),
    "compare_profiles": page(ADMINS, query="compare={profile_id}"),
    "view_profile": page(ADMINS),
}

_TRAINING = {
    "training": page(SCORERS, finds=SCORERS & VIEWERS),
    "finish_all": post(SCORERS),
    "scoring": page(SCORERS & VIEWERS),
    "add_label": post(SCORERS & VIEWERS, {"score": 0.5}),
    "undo_label": post(SCORERS & VIEWERS, {"undoes": "{label_id}"}),
    "finish_video": post(SCORERS & VIEWERS),
    **dict.fromkeys(["close_all", "close_video"], post(ADMINS, {"closed": "true"})),
    **dict.fromkeys(["agreement", "models", "accuracy", "cuts", "studies", "study"], page(ADMINS)),
    **dict.fromkeys(["leave_out", "leave_out_all", "train", "remove_cut"], post(ADMINS)),
    **dict.fromkeys(["make_live", "make_scene_live"], post(ADMINS, at={"mode": "broadcast"})),
    "import_model": post(ADMINS, {"file": b"no model"}),
    "export_model": get(ADMINS),
    "add_cut": post(ADMINS, {"match": "{open_id}", "edit": VIDEO}, refused=400),
    "label_files": (page(ADMINS), post(ADMINS, {"file": b"start,end,score\n5,15,0.4\n"})),
    "label_file": page(ADMINS, at={"file_id": "{held_file}"}, query="video={open_id}"),
    "undo_label_file": post(ADMINS, at={"file_id": "{done_file}"}),
    "export_labels": tuple(get(ADMINS, query=f"format={each}&rounds=on") for each in ("csv", "xlsx")),
    "new_study": page(ADMINS),
    **dict.fromkeys(["close_study", "retry_study"], post(ADMINS)),
    "delete_study": post(ADMINS, at={"study_id": "{closed_study}"}),
    "own_studies": page(SIGNED_IN, finds=VIEWERS - ADMINS),
    "study_video": page(VIEWERS - ADMINS, at=_STUDIED),
    "study_mark": post(SIGHTED - ADMINS, _MARK | {"row": "{study_row}"}, at=_STUDIED, refused=400),
    **dict.fromkeys(
        ["study_round", "study_last_round"], post(SIGHTED - ADMINS, {"round": 1}, at=_STUDIED, refused=400)
    ),
}

_REELS = {
    **dict.fromkeys(["reels", "links"], page(SIGNED_IN)),
    "recent_reels": get(SIGNED_IN),
    "new_reel": (
        page(SIGNED_IN, finds=SIGHTED),
        page(SIGNED_IN, query="video={video_id}", finds=SIGHTED),
        post(SIGHTED, query="video={video_id}", refused=400),
    ),
    **dict.fromkeys(["start_reel", "share_rally"], post(SIGHTED, {"video": VIDEO}, refused=400)),
    **dict.fromkeys(["reel", "share_reel"], page(OWNER)),
    "reel_suggestions": get(OWNER),
    "add_clip": post(OWNER, {"video": "{open_id}"}),
    "drop_clip": post(OWNER, {"key": "{key}"}),
    "move_clip": post(OWNER, {"key": "{key}", "place": 0}),
    **dict.fromkeys(["undo_reel_step", "choose_reel", "reel_originals", "delete_reel"], post(OWNER)),
    **dict.fromkeys(["rename_reel", "new_link"], post(OWNER, {"title": "New"})),
    "reel_options": post(OWNER, {"shape": "1:1"}),
    "reel_upload": post(OWNER, {"remove": "on"}, at={"slot": "music"}),
    "reel_file": tuple(get(OWNER, at={"kind": kind}) for kind in FORMATS),
    **dict.fromkeys(["make_reel_file", "cancel_reel_file"], post(OWNER, at={"kind": "csv"})),
    "update_link": post(OWNER),
    "revoke_link": post(MANAGERS),
    "shared": page(ANYONE),
    **dict.fromkeys(["shared_video", "shared_poster"], get(ANYONE)),
    "shared_asset": get(ANYONE, at={"name": "page.css"}),
    "^s/": page(ANYONE, path="/s/no/such/link", ok=404),
}


def _records():
    """Django's admin. A row is `{app_model}`, the first of its kind. Nobody adds or deletes one there."""
    rules = {
        "admin:index": page(ADMINS),
        "admin:app_list": page(ADMINS, path="/admin/library/"),
        "admin:login": get(ANYONE, ok=302),
        "admin:logout": post(ADMINS),
        **dict.fromkeys(["admin:password_change", "admin:password_change_done"], get(ADMINS, ok=302)),
        "admin:jsi18n": get(ADMINS),
        "admin:autocomplete": get(ADMINS, query="app_label=library&model_name=job&field_name=video"),
        "admin:view_on_site": get(ADMINS, path="/admin/r/{video_kind}/{video_id}/", ok=302),
        "admin/(?P<url>.*)$": get(ADMINS, path="/admin/library", ok=301),
    }
    for model in admin.site._registry:
        name = (label := model._meta.label_lower).replace(".", "_")
        row = {"object_id": f"{{{name}}}"}
        rules |= {
            f"admin:{name}_changelist": page(ADMINS),
            f"admin:{name}_change": page(ADMINS, at=row),
            f"admin:{name}_history": page(ADMINS, at=row),
            f"admin:{name}_add": get(NOBODY),
            f"admin:{name}_delete": post(NOBODY, {"post": "yes"}, at=row),
            f"admin/{label.replace('.', '/')}/<path:object_id>/": get(ADMINS, at=row, ok=302),
        }
    return rules


_API = {
    "api_reference": page(SIGNED_IN),
    "api_schema": get(ANYONE),
    # It takes tokens alone. tests/web/api/test_rules.py has the table of its operations.
    "api": get(NOBODY, path="/api/v1/videos/{video_id}", refused=401),
}

RULES = _ACCOUNTS | _SERVER | _LIBRARY | _A_VIDEO | _FEEDBACK | _TRAINING | _REELS | _API | _records()
