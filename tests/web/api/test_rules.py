"""Every operation, with the token of every kind of user. One with no rule here fails."""

import re
import uuid

from django.conf import settings as site
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.stocked import restart
from tests.web.api.steps import ROOT, operations
from tests.web.api.world import PRIVATE, SECRET, World

OWNER, ADMINS = {"owner"}, {"admin"}
MANAGERS = OWNER | ADMINS
SIGHTED = MANAGERS | {"viewer"}
VIEWERS = SIGHTED | {"blind"}
SCORERS = ADMINS | {"blind"}
ANYONE = VIEWERS | {"member"}

SPAN = {"start_s": 1.9, "end_s": 4.1}
RALLY, MATCH = SPAN | {"video": "{video_id}"}, {"video": "{video_id}"}

BY_PARTIES = (
    (
        ANYONE,
        """get_me list_collections make_collection put_file begin_upload list_videos add_sample list_bin
        rank_library list_marks list_rounds get_taste change_settings set_weights reset_taste list_profiles
        make_profile list_reels list_links undo""",
    ),
    (
        VIEWERS,
        """get_video stream playlist piece picture moment_picture list_segments list_notes add_remark add_mark
        add_play begin_session""",
    ),
    (SIGHTED, "rank_video get_session end_round make_reel make_players_reels make_reel_of_rally"),
    (
        MANAGERS,
        """change_video bin_video analyse_again cancel_analysis restore_video destroy_video list_edits
        add_stretch add_correction undo_edit set_players set_winner get_profile export_profile get_link
        revoke_link""",
    ),
    (
        OWNER,
        """get_collection change_collection find_offset send_chunk get_upload discard_upload rename_profile
        use_profile remove_profile restore_profile delete_profile get_reel change_reel delete_reel list_clips
        add_clip move_clip drop_clip choose_again undo_reel_step upload_to_reel remove_from_reel list_files
        get_file make_file cancel_file download_file share_reel update_link""",
    ),
    (SCORERS, "list_waiting list_to_score add_label undo_label finish_scoring"),
    (
        ADMINS,
        "import_folder list_folders list_labels close_scoring get_status list_jobs retry_job cancel_job",
    ),
)
RULES = {name: who for who, names in BY_PARTIES for name in names.split()}

BODIES = {f"{verb}_collection": {"name": "New"} for verb in ("make", "change")}
BODIES |= {f"{verb}_profile": {"name": "New"} for verb in ("make", "rename")}
BODIES |= {name: {"title": "New"} for name in ("change_video", "change_reel")}
BODIES |= dict.fromkeys(("add_play", "make_reel_of_rally", "add_clip"), RALLY)
BODIES |= dict.fromkeys(("begin_session", "end_round"), MATCH)
BODIES |= {name: {"undoes": "{entered_id}"} for name in ("undo", "undo_edit", "undo_label")}
BODIES |= {
    "add_mark": RALLY | {"satisfying": True},
    "add_stretch": SPAN | {"kind": "exclude"},
    "add_correction": SPAN | {"kind": "trim", "spans_s": [[2, 4]]},
    "add_remark": SPAN | {"text": "Deep"},
    "set_players": SPAN | {"sides": [["Ann"], []]},
    "set_winner": SPAN | {"side": 1},
    "add_label": SPAN | {"score": 0.5},
    "close_scoring": {"closed": True},
    "change_settings": {"m": 3},
    "set_weights": {"visual": 1, "audio": 1, "temporal": 1},
    "move_clip": {"place": 1},
    "import_folder": {"path": "{folder}"},
    "send_chunk": b"chunk",
    "upload_to_reel": encode_multipart(BOUNDARY, {"file": ContentFile(b"picture", "logo.png")}),
}
PATHS = {
    "restore_video": "/bin/{binned_id}/restore",
    "destroy_video": "/bin/{binned_id}",
    "delete_profile": "/profiles/{removed_id}",
    "get_session": "/session?video={video_id}",
}
OPTIONS = {
    "upload_to_reel": {"content_type": MULTIPART_CONTENT},
    "send_chunk": {"headers": {"Upload-Offset": "0"}},
} | {name: {"headers": {"Upload-Length": "100"}} for name in ("put_file", "begin_upload")}


def attempt(program, method, path, name, ids):
    """The answer, and whether it wrote anything. Whatever it did write is rolled back."""
    body, writes = BODIES.get(name), []
    if isinstance(body, dict):
        body = {key: each.format(**ids) if isinstance(each, str) else each for key, each in body.items()}

    def note(execute, sql, *rest):
        writes.append(sql.startswith(("INSERT", "UPDATE", "DELETE")) and "accounts_token" not in sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        answer = program.send(method, PATHS.get(name, path).format(**ids), body, **OPTIONS.get(name, {}))
        transaction.set_rollback(True)
    if any(writes):
        restart()  # a log in memory may have read the row that is gone
    return answer, any(writes)


def test_every_operation_lets_in_only_those_that_its_rule_names(tmp_path, settings):
    assert sorted(each["operationId"] for *_, each in operations()) == sorted(RULES)
    settings.PUBLIC_URL = "https://video.example.org"
    world, stranger, breaches = World(tmp_path), Client(), []
    absent = world.ids | {"video_id": uuid.uuid4()}
    kept = {
        SECRET: VIEWERS,
        str(world.ids["video_id"]): VIEWERS,
        PRIVATE: MANAGERS,
        str(site.DATA_DIR): ADMINS,
    }
    for method, path, operation in operations():
        name = operation["operationId"]
        assert stranger.generic(method, ROOT + path.format(**world.ids)).status_code == 401
        for party, program in world.programs.items():
            answer, wrote = attempt(program, method, path, name, world.ids)
            status, text = answer.status_code, answer.body.decode(errors="replace")
            if party in RULES[name]:
                holds = status < 300
            else:  # a filter that finds no rally for a reel gives 422
                holds = status in (403, 404, 422 * name.endswith(("_reel", "_reels"))) and not wrote
            if party == "member":
                holds &= status == attempt(program, method, path, name, absent)[0].status_code
            if party == "blind" and name != "list_to_score":  # which has their own
                holds &= not re.search(r'"(score|hd|place)": ?\d', text)
            if not holds or any(word in text for word, who in kept.items() if party not in who):
                breaches.append(f"{party}, {name}: {status} {text[:200]}")
    assert not breaches, "\n".join(breaches)
