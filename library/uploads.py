"""Files that arrive in chunks. Each is on the disk, and then in the database, before it is acknowledged."""

import errno
import os
import shutil
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PureWindowsPath
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from accounts.models import User
from library import allowances, duplicates, intake
from library.models import Collection, Upload
from library.samples import digest
from library.sizes import in_units
from reelrank.errors import ReelrankError

_KEPT_FOR = timedelta(days=7)
_SPARE_BYTES = 200 * 2**20  # the database must still be able to grow
_BLOCK_BYTES = 2**20
_GOES_ON = "What has arrived is kept, and the upload can go on once there is room."


class UploadRefused(ReelrankError):
    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True)
class Announced:
    """What a client says of a file before it sends it."""

    path: str
    """Its name, after the folders that were dropped with it."""

    size: int
    modified_ns: int | None = None
    key: str = ""
    again: bool = False
    """Keep it even if the user has the same already."""


def key_of(size: int, modified_ms: int, sampled: bytes) -> str:
    """Names a file on the user's machine. With its date, since an edit may fall between the samples."""
    return digest(b"%d %d " % (size, modified_ms) + sampled)


def begin(user: User, collection: Collection, file: Announced) -> Upload:
    if file.size <= 0:
        raise UploadRefused("The file is empty.", 400)
    if file.size > settings.UPLOAD_LIMIT_BYTES:
        raise UploadRefused(f"The file is over the limit of {in_units(settings.UPLOAD_LIMIT_BYTES)}.", 413)
    path = PureWindowsPath(file.path.replace("\0", ""))  # which parts at either slash
    twins = (
        [] if file.again else duplicates.own_files(user).filter(size=file.size).values_list("id", flat=True)
    )
    upload = Upload(
        user=user,
        collection=collection,
        title=intake.title_of(path.name),
        name=path.name[-255:],
        folder=path.parent.as_posix(),
        size=file.size,
        modified_ns=file.modified_ns,
        key=file.key[:24],
        stored=0,
        twins=list(twins),
    )
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # two uploads must not share the same room
        _check_allowance(user, file.size)
        _check_disk(file.size, "Nothing was sent.")
        upload.save(force_insert=True)
    return upload


def resume(user: User, collection: Collection, key: str) -> Upload | None:
    """The unfinished upload of this file, which then goes to the collection that is now chosen."""
    unfinished = Upload.objects.filter(user=user, key=key)
    unfinished.update(collection=collection)
    return unfinished.order_by("stored").last()


def append(upload: Upload, offset: int, chunk: Any, length: int) -> int:
    """Add a chunk, given as a readable stream, and give the new offset. The last one makes the video."""
    try:
        with FileLock(upload.path.with_suffix(".lock")):
            if not (held := Upload.objects.filter(pk=upload.pk).first()):
                raise UploadRefused("The upload has ended.", 409)
            if offset != held.offset or offset == held.size:
                raise UploadRefused("The chunk does not continue where the upload stands.", 409)
            if offset + length > held.size:
                raise UploadRefused("The file is longer than was announced.", 413)
            _check_disk(length, _GOES_ON)
            _write(held, offset, chunk)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise UploadRefused(f"The server's disk is full. {_GOES_ON}", 507) from error
        raise UploadRefused(f"The server could not store the file: {error.strerror}.", 507) from error
    return received(held)


def received(upload: Upload) -> int:
    """How many bytes have arrived. A whole file is handed on, even if a crash came in between."""
    if (offset := upload.offset) == upload.size:
        if twin := duplicates.own_files(upload.user).filter(pk__in=upload.twins).first():
            discard(upload)
            raise UploadRefused(duplicates.said_of(twin.video), 422)
        intake.finish_upload(upload)
    return offset


def discard(upload: Upload) -> None:
    folder = upload.path.parent
    deleted, _ = Upload.objects.filter(pk=upload.pk).delete()
    if deleted:
        shutil.rmtree(folder, ignore_errors=True)


def forget_abandoned() -> None:
    for upload in list(Upload.objects.filter(touched__lt=timezone.now() - _KEPT_FOR)):
        discard(upload)


def _write(upload: Upload, offset: int, chunk: Any) -> None:
    """Each block is compared as it passes, so that a duplicate is known at the end with no second read."""
    twins = list(duplicates.own_files(upload.user).filter(pk__in=upload.twins)) if upload.twins else []
    with upload.path.open("ab") as file:
        file.truncate(offset)  # what a torn chunk has left
        while block := chunk.read(_BLOCK_BYTES):
            twins = list(duplicates.holding(twins, offset, block))
            offset += file.write(block)
        file.flush()
        os.fsync(file.fileno())
    upload.stored, upload.twins = offset, [twin.pk for twin in twins]
    Upload.objects.filter(pk=upload.pk).update(stored=offset, twins=upload.twins, touched=timezone.now())


def _check_allowance(user: User, size: int) -> None:
    use = allowances.use_of(user)
    if use.total + size > use.limit:
        parts = ((use.binned, "in the bin"), (use.unfinished, "in unfinished uploads"))
        spare = "".join(f", {in_units(part)} of it {where}" for part, where in parts if part)
        raise UploadRefused(
            f"Its {in_units(size)} would take you over your storage limit of {in_units(use.limit)}. "
            f"You use {in_units(use.total)}{spare}. Make room, or ask an admin for more.",
            413,
        )


def _check_disk(size: int, advice: str) -> None:
    if size > (free := max(shutil.disk_usage(settings.DATA_DIR).free - _SPARE_BYTES, 0)):
        raise UploadRefused(f"The server's disk is too full: it has room for {in_units(free)}. {advice}", 507)
