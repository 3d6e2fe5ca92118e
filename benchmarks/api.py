"""Every list of the REST API, at 500 made-up matches of 200 rallies. It needs no data.

Requests go through all middleware, within this process. A page has its usual 50 items.
"""

import os
import statistics
import tempfile
import time
from typing import Any

from benchmarks.report import Row, finish, options
from hlsite.commands.startup import open_library

MATCHES, RALLIES, MARKS, ROUNDS, REELS = 500, 200, 300, 60, 50
REPEATS, TARGET_MS = 7, 100


def stock_library(seed: int) -> tuple[Any, list[str]]:
    """A program with a member's token, and the lists that it asks for."""
    from django.db import transaction

    from tests.stocked import stock
    from tests.web.api.steps import Program, named
    from tests.web.conftest import Visitor

    program = Program(Visitor("club"))
    with transaction.atomic():
        videos = [
            stock(program.user, f"Match {number}", RALLIES, seed + number, players=["Ann", f"P{number}"])
            for number in range(MATCHES)
        ]
    for video in videos[:ROUNDS]:
        for at, rally in enumerate(
            program.get(f"/videos/{video.id}/ranking?limit={MARKS // ROUNDS}")["items"]
        ):
            program.post("/marks", **named(rally), satisfying=at % 2 == 0)
        program.post("/rounds", video=video.id)
    reels = [program.post(f"/reels?video={video.id}", length_s=600)["id"] for video in videos[:REELS]]
    return program, [
        *("/videos", "/videos?q=ann&sort=title", "/collections", "/rallies", "/rallies?offset=99000"),
        *("/rallies?min_hd=8&playing=Ann&sort=-strokes", "/session", "/marks", "/rounds", "/reels"),
        *(f"/videos/{videos[0].id}/{name}" for name in ("segments", "ranking", "notes")),
        f"/reels/{reels[0]}/clips",
    ]


def timed(program: Any, path: str) -> Row:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    program.get(path)
    with CaptureQueriesContext(connection) as queries:
        program.get(path)
    count, wall_ms, cpu_ms = len(queries), [], []
    for _ in range(REPEATS):
        began, used = time.perf_counter(), time.process_time()
        program.client.get(f"/api/v1{path}")
        wall_ms.append(1000 * (time.perf_counter() - began))
        cpu_ms.append(1000 * (time.process_time() - used))
    wall, cpu = map(statistics.median, (wall_ms, cpu_ms))
    name = "/".join("ID" if part.count("-") == 4 else part for part in path.split("/"))
    figure = f"{wall:.0f} ms ({cpu:.0f} ms of processor), {count} queries"
    return Row(name, figure, f"{TARGET_MS} ms", wall <= TARGET_MS)


def main() -> None:
    args = options(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"REELRANK_DATA": folder, "REELRANK_SCENES": "off"}
        open_library()
        from django.test.utils import setup_test_environment

        setup_test_environment()  # the client's host is allowed
        program, paths = stock_library(args.seed)
        rows = [timed(program, path) for path in paths]
    finish(rows)


if __name__ == "__main__":
    main()
