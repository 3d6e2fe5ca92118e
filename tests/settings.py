"""The site's settings, on a data folder that is thrown away."""

import os
import tempfile

_postgres = os.environ.get("TEST_DATABASE_URL")  # to run the tests on PostgreSQL
_scratch = tempfile.TemporaryDirectory(prefix="reelrank-tests-")
for _name in [name for name in os.environ if name.startswith("REELRANK_") and name != "REELRANK_CHROMIUM"]:
    del os.environ[_name]
os.environ["REELRANK_DATA"] = _scratch.name
os.environ["REELRANK_WEIGHTS"] = "none"  # the tests of the image model ask for it
os.environ["REELRANK_SCENES"] = "off"  # and those of the scene network for this

from hlsite.settings import *  # noqa: E402, F403

if _postgres:
    DATABASES["default"] = databases.postgres(_postgres)  # noqa: F405
else:
    # A file, unlike a database in memory, lets a server's threads share it with the test.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch.name}/test.sqlite3"}  # noqa: F405
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SERVESTATIC_AUTOREFRESH = True  # or each new client would first list all static files
