"""The viewers of `load`: each marks on a schedule of its own, and checks every list that it is sent."""

import asyncio
import json
import random
import subprocess
import time
import urllib.request
import uuid
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from tests.admin import embedded
from tests.server import Server, wait_until

EVERY_S = 5.0
_PATIENCE_S = 120
_SECOND_TABS = 10  # one viewer in so many has another tab, which only a push can reach


@dataclass(frozen=True)
class Seat:
    session: str
    profile: str
    match: str


@dataclass
class Outcome:
    waits_ms: list[float] = field(default_factory=list)
    """From when a mark was due, so that a late one counts its own delay too."""

    lost: int = 0
    misdelivered: int = 0
    bare_ms: float = 0
    web_ms: float = 0
    web_mb: float = 0

    @property
    def sound(self) -> bool:
        return not (self.lost or self.misdelivered)


class _Tab:
    def __init__(self, socket: ClientConnection, seat: Seat, outcome: Outcome) -> None:
        self.socket, self.standing = socket, dict[str, Any]()
        self._seat, self._outcome, self._news = seat, outcome, asyncio.Event()

    async def read(self) -> None:
        await self.socket.send("{}")
        async for text in self.socket:
            if region := json.loads(text).get("regions", {}).get("standing"):
                self.standing = embedded(region, "standing")
                self._outcome.misdelivered += self.standing["profile"] != self._seat.profile
                self._news.set()

    async def shows(self, mark: str | None) -> bool:
        """Waits for a list that has taken this mark in, or with None for any."""
        try:
            async with asyncio.timeout(_PATIENCE_S):
                while not self.standing or (mark and (self.standing["last"] or {}).get("id") != mark):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            return False
        return True


async def _mark(tabs: list[_Tab], path: str, due: float, until: float, outcome: Outcome) -> None:
    tab, mark = tabs[0], None
    while due < until:
        await asyncio.sleep(due - time.perf_counter())
        card, mark = random.choice(tab.standing["cards"][:10]), uuid.uuid4().hex
        fields = {"client_id": mark, "start_s": card["span"][0], "end_s": card["span"][1]}
        fields |= {"satisfying": random.choice(["true", "false"]), "video": card.get("video", "")}
        await tab.socket.send(json.dumps({"path": f"{path}marks/", "body": urlencode(fields)}))
        outcome.lost += not await tab.shows(mark)
        outcome.waits_ms.append(1000 * (time.perf_counter() - due))
        due += EVERY_S
    for other in tabs[1:]:
        outcome.lost += not await other.shows(mark)


def _bare_ms(server: Server) -> float:
    opener, times_ms = urllib.request.build_opener(urllib.request.ProxyHandler({})), []
    for _ in range(40):
        began = time.perf_counter()
        opener.open(f"{server.url}/healthz").close()
        times_ms.append(1000 * (time.perf_counter() - began))
    return float(np.percentile(times_ms, 95))


def _analysing(server: Server) -> bool:
    return server.log.count("(analyse): attempt") > server.log.count("(analyse): took")


def _keep_analysing(server: Server, video: Path) -> None:
    """Returns once the analysis of a three-hour match is under way."""
    if not _analysing(server):
        name = uuid.uuid4().hex
        looped = [
            "-stream_loop",
            "-1",
            "-i",
            video,
            "-t",
            "3:00:00",
            "-c",
            "copy",
            "-metadata",
            f"title={name}",
        ]
        subprocess.run(["ffmpeg", "-v", "error", *map(str, looped), video.with_stem(name)], check=True)
        server.run("import", video.with_stem(name)).check_returncode()
        wait_until(lambda: _analysing(server))


def _web(server: Server) -> list[psutil.Process]:
    port = int(server.url.rpartition(":")[2])
    return [each for each in server.processes if any(c.laddr.port == port for c in each.net_connections())]


async def sit(server: Server, seats: list[Seat], video: Path, seconds: float, *, for_you: bool) -> Outcome:
    outcome = Outcome(bare_ms=_bare_ms(server))
    async with AsyncExitStack() as stack:
        readers, viewers = [], []
        for number, seat in enumerate(seats):
            address = server.url.replace("http", "ws") + ("/" if for_you else seat.match)
            login, tabs = {"Cookie": f"reelrank_session={seat.session}"}, []
            for _ in range(1 + (number % _SECOND_TABS == 0)):
                opening = connect(
                    address,
                    origin=Origin(server.url),
                    additional_headers=login,
                    proxy=None,
                    ping_interval=None,
                )
                tabs.append(tab := _Tab(await stack.enter_async_context(opening), seat, outcome))
                readers.append(asyncio.create_task(tab.read()))
                if not await tab.shows(None):
                    raise SystemExit(f"No list came.\n{server.log}")
            viewers.append((tabs, "/for-you/" if for_you else seat.match))

        await asyncio.to_thread(_keep_analysing, server, video)
        web, began = _web(server), time.perf_counter()
        used_s = sum(sum(each.cpu_times()[:2]) for each in web)
        await asyncio.gather(
            *(_mark(*each, began + random.uniform(0, EVERY_S), began + seconds, outcome) for each in viewers)
        )
        outcome.web_ms = (
            1000 * (sum(sum(each.cpu_times()[:2]) for each in web) - used_s) / len(outcome.waits_ms)
        )
        outcome.web_mb = sum(each.memory_info().rss for each in web) / 1e6
    return outcome
