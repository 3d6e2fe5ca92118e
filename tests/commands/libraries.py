"""Libraries for the commands to work on, and a way to compare two."""

import json
import subprocess
import sys

STOCK = """
from hlsite.commands.startup import open_library
open_library()
from django.urls import reverse
from accounts.models import User
from library.models import SourceFile
from tests.admin import PASSWORD
from tests.stocked import stock
from tests.web.conftest import Visitor

ana = Visitor("ana", "admin")
ana.defaults["HTTP_HOST"] = "localhost"
ana.user.set_password(PASSWORD)
ana.user.save()
ana.force_login(ana.user)
final = ana.stock(title="Final, Świątek 🎾", rallies=12, audience="shared")
final.collection.shared_with.add(User.objects.create_user("ben"))
SourceFile.objects.update(location=f"videos/{final.id}/upload")
ana.submit(final, liked=[1], disliked=[2])
ana.enter(final, "labels", 3, score=0.7)
ana.send(reverse("finish_video", args=[final.id]))
ana.edit(final, "exclude", 300, 400)
print(final.get_absolute_url())
"""

DUMP = """
from hlsite.commands.startup import connect
connect()
import json
from django.apps import apps

def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)

models = apps.get_models(include_auto_created=True)
rows = {model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in models}
print(json.dumps(rows, default=plain))
"""


def _run(server, program):
    return subprocess.check_output([sys.executable, "-c", program], env=server.env, text=True)


def stock_library(server):
    """Ana, an admin, with a match that she has marked, scored and edited. Gives its page."""
    return _run(server.migrated(), STOCK).strip()


def rows_of(server):
    """Every row that lasts, by table."""
    passing = ("accounts_event", "library_worker")
    return {table: rows for table, rows in json.loads(_run(server, DUMP)).items() if table not in passing}


def files_of(server):
    files = [server.data / "secret_key", *server.data.glob("videos/**/*")]
    return {path.relative_to(server.data): path.read_bytes() for path in files if path.is_file()}
