"""What a client and a worker do, and files to do it with."""

import random
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from hlsite.cli import main
from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job, Video
from library.models.folders import Folder
from library.samples import samples


def noise(seed, size=2**20):
    return random.Random(seed).randbytes(size)


def nearly(content):
    """Another file, in a byte that no sample sees."""
    return content[:20_000] + bytes([content[20_000] ^ 1]) + content[20_001:]


def begin(visitor, size, **metadata):
    encoded = ",".join(f"{key} {b64encode(str(value).encode()).decode()}" for key, value in metadata.items())
    return visitor.post("/uploads/", headers={"Upload-Length": str(size), "Upload-Metadata": encoded})


def patch(visitor, url, offset, chunk):
    return visitor.patch(
        url, chunk, "application/offset+octet-stream", headers={"Upload-Offset": str(offset)}
    )


def upload(visitor, name, content, **metadata):
    url = begin(visitor, len(content), filename=name, **metadata)["Location"]
    assert patch(visitor, url, 0, content).status_code == 204
    return Video.objects.latest("created")


def check(visitor, content, modified=1, **fields):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "file")).write_bytes(content)
        sampled = SimpleUploadedFile("blob", b"".join(samples(path, len(content))))
    fields |= {"size": len(content), "modified": modified, "samples": sampled}
    return visitor.post("/uploads/check/", fields).json()


def run_import(*arguments):
    return CliRunner().invoke(main, ["import", *map(str, arguments)])


def do(*kinds):
    while waiting := Job.objects.filter(state="queued", kind__in=kinds).order_by("id").first():
        execute(queue.claim(waiting.id))


def scan():
    """As when the time has come."""
    Folder.objects.update(due=timezone.now())
    queue.housekeeping.send(None, starting=False)
    do("scan")
    assert not Job.objects.filter(kind="scan").values_list("error")


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def titles():
    return sorted(Video.objects.values_list("title", flat=True))
