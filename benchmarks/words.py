"""Search by words on the shared footage, judged by the descriptions in its manifest; and what it costs."""

import re
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from benchmarks.footage import Clip, clips
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.sound_data import table
from benchmarks.words_library import large_library
from benchmarks.words_queries import ABSENT, NONSENSE, PHRASES, listed
from reelrank.image_text import Vectors
from reelrank.media.probe import probe
from reelrank.records import Floats, Span
from reelrank.search.describing import look
from reelrank.search.frames import Frames
from reelrank.search.matching import best_frames, nearest_frames, tidied
from reelrank.search.model import phrase_vectors, picture_half
from reelrank.search.sketch import Sketch
from reelrank.search.windows import windows_of

_PIECE_S = 10
"""A clip without rallies is cut into pieces, as general mode would."""


@dataclass(frozen=True, eq=False)
class Seen:
    clip: Clip
    description: str
    facts: str
    """What the patterns of `PHRASES` are looked for in."""

    spans_s: Floats
    frames: Frames
    middles: Frames
    """The baseline: one frame from the middle of each span."""

    cost_s: float
    size_bytes: int

    def video(self, baseline: bool = False) -> tuple[Sketch, Floats]:
        return _sketch(self.middles if baseline else self.frames), self.spans_s


_sketch = cache(Sketch.of)


def see(clip: Clip, row: dict[str, str]) -> Seen:
    source, model = probe(clip.path), picture_half()
    spans = clip.rallies or Span(0, source.duration_s).split(_PIECE_S)
    began = time.process_time()
    batches = list(look(source, windows_of(spans, source.duration_s), model))
    cost_s = time.process_time() - began
    frames = sum((batch for batch, _ in batches), Frames())
    size = len(frames.to_bytes()) + sum(len(picture) for _, pictures in batches for picture in pictures)
    halves_s = [span.start_s + span.length_s / 2 for span in spans]
    middles = look(source, [Span(half_s - 0.1, half_s + 0.2) for half_s in halves_s], model)
    facts = f"{row['sport']} {clip.path.stem} {row['description']}".replace("_", " ").lower()
    spans_s = np.array([(span.start_s, span.end_s) for span in spans])
    baseline = sum((batch for batch, _ in middles), Frames())
    return Seen(clip, row["description"], facts, spans_s, frames, baseline, cost_s, size)


def footage(data: Path) -> list[Seen]:
    manifest = {data / "footage" / row["file"]: row for row in table(data / "footage" / "MANIFEST.tsv")}
    return [see(clip, manifest[clip.path]) for clip in clips(data)]


@cache
def read(phrase: str) -> Vectors:
    return np.asarray(phrase_vectors([tidied(phrase)])[0])


def similarities(phrase: str, part: list[Seen], baseline: bool) -> Floats:
    """Of each clip: that of its best rally."""
    return np.array([np.nanmax(nearest_frames(read(phrase), [each.video(baseline)])[0]) for each in part])


def shown(phrase: str, part: list[Seen]) -> NDArray[np.bool_]:
    """The clips with a rally that a user would be shown."""
    similarity, _ = best_frames(read(phrase), [each.video() for each in part])
    by_clip = np.split(similarity, np.cumsum([len(each.spans_s) for each in part])[:-1])
    return np.array([not np.isnan(own).all() for own in by_clip])


def by_description(name: str, part: list[Seen], judged: bool) -> list[Row]:
    """Each description is a search for its own clip. Clips that are described alike count as one answer."""
    texts = np.array([each.description for each in part])

    def ranks(baseline: bool) -> Floats:
        found = [(similarities(text, part, baseline), texts == text) for text in texts]
        return np.array([1 + np.sum(each[~right] >= each[right].max()) for each, right in found])

    def figures(ranks: NDArray[np.number]) -> str:
        return f"{np.mean(ranks <= 1):.2f}, {np.mean(ranks <= 5):.2f}, {ranks.mean():.1f}"

    rng = np.random.default_rng(0)
    by_luck = np.array([1 + rng.permutation(texts == text).argmax() for text in texts for _ in range(1000)])
    own = ranks(False)
    target = ("mean rank under chance's", own.mean() < by_luck.mean()) if judged else ()
    return [
        Row(f"{name}, {len(part)} descriptions: recall at 1, at 5, mean rank", figures(own), *target),
        Row("  one middle frame per span", figures(ranks(True))),
        Row("  chance", figures(by_luck)),
    ]


