"""Many viewers who mark every 5 s while an analysis runs, on SQLite and then on PostgreSQL with Redis.

The library has 500 made-up matches of 200 rallies, so it needs no data. Viewers are websockets on loopback.
"""

import asyncio
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.load_viewers import EVERY_S, Outcome, Seat, sit
from benchmarks.report import Row, finish, options
from hlsite.commands.startup import open_library
from hlsite.databases import journal_mode
from reelrank.sample import make_sample
from tests.server import Server
from tests.services import Postgres, Redis

MATCHES, RALLIES = 500, 200
VIEWERS, STEPS, TARGET_MS = 200, (300, 400, 600, 800, 1200), 100


def stock_library(rng: np.random.Generator) -> list[Seat]:
    """Each viewer has a login, a match, and a profile with 20 earlier marks on that match."""
    from uuid import uuid4

    from django.db import connection, transaction
    from django.test import Client

    from accounts.models import User
    from feedback.models import Entry
    from tests.scenes import give_scenes
    from tests.stocked import stock

    owner, seats = User.objects.create_user("club", role="admin"), []
    with transaction.atomic():
        seeds = rng.integers(2**31, size=MATCHES).tolist()
        videos = [stock(owner, rallies=RALLIES, seed=seed, audience="members") for seed in seeds]
        for video, seed in zip(videos, seeds, strict=True):
            give_scenes(video, seed=seed)
        for number in range(max(STEPS)):
            user, client, video = (
                User.objects.create_user(f"viewer{number}"),
                Client(),
                videos[number % MATCHES],
            )
            client.force_login(user)
            profile, spans_s = user.profiles.create(), video.analysis.spans_s
            own = {"user": user, "profile": profile, "video": video, "kind": "mark", "scope": "match"}
            Entry.objects.bulk_create(
                Entry(**own, client_id=uuid4(), start_s=a, end_s=b, value={"satisfying": rng.random() < 0.5})
                for a, b in rng.choice(spans_s, 20, replace=False).tolist()
            )
            seats.append(Seat(str(client.session.session_key), profile.pk.hex, video.get_absolute_url()))
    connection.close()
    return seats


def sync_ms(folder: Path) -> float:
    times_ms = []
    with (folder / "sync").open("wb", buffering=0) as file:
        for _ in range(100):
            began = time.perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            times_ms.append(1000 * (time.perf_counter() - began))
    return statistics.median(times_ms)


def _row(name: str, outcome: Outcome, *, counts: bool) -> Row:
    median, slow = np.percentile(outcome.waits_ms, [50, 95])
    figure = (
        f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, {slow / outcome.bare_ms:.0f} bare requests; "
        f"{len(outcome.waits_ms)} marks, {outcome.lost} lost, {outcome.misdelivered} misdelivered; "
        f"{outcome.web_ms:.1f} ms of the web's processor time each; web {outcome.web_mb:.0f} MB"
    )
    if not counts:
        return Row(name, figure, "none lost", outcome.sound)
    return Row(name, figure, f"{TARGET_MS} ms, none lost", outcome.sound and bool(slow <= TARGET_MS))


def rows_on(name: str, server: Server, seats: list[Seat], video: Path, seconds: float) -> Iterator[Row]:
    def run(count: int, *, for_you: bool) -> Outcome:
        return asyncio.run(sit(server, seats[:count], video, seconds, for_you=for_you))

    with server:
        for for_you, place in ((False, "matches"), (True, "For you")):
            yield (row := _row(f"{name}, {VIEWERS} on {place}", run(VIEWERS, for_you=for_you), counts=True))
            # Up from a load that it bears, or down from one that it does not, until that changes.
            for count in STEPS if row.met else (150, 100, 50):
                outcome = run(count, for_you=for_you)
                yield _row(f"{name}, {count} on {place}", outcome, counts=False)
                if (np.percentile(outcome.waits_ms, 95) <= TARGET_MS) != row.met:
                    break


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seconds", type=float, default=6 * EVERY_S, help="of marking, at each load")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Postgres(durable=True) as postgres, Redis() as redis:
        alone, video = Server(folder), Path(folder, "match.mp4")
        make_sample(video, seed=args.seed)
        os.environ.update(REELRANK_DATA=str(alone.data), REELRANK_SCENES="off")
        open_library()
        seats = stock_library(np.random.default_rng(args.seed))
        rows = [
            Row("Disk sync, median", f"{sync_ms(Path(folder)):.2f} ms"),
            Row("Journal mode", journal_mode()),
        ]
        rows += rows_on("SQLite", alone, seats, video, args.seconds)
        joined = Server(folder, database_url=postgres.new_database(), redis_url=redis.url, web_processes=2)
        joined.run("move-database").check_returncode()
        rows += rows_on("PostgreSQL and Redis", joined, seats, video, args.seconds)
    finish(rows)


if __name__ == "__main__":
    main()
