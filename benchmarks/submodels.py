"""How well the SVRs learn from real people's votes, single against combined, and how long training takes."""

import os
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.svm import SVR

from benchmarks.crowd_votes import accuracies
from benchmarks.highlights import DOMAINS
from benchmarks.report import Row, data_folder, finish, options
from hlsite.commands.startup import open_library
from reelrank import Ranker
from reelrank.models.held_out import Rated, cross_validated
from reelrank.records import FEATURES
from tests.server import COMMAND
from tests.simulated import match

TARGET, TARGET_S = 0.66, 30
MATCHES, RALLIES, RATERS = 25, 200, 4


def vote_rows(folder: Path, seed: int, tuning: bool) -> list[Row]:
    found = accuracies(folder, seed, tuning=tuning)
    videos = sum(map(len, found["combined"].values()))
    rows = [Row(f"crowd pairs in order, {videos} videos", f"mean ({', '.join(DOMAINS)})")]
    for model, by_domain in found.items():
        means = [np.mean(shares) for shares in by_domain.values()]
        figure = f"{np.mean(means):.3f} ({', '.join(f'{each:.3f}' for each in means)})"
        held = model == "combined"
        rows.append(Row(model, figure, str(TARGET) * held, not held or bool(np.mean(means) >= TARGET)))
    for rival in ("single", "ridge, same inputs and votes", "ridge, owners' edits"):
        gains = [np.subtract(found["combined"][name], found[rival][name]) for name in DOMAINS]
        error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in gains)) / len(gains)
        gain = np.mean([each.mean() for each in gains])
        rows.append(Row(f"combined less {rival}", f"{gain:+.3f} ± {1.96 * error:.3f} (95%)"))
    return rows


def _rated(seed: int) -> Rated:
    """Raters who share a taste, each with noise and a bias of their own."""
    features, latent = match(seed, RALLIES)
    rng = np.random.default_rng([seed, 2])
    errors = rng.normal(0, 0.05, (RATERS, 1)) + rng.normal(0, 0.12, (RATERS, RALLIES))
    raters = np.clip(0.55 + 0.25 * latent.mean(axis=1) + errors, 0.1, 1).round(1)
    return Rated(features, raters.mean(axis=0), raters)


def _stock_library(seeds: range) -> None:
    from accounts.models import User
    from ranking.models import Label
    from tests.stocked import stock

    users = [User.objects.create_user(f"rater{number}") for number in range(RATERS)]
    for seed in seeds:
        video = stock(users[0], rallies=RALLIES, seed=seed, audience="members")
        Label.objects.bulk_create(
            Label(user=user, client_id=uuid.uuid4(), video=video, start_s=start_s, end_s=end_s, score=score)
            for user, scores in zip(users, _rated(seed).raters.tolist(), strict=True)
            for (start_s, end_s), score in zip(video.analysis.spans_s.tolist(), scores, strict=True)
        )


def _processor_s(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _command_s(seeds: range) -> tuple[float, float]:
    """From the start of the process to its end: by the clock, and in processor time."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REELRANK_DATA"] = folder
        open_library()
        _stock_library(seeds)
        before = os.times()
        run = subprocess.run([COMMAND, "train"], capture_output=True, text=True)
        after = os.times()
        if run.returncode or _rallies_learned() != len(seeds) * RALLIES:
            raise SystemExit(f"Training did not learn from every rally.\n{run.stdout}{run.stderr}")
    used_s = after.children_user + after.children_system - before.children_user - before.children_system
    return after.elapsed - before.elapsed, used_s


def _rallies_learned() -> int:
    from ranking.models import ModelVersion

    return int(ModelVersion.objects.get().rallies)


def _engine_s(videos: list[Rated]) -> float:
    pairs = [(each.video, each.truth) for each in videos]
    return _processor_s(lambda: (Ranker.fit(pairs), cross_validated(videos)))


def speed_rows(seed: int) -> list[Row]:
    seeds = range(seed, seed + 10 * MATCHES)
    many = list(map(_rated, seeds))
    videos = many[:MATCHES]
    standard = np.vstack([Ranker().assess(each.video).standard[:, : len(FEATURES)] for each in videos])
    truth = np.concatenate([each.truth for each in videos])
    bare_s = _processor_s(lambda: SVR(epsilon=0.02).fit(standard, truth))
    command_s, used_s = _command_s(seeds[:MATCHES])
    few_s, many_s = _engine_s(videos), _engine_s(many)
    figure = f"{command_s:.1f} s; {used_s:.1f} s of processor time, {used_s / bare_s:.1f} bare fits"
    return [
        Row(f"one bare scikit-learn SVR fit, {len(truth):,} rallies", f"{bare_s:.1f} s of processor time"),
        Row(f"reelrank train, {len(truth):,} rallies", figure, f"{TARGET_S} s", command_s < TARGET_S),
        Row("of that, fitting and the held-out test", f"{few_s:.1f} s of processor time"),
        Row("the same on ten times the rallies", f"{many_s:.1f} s, {many_s / few_s:.1f} times as long"),
    ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--tuning", action="store_true", help="cross-validate on the training videos instead")
    args = parser.parse_args()
    rows = vote_rows(data_folder(args) / "youtube_highlights", args.seed, args.tuning)
    finish(rows if args.tuning else [*rows, *speed_rows(args.seed)])


if __name__ == "__main__":
    main()
