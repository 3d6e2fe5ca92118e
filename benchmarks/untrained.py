"""The order of general video before any training: against people's summaries, and against junk."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.io import loadmat

import reelrank
from benchmarks.footage import OTHER_SPORTS, clips, ffmpeg
from benchmarks.junk import ACTION, KINDS, Part, splice_junk
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.sound_data import read_sound
from reelrank.media.probe import probe
from reelrank.models.metrics import pairwise_accuracy, rank_correlation
from reelrank.moments import alike, signatures_of
from reelrank.records import Analysis, Floats
from reelrank.spans import overlaps_s

_SUMMARY_SHARE = 0.15
"""Of the video, as SumMe's people were told."""

_SHUFFLES = 2000
_WINDS = ("356_mod-sounds-sounds-wind.opus", "363_blanket-wind.opus")
_COPY = "-ss 0.7 -vf fps=30,scale=240:-2,eq=brightness=0.02 -crf 30 -preset veryfast -an"


def untrained_rows(data: Path, seed: int = 0) -> list[Row]:
    """Nothing was tuned on the SumMe videos or on the held-out clips."""
    rows = [row for path in sorted(data.glob("footage/summe/*.mp4")) for row in summe_rows(path, seed)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spliced.mp4")
        parts = splice(data, path, seed, held_out=True)
        analysis = reelrank.analyse(path, mode="general")
        return [*rows, *junk_rows(analysis, parts), *duplicate_rows(analysis, parts, path)]


def summe_rows(path: Path, seed: int) -> list[Row]:
    analysis = reelrank.analyse(path, mode="general")
    kept = loadmat(path.with_suffix(".mat"))["user_score"] > 0
    frames_s = probe(path).timeline.frame_times_s[: len(kept)]
    row_of = _spans_s(analysis)[1:, 0].searchsorted(frames_s, "right")
    votes = np.bincount(row_of, kept.mean(axis=1)) / np.bincount(row_of)

    def f1(scores: Floats) -> float:
        """Of the best frames against each person's summary, averaged over the people."""
        summary = np.argsort(-scores[row_of], kind="stable")[: round(_SUMMARY_SHARE * len(kept))]
        return float(np.mean(2 * kept[summary].sum(axis=0) / (len(summary) + kept.sum(axis=0))))

    scores, rng = reelrank.Ranker().score(analysis), np.random.default_rng(seed)
    chance = np.array([f1(rng.permutation(scores)) for _ in range(_SHUFFLES)])
    name = f"Untrained, SumMe {path.stem}"
    beaten = f"above {np.mean(chance < f1(scores)):.0%} of random orders"
    order = (
        f"{pairwise_accuracy(scores, votes):.2f}, chance 0.50; Spearman {rank_correlation(scores, votes):.2f}"
    )
    return [
        Row(f"{name}: F1 of the top 15%", f"{f1(scores):.2f}, chance {chance.mean():.2f}; {beaten}"),
        Row(f"{name}: pairs of {len(scores)} segments", order),
    ]


def splice(data: Path, path: Path, seed: int, *, held_out: bool) -> list[Part]:
    chosen = [c.path for c in clips(data) if c.path.parent.name in OTHER_SPORTS and c.held_out == held_out]
    talk = read_sound(sorted(data.glob("sounds/speech/*.opus"))[held_out])
    wind = read_sound(data / "sounds/other" / _WINDS[held_out])
    return splice_junk(chosen, talk.astype(float), wind.astype(float), path, seed + held_out)


def junk_rows(analysis: Analysis, parts: Sequence[Part]) -> list[Row]:
    """A segment is of the kind that fills most of it. All the clips compete in one list."""
    scores, kinds = reelrank.Ranker().score(analysis), np.array([p.kind for p in _parts_of(analysis, parts)])
    is_action = kinds == ACTION

    def under_action(junk: Sequence[str]) -> str:
        truth = np.where(is_action, 1, np.where(np.isin(kinds, junk), 0, np.nan))
        return f"{pairwise_accuracy(scores, truth):.2f} ({(truth == 0).sum()} segments)"

    top = is_action[np.argsort(-scores)[: is_action.sum()]]
    edges_s = _spans_s(analysis)[1:, 0]
    found = [abs(edges_s - part.span.start_s).min() < 0.15 for part in parts[1:]]
    return [
        *(Row(f"Untrained, pairs with action above {kind}", under_action([kind])) for kind in KINDS),
        Row("Untrained, pairs with action above any junk", under_action(KINDS)),
        Row(f"Untrained, action in the top {len(top)}", f"{top.mean():.2f}, chance {is_action.mean():.2f}"),
        Row("Splices within 0.15 s of a segment's edge", f"{sum(found)} of {len(found)}"),
    ]


def duplicate_rows(analysis: Analysis, parts: Sequence[Part], path: Path) -> list[Row]:
    """The copy starts later, and is smaller, brighter, coarser and at another frame rate."""
    ffmpeg("-i", path, *_COPY.split(), copy := path.with_name("copy.mp4"))
    copies = signatures_of(each.signature for each in reelrank.analyse(copy, mode="general").segments)
    own = signatures_of(each.signature for each in analysis.segments)
    clip_of = {row: part.clip for row, part in enumerate(_parts_of(analysis, parts)) if part.kind == ACTION}
    pairs = [(one, other) for one in clip_of for other in clip_of if one < other]

    def count(same_clip: bool) -> str:
        chosen = [(one, other) for one, other in pairs if (clip_of[one] == clip_of[other]) == same_clip]
        return f"{sum(alike(own[one], own)[other] for one, other in chosen)} of {len(chosen)}"

    found = sum(alike(own[row], copies).any() for row in clip_of)
    return [
        Row("Action segments alike to one of a re-encoded copy", f"{found} of {len(clip_of)}"),
        Row(
            "Pairs of action segments that are alike", f"{count(True)} in a clip, {count(False)} across clips"
        ),
    ]


def _parts_of(analysis: Analysis, parts: Sequence[Part]) -> list[Part]:
    parts_s = np.array([(part.span.start_s, part.span.end_s) for part in parts])
    return [parts[row] for row in overlaps_s(_spans_s(analysis), parts_s).argmax(axis=1)]


def _spans_s(analysis: Analysis) -> Floats:
    return np.array([(segment.start_s, segment.end_s) for segment in analysis.segments])


if __name__ == "__main__":
    arguments = options(__doc__).parse_args()
    finish(untrained_rows(data_folder(arguments), arguments.seed))