def by_phrase(name: str, part: list[Seen], judged: bool) -> list[Row]:
    marked = {
        phrase: np.array([bool(re.search(pattern, each.facts)) for each in part])
        for phrase, pattern in PHRASES.items()
    }
    relevant = {phrase: right for phrase, right in marked.items() if right.any()}

    def precisions(baseline: bool) -> dict[str, float]:
        return {
            phrase: average_precision_score(right, similarities(phrase, part, baseline))
            for phrase, right in relevant.items()
        }

    own, chance = precisions(False), np.mean([_by_luck(right) for right in relevant.values()])
    mean = np.mean(list(own.values()))
    target = ("twice chance", mean >= 2 * chance) if judged else ()
    answers = [(found, right) for phrase, right in relevant.items() if (found := shown(phrase, part)).any()]
    precision = np.mean([right[found].mean() for found, right in answers])
    recall = sum(found[right].mean() for found, right in answers) / len(relevant)
    rows = [
        Row(f"{name}, {len(relevant)} short phrases: mean average precision", f"{mean:.2f}", *target),
        Row("  one middle frame per span", f"{np.mean(list(precisions(True).values())):.2f}"),
        Row("  chance", f"{chance:.2f}"),
        Row("  phrases that find something", f"{len(answers)} of {len(relevant)}"),
        Row("  precision and recall of what is shown", f"{precision:.2f}, {recall:.2f}"),
    ]
    for phrase in sorted({"celebration", "player at the net"} & own.keys()):
        figure = f"{own[phrase]:.2f} ({_by_luck(relevant[phrase]):.2f})"
        rows.append(Row(f"  '{phrase}': average precision (chance)", figure))
    for kind, phrases in (("absent things", listed(ABSENT)), ("nonsense", listed(NONSENSE))):
        empty = sum(not shown(phrase, part).any() for phrase in phrases)
        rows.append(Row(f"  {kind}: nothing found", f"{empty} of {len(phrases)}"))
    return rows


def _by_luck(right: NDArray[np.bool_]) -> float:
    """The expected average precision of a random order."""
    count, share = len(right), (right.sum() - 1) / (len(right) - 1)
    return float(share + (1 - share) * np.sum(1 / np.arange(1, count + 1)) / count)


def costs(seen: list[Seen], vectors: NDArray[np.float16]) -> list[Row]:
    """No match is as varied as all the footage together, so that is the sketch's worst case."""
    rallies = sum(len(each.spans_s) for each in seen)
    columns = np.array([read(phrase)[0] for phrase in PHRASES]).T
    exact = vectors @ columns
    sketched = Sketch.of(Frames(np.arange(len(vectors), dtype=float), vectors)).similarities(columns)
    best = (np.argsort(-each, axis=0)[:10].T for each in (exact, sketched))
    shared = np.mean([len(np.intersect1d(one, other)) for one, other in zip(*best, strict=True)])
    return [
        Row("Frames per rally", f"{len(vectors) / rallies:.1f}"),
        Row("Processor time per frame", f"{sum(each.cost_s for each in seen) / len(vectors):.2f} s"),
        Row("Disk per frame", f"{sum(each.size_bytes for each in seen) / len(vectors) / 1000:.1f} kB"),
        Row("Sketch of all frames as one video: error (rms)", f"{np.std(sketched - exact):.4f}"),
        Row("  of the 10 best frames, still among them", f"{shared:.1f}"),
    ]


def main() -> None:
    args = options(__doc__).parse_args()
    torch.set_num_threads(1)
    seen, rows = footage(data_folder(args)), []
    for name, held_out in (("Tuning", False), ("Held out", True)):
        part = [each for each in seen if each.clip.held_out == held_out]
        rows += by_description(name, part, held_out) + by_phrase(name, part, held_out)
    vectors = np.vstack([each.frames.vectors for each in seen])
    finish(rows + costs(seen, vectors) + large_library(vectors, read("tennis"), args.seed))


if __name__ == "__main__":
    main()
