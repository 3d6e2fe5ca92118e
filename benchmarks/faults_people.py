"""People who mark, score and upload as a page does: each step is repeated until it is answered."""

import json
import os
import threading
import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request
from uuid import uuid4

from websockets.exceptions import WebSocketException

from tests.admin import Admin
from tests.server import Server

T = TypeVar("T")

_CUT_OFF = (OSError, HTTPException, WebSocketException, EOFError)
_CHUNKS, _PAUSE_S, _GIVE_UP_AFTER_S = 40, 0.1, 120


class People:
    def __init__(self, server: Server, page: str, video: bytes, is_busy: Callable[[], bool]) -> None:
        self._ana, self._page, self._video, self._is_busy = Admin(server, "ana"), page, video, is_busy
        self.stopping = threading.Event()
        self.marks: list[str] = []
        self.labels: list[str] = []
        self.uploaded: dict[str, bytes] = {}
        self.chunks = self.lost_chunks = 0

    def mark(self) -> None:
        """Over the websocket."""
        fields = _entry(0, satisfying="true")
        while not self.stopping.wait(_PAUSE_S):
            with suppress(*_CUT_OFF), self._ana.socket(self._page) as socket:
                socket.recv(60)
                socket.send("{}")
                while not self.stopping.wait(_PAUSE_S):
                    socket.send(json.dumps({"path": f"{self._page}marks/", "body": urlencode(fields)}))
                    while not (answer := json.loads(socket.recv(60)).get("answer")):
                        pass
                    if answer["status"] != 204:
                        raise RuntimeError(f"A mark was refused: {answer}")
                    self.marks.append(fields["client_id"])
                    fields = _entry(len(self.marks), satisfying=str(len(self.marks) % 3 == 0).lower())

    def score(self) -> None:
        """Over HTTP."""
        while not self.stopping.wait(2 * _PAUSE_S):
            fields = _entry(len(self.labels), score=(len(self.labels) % 10 + 1) / 10)
            _until_answered(lambda fields=fields: self._ana.post(f"{self._page}labels/", **fields))
            self.labels.append(fields["client_id"])

    def upload(self) -> None:
        while not self.stopping.wait(_PAUSE_S):
            if not self._is_busy():
                # An MP4's `free` box of random bytes makes each file another, and a misplaced chunk show.
                padding = os.urandom(2**18)
                content = self._video + (len(padding) + 8).to_bytes(4) + b"free" + padding
                self._upload(name := f"{uuid4().hex}x.mp4", content)
                self.uploaded[name] = content

    def _upload(self, name: str, content: bytes) -> None:
        announced = {
            "Upload-Length": len(content),
            "Upload-Metadata": f"filename {b64encode(name.encode()).decode()}",
        }
        path = _until_answered(lambda: self._tus("POST", "/uploads/", announced))["Location"]
        acknowledged = 0

        def resume() -> None:
            nonlocal acknowledged
            offset = int(self._tus("HEAD", path, {})["Upload-Offset"])
            self.lost_chunks += offset < acknowledged
            while offset < len(content):
                chunk = content[offset : offset + len(content) // _CHUNKS]
                headers = {"Upload-Offset": offset, "Content-Type": "application/offset+octet-stream"}
                offset = acknowledged = int(self._tus("PATCH", path, headers, chunk)["Upload-Offset"])
                self.chunks += 1
                time.sleep(_PAUSE_S)

        _until_answered(resume)

    def _tus(self, method: str, path: str, headers: dict[str, Any], body: bytes | None = None) -> Any:
        headers = headers | {"Tus-Resumable": "1.0.0", "X-CSRFToken": self._ana.cookies["reelrank_csrf"]}
        request = Request(
            self._ana.server.url + path, body, {k: str(v) for k, v in headers.items()}, method=method
        )
        with self._ana.opener.open(request) as response:
            return response.headers


def _entry(number: int, **fields: object) -> dict[str, Any]:
    start_s = 5 + 30 * (number % 8)
    return {"client_id": uuid4().hex, "start_s": start_s, "end_s": start_s + 10, **fields}


def _until_answered(step: Callable[..., T]) -> T:
    """A refusal is an answer, and one that no kill should cause."""
    deadline = time.monotonic() + _GIVE_UP_AFTER_S
    while True:
        try:
            return step()
        except _CUT_OFF as error:
            if isinstance(error, HTTPError) or time.monotonic() > deadline:
                raise
        time.sleep(_PAUSE_S)
