"""How fast a taste is learned, and whether it carries to a match that the viewer has not marked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks import trials
from benchmarks.highlights import DOMAINS
from benchmarks.live import mark_rows
from benchmarks.owners import owners_in
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.skier import MARKS, WAYS, outings_in
from benchmarks.trials import crowd, learning, three_kinds
from benchmarks.viewers import CALIBRATION, Viewer
from reelrank import Ranker
from reelrank.records import Floats
from reelrank.weights import NoWeights

_MANY, _SOME = 840, 168  # viewers of a kind: multiples of the 42 pairs of features
_ROUNDS, _LONG_RUN = 4, 8
_HEADS = ("none", "alg1:2", "alg1:4", "bayes:1", "bayes:2", "bayes:4", "oracle")
_OTHER_KINDS = ("middling lengths", "some of every feature", "the panel's opposite")
_SPARING = {"marks_dislikes": False, "diligence": 0.4}
_AGREEING: dict[str, dict[str, float]] = {
    "marks both ways": {},
    "marks only likes": {"marks_dislikes": False},
    "marks 40% of likes": _SPARING,
    "clicks at random": {"slips": 0.5},
}
_EXTRA_KINDS = ("many strokes", "fast swinging", "replayed rallies")
_PICTURE_KINDS = ("the scene", "one look", "some of every look", "one feature and one look")
_NO_PICTURE = {"with_scene": False, "with_looks": False}
_SKIERS = 100


def _columns(cells: Iterable[float | str]) -> str:
    return "".join(f"{cell:<8}" if isinstance(cell, str) else f"{cell:<8.3f}" for cell in cells).rstrip()


def _figures(viewers: Sequence[Viewer], run: Callable[..., Floats] = learning) -> Floats:
    """As in `_HEADS`: a method, and after how many rounds."""
    subspace, bayes = (run(viewers, method, _ROUNDS) for method in ("subspace", "bayes"))
    return np.r_[subspace[[0, 2, 4]], bayes[[1, 2, 4]], trials.ceiling(viewers)]


def _calibrated_kinds(seed: int) -> Iterator[Row]:
    figures = {kind: _figures(crowd(kind, _MANY, seed)) for kind in CALIBRATION}
    for kind, expected in CALIBRATION.items():
        measured = learning(crowd(kind, _MANY, seed, **_NO_PICTURE), "subspace", _ROUNDS)[[0, -1]]
        met = bool(np.abs(measured - expected).max() <= 0.03)
        yield Row(f"Calibration, none and alg1:4: {kind}", _columns(measured), f"{expected} ± 0.03", met)
    yield Row("Precision at 20 on an unseen match (method:rounds)", _columns(_HEADS))
    two = _HEADS.index("bayes:2")
    for kind, each in figures.items():
        yield Row(f"  {kind}", _columns(each), "bayes:2 ≥ 0.92", each[two] >= 0.92)
    mean = np.mean([*figures.values()], axis=0)
    yield Row("  mean of the three", _columns(mean), "bayes:2 ≥ 0.95", mean[two] >= 0.95)
    for kind, both_ways in figures.items():
        each = _figures(crowd(kind, _MANY, seed, marks_dislikes=False))
        met = each[two] >= both_ways[two] - 0.03
        yield Row(f"  {kind}; marks only likes", _columns(each), "bayes:2 within 0.03", met)


def _other_kinds(seed: int) -> Iterator[Row]:
    agreeing = {
        name: crowd("agrees with the panel", _SOME, seed, **traits) for name, traits in _AGREEING.items()
    }
    for name, viewers in agreeing.items():
        yield Row(f"  agrees with the panel; {name}", _columns(_figures(viewers)))
    for kind in (*_OTHER_KINDS, *_EXTRA_KINDS, *_PICTURE_KINDS):
        yield Row(f"  {kind}", _columns(_figures(crowd(kind, _SOME, seed))))
    few = _SOME // 2
    for before in (4, 12):
        viewers = three_kinds(few, seed)
        changed = _figures(viewers, partial(trials.relearning, before=before))
        anew = [viewer.changed() for viewer in viewers]
        changed[[0, -1]] = learning(anew, "subspace", 0)[0], trials.ceiling(anew)
        yield Row(f"  the three, changing their mind after {before} rounds", _columns(changed))
    untrained = _figures(three_kinds(few, seed), partial(learning, ranker=Ranker()))
    yield Row("  the three, with an untrained ranker", _columns(untrained))
    for noise in (0.5, 1.0):
        yield Row(f"  the three, with noise {noise}", _columns(_figures(three_kinds(few, seed, noise=noise))))
    sparing = three_kinds(few, seed, **_SPARING)
    yield Row("  the three, marking 40% of likes", _columns(_figures(sparing)))
    yield Row(f"    after {_LONG_RUN} rounds of bayes", f"{learning(sparing, 'bayes', _LONG_RUN)[-1]:.3f}")
    for name, viewers in agreeing.items():
        path = learning(viewers, "bayes", _LONG_RUN)
        loss = path[0] - path.min()
        measure = f"Agrees with the panel, {name}: worst loss in {_LONG_RUN} rounds"
        yield Row(measure, f"{loss:.3f}", "< 0.02", loss < 0.02)


def _extras(seed: int) -> Iterator[Row]:
    yield Row("bayes:2, with the extras and without", _columns(("with", "without")))
    for kind in (*_EXTRA_KINDS, "one feature"):
        both = (
            learning(crowd(kind, _SOME, seed, with_extras=given), "bayes", 2)[2] for given in (True, False)
        )
        yield Row(f"  {kind}", _columns(both))


def _picture(seed: int) -> Iterator[Row]:
    yield Row("bayes:2, with the scene and the looks and without", _columns(("with", "without")))
    for kind in (*CALIBRATION, "agrees with the panel", *_PICTURE_KINDS):
        count = _MANY if kind in CALIBRATION else _SOME
        both = (learning(crowd(kind, count, seed, **traits), "bayes", 2)[2] for traits in ({}, _NO_PICTURE))
        yield Row(f"  {kind}", _columns(both))


def _interval(values: Floats) -> str:
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(*trials.with_interval(values))


def _taste_test(seed: int) -> Iterator[Row]:
    viewers = three_kinds(_MANY, seed)
    yield Row("The three, before a one-minute taste test", f"{learning(viewers, 'bayes', 0)[0]:.3f}")
    (name, best), *others = ((each, trials.after_a_taste_test(viewers, each)) for each in trials.CHOICES)
    yield Row(f"  after {name}", f"{best.mean():.3f}")
    for name, other in others:
        figure = f"{other.mean():.3f}, the most telling {_interval(best - other)}"
        yield Row(f"  after {name}", figure, "interval above 0", trials.with_interval(best - other)[1] > 0)


def _uncertainty(seed: int) -> Iterator[Row]:
    yield Row(
        "90% intervals that hold the truth; right verdicts",
        _columns(("held:1", "right:1", "held:4", "right:4")),
    )
    groups = {
        "the three": three_kinds(_SOME // 2, seed),
        "the three, with noise 1.0": three_kinds(_SOME // 2, seed, noise=1.0),
        "some of every feature": crowd("some of every feature", _SOME, seed),
    }
    for name, viewers in groups.items():
        yield Row(
            f"  {name}", _columns(each for rounds in (1, _ROUNDS) for each in trials.honesty(viewers, rounds))
        )


def _owners(folder: Path, tuning: bool) -> Iterator[Row]:
    owners = owners_in(folder, tuning=tuning)
    table = np.array([[owner.accuracy(*way) for way in WAYS.values()] for owner in owners])
    none, *learned = table[np.isfinite(table[:, 0])].T
    yield Row(f"Real owners, {len(none)} videos: pairwise accuracy with no feedback", f"{none.mean():.3f}")
    for name, each in zip([*WAYS][1:], learned, strict=True):
        yield Row(f"  {name}", f"{each.mean():.3f}, a gain of {_interval(each - none)}")


def _skiers(footage: Path, seed: int, tuning: bool) -> Iterator[Row]:
    yield Row(f"One video, {MARKS} marks: liked share of the hidden top", _columns(("chance", *WAYS, "all")))
    for outing in outings_in(footage, seed, tuning=tuning):
        on_top, pairs = outing.outcomes(_SKIERS, seed).mean(axis=0).T
        yield Row(f"  {outing.name}", _columns(on_top))
        yield Row("    pairwise accuracy", _columns(pairs))


def _real(data: Path | None, seed: int, tuning: bool) -> Iterator[Row]:
    if data is None:
        yield Row("Real owners and real footage", "not measured: needs DATA=folder")
        return
    folder = data / "youtube_highlights"
    for needed in (*(folder / f"{name}.npz" for name in DOMAINS), data / "footage" / "action"):
        if not needed.exists():
            raise SystemExit(f"{needed} is missing; docs/benchmarks.md gives the layout.")
    try:
        yield from _skiers(data / "footage", seed, tuning)
    except NoWeights as error:
        yield Row("  Real footage", f"not measured: {error}")
    yield from _owners(folder, tuning)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument(
        "--tuning", action="store_true", help="use only the videos and clips that were tuned on"
    )
    args = parser.parse_args()
    real = [
        *_real(args.data and data_folder(args), args.seed, args.tuning)
    ]  # first, since it may lack a file
    parts = (_calibrated_kinds, _other_kinds, _extras, _picture, _taste_test, _uncertainty)
    rows = [row for part in tqdm(parts, disable=None, leave=False) for row in part(args.seed)]
    finish([*rows, *real, *mark_rows(args.seed)])


if __name__ == "__main__":
    main()
