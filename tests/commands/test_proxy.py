"""deploy/nginx.conf, in a real nginx, over HTTPS."""

import http.client
import json
import ssl
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.admin import Admin
from tests.commands.libraries import stock_library
from tests.server import WEB_ALONE, Server, free_port, wait_until
from tests.services import program
from tests.stocked import CONTENT

ROOT = Path(__file__).resolve().parents[2]
SELF_SIGNED = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem"
)
AROUND = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
{} }}"""


@pytest.fixture
def behind_nginx(tmp_path, monkeypatch):
    if not program("nginx"):
        pytest.skip("nginx is not installed")
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(["openssl", *SELF_SIGNED.split(), *name], cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
    port = free_port()
    server = Server(tmp_path, WEB_ALONE, url=f"https://localhost:{port}")
    example = (ROOT / "deploy/nginx.conf").read_text()
    for old, new in {
        "/etc/letsencrypt/live/video.example.org": str(tmp_path),
        "video.example.org": "localhost",
        "# allow 192.168.0.0/16": "allow 127.0.0.1",
        "# deny all": "deny all",
        "listen 80": f"listen unix:{tmp_path.parent}/{port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": server.url.removeprefix("http://"),
    }.items():
        example = example.replace(old, new)
    (tmp_path / "nginx.conf").write_text(AROUND.format(example))
    page = stock_library(Server(tmp_path))
    with (
        server,
        subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "log"]) as nginx,
    ):
        try:
            wait_until((tmp_path / "nginx.pid").exists, 20)
            yield server, SimpleNamespace(url=f"https://localhost:{port}"), page
        finally:
            nginx.terminate()


def ask(address, path, source="127.0.0.1", method="GET", **headers):
    secure, _, host = address.partition("://")
    options = {"context": ssl.create_default_context()} if secure == "https" else {}
    kind = http.client.HTTPSConnection if options else http.client.HTTPConnection
    with closing(kind(host, source_address=(source, 0), **options)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_one_setting_serves_pages_sockets_and_video_over_https(behind_nginx):
    server, public, page = behind_nginx
    ana = Admin(public, "ana")
    assert all(cookie.secure for cookie in ana.jar)
    with ana.socket(page) as tab:
        tab.send("{}")
        ana.mark(page, (125, 135))
        assert "viewer" in json.loads(tab.recv(60))
        assert "Świątek" in json.loads(tab.recv(60))["regions"]["heading"]

    cookie = f"reelrank_session={ana.cookies['reelrank_session']}"
    status, headers, body = ask(public.url, f"{page}stream", Cookie=cookie, Range="bytes=0-1")
    assert (status, body, "max-age" in headers["Strict-Transport-Security"]) == (206, CONTENT[:2], True)

    whole_match = {"Content-Length": str(20 * 10**9)}  # nginx lets it by, and Reelrank asks for a token
    assert ask(public.url, "/api/v1/files/a.mp4", method="PUT", **whole_match)[0] == 401

    if sys.platform == "linux":  # where all of 127/8 is this machine
        outside = {"/s/assets/page.css": 200, "/s/none": 404, "/sign-in/": 403, "/s/../sign-in/": 403}
        assert {path: ask(public.url, path, "127.0.0.2")[0] for path in outside} == outside

    plain = ask(server.url, "/library/")
    assert (plain[0], plain[1]["Location"]) == (301, f"{public.url}/library/")
    assert ask(server.url, "/healthz")[0] == 200
    # A proxy that passes the host and says no more is not sent round in circles.
    assert ask(server.url, "/sign-in/", Host=public.url.removeprefix("https://"))[0] == 200

    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    env = {name: value for name, value in server.env.items() if name != "DJANGO_SETTINGS_MODULE"}
    assert "no issues" in subprocess.check_output(check, env=env, text=True)
