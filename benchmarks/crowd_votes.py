"""The product's SVRs on real people's votes: which clips crowd workers picked in YouTube Highlights.

The data has no video, so pooled features stand in for the seven. No label takes part in preparing them.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from benchmarks.highlights import Domain, domains_in
from reelrank.models.folds import folds_of
from reelrank.models.metrics import pairwise_accuracy
from reelrank.models.ranker import LEAST_LABELS, Assessment
from reelrank.models.scale import HIGHEST, LOWEST
from reelrank.models.training import fit_submodels
from reelrank.records import Floats

_AXES = {"rgb": (64, 16), "flow": (64, 16), "audio": (32, 8)}  # main axes kept; those whose change counts
_NEAR, _AROUND = 1, 4  # clips, as the widths of Gaussian windows
_OUTLIER, _WORKERS = 4, 5
_REFERENCE_ALPHA = 10_000

Mask = NDArray[np.bool_]


def accuracies(folder: Path, seed: int, *, tuning: bool = False) -> dict[str, dict[str, list[float]]]:
    """By model and domain, the share of pairs in the right order in each test video that has a pair."""
    found: dict[str, dict[str, list[float]]] = {}
    for domain in domains_in(folder):
        for training, test in _splits(domain, tuning):
            for model, scores in _scores(domain, training, seed).items():
                videos = (domain.video_of == each for each in np.unique(domain.video_of[test]))
                shares = np.array([pairwise_accuracy(scores[clips], domain.votes[clips]) for clips in videos])
                found.setdefault(model, {}).setdefault(domain.name, []).extend(shares[np.isfinite(shares)])
    return found


def _splits(domain: Domain, tuning: bool) -> Iterator[tuple[Mask, Mask]]:
    """The official one. For tuning, a quarter of its training videos with votes is held out in turn."""
    if not tuning:
        yield domain.training, ~domain.training
        return
    voted = domain.training & np.isfinite(domain.votes)
    videos = np.unique(domain.video_of[voted])
    for quarter in range(4):
        test = np.isin(domain.video_of, videos[quarter::4])
        yield domain.training & ~test, test


def _scores(domain: Domain, training: Mask, seed: int) -> dict[str, Floats]:
    """Of every clip, by models that know the training clips alone."""
    parts = _subspaces(domain, training, seed)
    standard = np.hstack(list(parts.values()))
    owner = np.repeat(list(parts), [part.shape[1] for part in parts.values()])
    columns = {name: np.flatnonzero(owner == name).tolist() for name in parts}
    truth = np.where(training, LOWEST + (HIGHEST - LOWEST) * domain.votes / _WORKERS, np.nan)
    pairs = list(zip(domain.by_video(standard), domain.by_video(truth), strict=True))

    submodels = fit_submodels(pairs, columns, LEAST_LABELS)
    scores = {name: submodels[name](part) for name, part in parts.items()}
    single = fit_submodels(pairs, {"single": list(range(len(owner)))}, LEAST_LABELS)["single"]
    return {
        "combined": Assessment(standard, np.column_stack(list(scores.values()))).combined(),
        "single": single(standard),
        **scores,
        "ridge, same inputs and votes": _ridge_on_votes(domain, standard, truth),
        "ridge, owners' edits": _ridge_on_edits(domain, training),
    }


def _subspaces(domain: Domain, training: Mask, seed: int) -> dict[str, Floats]:
    def each_video(change: Callable[[Floats], Floats], values: Floats) -> Floats:
        return np.concatenate([change(own) for own in domain.by_video(values)])

    def smoothed(values: Floats, width: int) -> Floats:
        return each_video(lambda own: gaussian_filter1d(own, width, axis=0, mode="nearest"), values)

    def change(values: Floats) -> Floats:
        return each_video(lambda own: np.gradient(own, axis=0), values)

    def scaled(values: Floats) -> Floats:
        """All columns by one factor, so that the lesser axes stay lesser."""
        return np.asarray(values / values[training].std())

    axes = {}
    for name, stream in domain.streams.items():
        standard = each_video(_standard, stream)
        pca = PCA(_AXES[name][0], random_state=seed).fit(standard[training])
        axes[name] = pca.transform(standard).astype(float)
    main = np.hstack([own[:, : _AXES[name][1]] for name, own in axes.items()])
    near = smoothed(main, _NEAR)
    since_start = each_video(lambda own: np.log1p(np.arange(len(own))), domain.votes)
    position = np.column_stack([since_start, each_video(np.flip, since_start)])
    pace = smoothed(np.column_stack([np.linalg.norm(change(own), axis=1) for own in axes.values()]), _NEAR)
    temporal = [
        each_video(_standard, np.hstack([position, pace])),
        scaled(change(near)),
        scaled(near - smoothed(main, _AROUND)),
    ]
    return {
        "visual": scaled(smoothed(np.hstack([axes["rgb"], axes["flow"]]), _NEAR)),
        "audio": scaled(smoothed(axes["audio"], _NEAR)),
        "temporal": np.hstack(temporal),
    }


def _standard(video: Floats) -> Floats:
    """Standard units within the video, as the product gives a match of 20 rallies or more."""
    standard = (video - video.mean(axis=0)) / np.maximum(video.std(axis=0, ddof=1), 1e-4)
    return np.asarray(_OUTLIER * np.tanh(standard / _OUTLIER))


def _ridge_on_votes(domain: Domain, standard: Floats, truth: Floats) -> Floats:
    known = np.isfinite(truth)
    folds = PredefinedSplit(folds_of(domain.video_of[known]))
    search = GridSearchCV(
        Ridge(), {"alpha": np.logspace(1, 5, 9)}, scoring="neg_mean_squared_error", cv=folds
    )
    return np.asarray(search.fit(standard[known], domain.centred(truth)[known]).predict(standard))


def _ridge_on_edits(domain: Domain, training: Mask) -> Floats:
    """The reference figure's model: all 4,096 features, centred per video, to what the owners kept."""
    inputs = domain.centred(np.hstack(list(domain.streams.values())))
    inputs /= inputs[training].std(axis=0) + 0.001
    target = domain.centred(domain.kept.astype(np.float32))
    return np.asarray(Ridge(_REFERENCE_ALPHA).fit(inputs[training], target[training]).predict(inputs))
