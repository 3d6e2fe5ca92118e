"""A user of a real server, over HTTP and the websocket."""

import json
import re
import urllib.request
import uuid
from copy import copy
from http.cookiejar import CookieJar
from urllib.parse import urlencode

from websockets.sync.client import connect

PASSWORD = "rally-on-clay"


class Admin:
    """Joins by the server's first link, or with a name signs in."""

    def __init__(self, server, name=None):
        self.server, self.jar = server, CookieJar()
        handlers = urllib.request.HTTPCookieProcessor(self.jar), urllib.request.ProxyHandler({})
        self.opener = urllib.request.build_opener(*handlers)
        self.opener.addheaders.append(("Origin", server.url))
        path = "/sign-in/" if name else server.setup_link.removeprefix(server.url)
        self.get(path)
        self.post(path, username=name or "ana", password=PASSWORD, password1=PASSWORD, password2=PASSWORD)

    def at(self, server):
        """The same login, at another server of the same library."""
        elsewhere = copy(self)
        elsewhere.server = server
        return elsewhere

    @property
    def cookies(self):
        return {cookie.name: cookie.value for cookie in self.jar}

    def get(self, path, body=None):
        with self.opener.open(self.server.url + path, body) as response:
            return response.read().decode()

    def post(self, path, **fields):
        return self.get(
            path, urlencode({**fields, "csrfmiddlewaretoken": self.cookies["reelrank_csrf"]}).encode()
        )

    def socket(self, path="/", origin=None, signed_in=True):
        headers = {"Cookie": f"reelrank_session={self.cookies['reelrank_session']}"} if signed_in else {}
        address = self.server.url.replace("http", "ws") + path
        return connect(address, origin=origin or self.server.url, additional_headers=headers, proxy=None)

    def mark(self, page, span):
        fields = {"client_id": uuid.uuid4(), "start_s": span[0], "end_s": span[1], "satisfying": "true"}
        self.post(f"{page}marks/", **fields)


def embedded(html, name):
    return json.loads(re.search(f'<script id="{name}"[^>]*>(.*?)</script>', html)[1])
