"""Files that arrive in chunks. The bytes on disk are the only record of how far one has come."""

import os
import shutil
from datetime import timedelta
from pathlib import PureWindowsPath
from typing import Any

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from filelock import FileLock

from accounts.models import User
from library import intake
from library.models import Collection, Upload
from reelrank.errors import ReelrankError

_KEPT_FOR = timedelta(days=7)
_SPARE_BYTES = 200 * 2**20  # the database must still be able to grow


class UploadRefused(ReelrankError):
    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status


def begin(user: User, collection: Collection, file_name: str, size: int) -> Upload:
    if size <= 0:
        raise UploadRefused("The file is empty.", 400)
    if size > settings.UPLOAD_LIMIT_BYTES:
        raise UploadRefused(f"The file is over the limit of {settings.UPLOAD_LIMIT_BYTES // 10**9} GB.", 413)
    if size > (free := shutil.disk_usage(settings.DATA_DIR).free) - _SPARE_BYTES:
        raise UploadRefused(f"The server's disk is too full: it has {filesizeformat(free)} free.", 413)
    title, name = intake.title_of(file_name), PureWindowsPath(file_name).name[-255:]
    upload = Upload(user=user, collection=collection, title=title, name=name, size=size)
    upload.path.parent.mkdir(parents=True)
    upload.path.touch()
    upload.save()
    return upload


def append(upload: Upload, offset: int, chunk: Any, length: int) -> None:
    """Add a chunk, given as a readable stream. The last one turns the upload into a video."""
    with FileLock(upload.path.with_suffix(".lock")), upload.path.open("ab") as file:
        if offset != file.tell() or offset == upload.size:
            raise UploadRefused("The chunk does not continue where the upload stands.", 409)
        if offset + length > upload.size:
            raise UploadRefused("The file is longer than was announced.", 413)
        shutil.copyfileobj(chunk, file, 2**20)
        if file.tell() == upload.size:
            file.flush()
            os.fsync(file.fileno())
    received(upload)


def received(upload: Upload) -> int:
    """How many bytes have arrived. A whole file is handed on, even if a crash came in between."""
    size = upload.path.stat().st_size
    if size == upload.size:
        intake.finish_upload(upload)
    return size


def discard(upload: Upload) -> None:
    folder = upload.path.parent
    deleted, _ = Upload.objects.filter(pk=upload.pk).delete()
    if deleted:
        shutil.rmtree(folder, ignore_errors=True)


def forget_abandoned() -> None:
    for upload in list(Upload.objects.filter(created__lt=timezone.now() - _KEPT_FOR)):
        discard(upload)
