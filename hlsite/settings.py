"""Django's settings. Users set only the REELRANK_* variables, which docs/server.md lists."""

import re
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import click
import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from hlsite import data_folder, databases

django_stubs_ext.monkeypatch()
env = environ.Env()


def _bytes(name: str, default_gb: int) -> int:
    try:
        return int(float(env.str(name, "").strip() or default_gb) * 10**9)
    except (ValueError, OverflowError):
        raise ImproperlyConfigured(f"{name} must be a number of gigabytes, such as {default_gb}.") from None


def _whole(name: str, default: int, allowed: range) -> int:
    text = env.str(name, "").strip() or str(default)
    if not (text.isdecimal() and int(text) in allowed):
        raise ImproperlyConfigured(
            f"{name} must be a number from {allowed[0]} to {allowed[-1]}; got {text!r}."
        )
    return int(text)


# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = not (_PACKAGE / "templates").is_dir()
_ASSETS = _PACKAGE.parent if _CHECKOUT else _PACKAGE

_DEFAULT_DATA = _ASSETS / "data" if _CHECKOUT else click.get_app_dir("reelrank")
DATA_DIR = data_folder.prepare(Path(env.str("REELRANK_DATA", "") or _DEFAULT_DATA))
SECRET_KEY = data_folder.secret_key(DATA_DIR)
BACKED_UP = ("secret_key", "videos", "reels")
"""Beside the database. The rest of the data folder is made again when it is needed."""

HOST = env.str("REELRANK_HOST", "") or "127.0.0.1"  # to a socket, an empty host means every address
PORT = _whole("REELRANK_PORT", 8000, range(2**16))
PUBLIC_URL = env.str("REELRANK_URL", "").strip().rstrip("/").lower()
if PUBLIC_URL and not re.fullmatch(r"https?://[^/?#@\s]+", PUBLIC_URL):
    raise ImproperlyConfigured(f"REELRANK_URL must look like https://video.example.org; got {PUBLIC_URL!r}.")

SCENES = env.bool("REELRANK_SCENES", True)
GRIDS_LIMIT_BYTES = _bytes("REELRANK_GRIDS_GB", 10)
PLAYBACK_LIMIT_BYTES = _bytes("REELRANK_PLAYBACK_GB", 50)
REELS_LIMIT_BYTES = _bytes("REELRANK_REELS_GB", 20)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
elif HOST not in ("localhost", "127.0.0.1", "::1"):
    ALLOWED_HOSTS = ["*"]  # a home network reaches the server by names that it cannot know

PROXIES = env.str("REELRANK_PROXIES", "").strip() or ("127.0.0.1,::1" if PUBLIC_URL else "")
"""The addresses whose X-Forwarded-For and X-Forwarded-Proto are believed."""

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 180 * 86400 if SECURE_SSL_REDIRECT else 0
# These two would bind the other sites of the domain to HTTPS, which is not this app's to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies ignore the port, so other apps on the same machine would overwrite Django's default names.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "reelrank_session", "reelrank_csrf"

INSTALLED_APPS = [
    "accounts.apps.RecordsConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "accounts",
    "library",
    "ranking",
    "feedback",
    "reels",
]

MIDDLEWARE = [
    "servestatic.middleware.ServeStaticMiddleware",
    "hlsite.middleware.streams_without_database",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.as_named_viewer",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "hlsite.middleware.Outages",
    "hlsite.middleware.in_one_thread",
]

ROOT_URLCONF = "hlsite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "accounts.templatetags.pages",
                "library.templatetags.times",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0  # revalidated on use, so an upgrade never meets stale scripts

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "media-src": [SELF, "blob:"],  # a stream that is converted on demand
        "object-src": [NONE],
    }
}

JOURNAL_MODE = databases.journal_mode()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_POSTGRES = env.str("REELRANK_DATABASE_URL", "").strip()
SQLITE_PATH = DATA_DIR / databases.SQLITE_NAME
DATABASES = {"default": databases.postgres(_POSTGRES) if _POSTGRES else databases.sqlite(SQLITE_PATH)}
REDIS_URL = env.str("REELRANK_REDIS_URL", "").strip()
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
    raise ImproperlyConfigured("REELRANK_REDIS_URL must look like redis://host:6379/0.")
WEB_PROCESSES = _whole("REELRANK_WEB_PROCESSES", 1, range(1, 65))
if WEB_PROCESSES > 1 and not REDIS_URL:
    raise ImproperlyConfigured("Several web processes need Redis. Set REELRANK_REDIS_URL.")
# Each web process has a layer of its own. `accounts.wire` joins them through Redis.
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels.layers.InMemoryChannelLayer",
        "CONFIG": {"group_expiry": 365 * 86400},  # by default, a tab left open for a day would go deaf
    }
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "home", "login"

AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_HANDLER = "accounts.guessing.Limits"
AXES_USERNAME_CALLABLE = "accounts.guessing.counted_as"
AXES_CLIENT_IP_CALLABLE = "accounts.addresses.client_address"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False  # or a stranger's tries would prolong it for ever
AXES_DISABLE_ACCESS_LOG = True
# It stores each failed form, less these.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "old_password", "new_password1", "new_password2"]
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"

UPLOAD_CHUNK_BYTES = 8 * 2**20
UPLOAD_LIMIT_BYTES = _bytes("REELRANK_UPLOAD_GB", 200)
USER_LIMIT_BYTES = _bytes("REELRANK_USER_GB", 2000)
MUSIC_LIMIT_BYTES = 64 * 10**6

# Kind of job: its function, its queue and its priority there. A video that is under way is
# finished before the next is begun.
JOBS = {
    "inspect": ("library.tasks.inspect", "short", 0),
    "train": ("ranking.training.train", "short", 1),
    "study": ("feedback.studies.running.prepare", "short", 1),
    "sample": ("library.tasks.draw_sample", "long", 0),
    "analyse": ("library.tasks.analyse", "long", 0),
    "convert": ("ranking.best_first.convert", "play", -1),
    "play": ("library.streaming.jobs.convert", "play", 0),
    "measure": ("library.corrections.jobs.measure", "short", 2),
    "render": ("reels.jobs.render", "render", 0),
    "export": ("reels.jobs.export", "short", 1),
    "try_upload": ("reels.jobs.try_upload", "short", 2),
    "describe": ("library.words.jobs.describe", "idle", 0),
    "phrase": ("library.words.jobs.embed_phrase", "short", 2),
    "scan": ("library.folders.jobs.scan", "folders", 0),
    "cut": ("ranking.cuts.comparing.compare", "long", 0),
    "scenes": ("ranking.scenes.jobs.catch_up", "idle", 0),
    "train_scenes": ("ranking.scenes.jobs.train", "idle", 1),
    "learn_scenes": ("ranking.scenes.jobs.learn", "idle", 0),
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"job": {"()": "library.jobs.logs.NameTheJob"}},
    "formatters": {
        "plain": {"format": "{asctime} {job}{message}", "style": "{", "datefmt": "%Y-%m-%d %H:%M:%S"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["job"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"library": {"level": "INFO"}, "django": {"level": "ERROR"}},
}
