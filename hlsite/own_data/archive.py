"""All of a user's data as one zip file, made while it is sent."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import User
from hlsite.own_data.holdings import HOLDINGS, Holding
from library.access import visible_videos
from library.models import SourceFile
from ranking.blind import unfinished_ids
from reels.access import own_reels
from reels.outputs import plain_name

FORMAT = 1
_BATCH, _BLOCK_BYTES = 2000, 2**20
_ACCOUNT = ("username", "role", "date_joined", "last_login")

_as_json = partial(json.dumps, cls=DjangoJSONEncoder, ensure_ascii=False)


def uploads_of(user: User) -> QuerySet[SourceFile]:
    """In the bin too. What was imported in place is the server's, and stays where it is."""
    own = SourceFile.objects.filter(video__collection__owner=user, location__startswith="videos/")
    return own.select_related("video").order_by("-video__created", "position")


def archive(user: User, *, with_uploads: bool) -> Iterator[bytes]:
    """In constant memory, and with nothing written to the disk, which may be full."""
    sent = _Outgoing()
    with zipfile.ZipFile(sent, "w") as zipped:
        for name, blocks, compression in _members(user, with_uploads):
            member = zipfile.ZipInfo(name, timezone.now().timetuple()[:6])
            member.compress_type, member.external_attr = compression, 0o644 << 16
            with zipped.open(member, "w", force_zip64=True) as file:
                for block in blocks:
                    file.write(block)
                    yield sent.taken()
    yield sent.taken()


class _Outgoing:
    """It cannot seek, so zipfile puts each size after its file."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def taken(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _members(user: User, with_uploads: bool) -> Iterator[tuple[str, Iterable[bytes], int]]:
    hidden = [str(each) for each in unfinished_ids(user)]
    videos = _video_files(user)
    files = _reel_files(user) | ({name: file.path for name, file in videos.items()} if with_uploads else {})
    listed = [
        {"video": each.video_id, "name": each.original_name, "file": name} for name, each in videos.items()
    ]
    account = {"format": FORMAT, "exported": timezone.now()} | {key: getattr(user, key) for key in _ACCOUNT}
    texts = {
        "README.txt": [render_to_string("own_data/readme.txt", {"hidden": len(hidden)}).encode()],
        "account.json": [_as_json(account, indent=1).encode()],
        **{
            f"{each.file}.json": _table(_rows(each, user), hidden * each.ranked)
            for each in HOLDINGS
            if each.file
        },
        "titles.json": _table([visible_videos(user).order_by("created").values("id", "title")]),
        "uploads.json": _table([listed]),
    }
    for name, blocks in texts.items():
        yield name, blocks, zipfile.ZIP_DEFLATED
    if not connection.in_atomic_block:
        connection.close()  # the rest may take hours
    for name, path in files.items():
        if path.is_file():  # it may have been deleted meanwhile
            yield name, _blocks(path), zipfile.ZIP_STORED


def _rows(holding: Holding, user: User) -> Iterator[list[dict[str, Any]]]:
    """A query for each batch, since one that stayed open would keep SQLite's writers waiting."""
    rows = holding.rows(user).filter(holding.exported).order_by("pk").values("pk", *holding.columns)
    left = rows
    while batch := list(left[:_BATCH]):
        left = rows.filter(pk__gt=batch[-1]["pk"])
        yield [{name.rpartition("__")[2]: row[name] for name in holding.columns} for row in batch]


def _table(batches: Iterable[Iterable[object]], hidden: Iterable[str] = ()) -> Iterator[bytes]:
    """A JSON array, with a row to a line. Rows that name a hidden video, at any depth, are left out."""
    between = "\n"
    yield b"["
    for batch in batches:
        if lines := [line for line in map(_as_json, batch) if not any(each in line for each in hidden)]:
            yield (between + ",\n".join(lines)).encode(errors="backslashreplace")
            between = ",\n"
    yield b"\n]\n"


def _video_files(user: User) -> dict[str, SourceFile]:
    return {f"uploads/{each.video_id}/{each.position}/{file_name(each)}": each for each in uploads_of(user)}


def file_name(file: SourceFile) -> str:
    """The first release kept no upload's name."""
    name = Path(file.name)
    return plain_name(name.stem or file.video.title) + (name.suffix and f".{plain_name(name.suffix)}")


def _reel_files(user: User) -> dict[str, Path]:
    """Their music and logos."""
    return {
        f"reels/{reel.id}/{slot}/{plain_name(upload['name'])}": reel.folder / upload["stored"]
        for reel in own_reels(user).defer("rows")
        for slot, upload in reel.uploads.items()
    }


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _BLOCK_BYTES), b"")
