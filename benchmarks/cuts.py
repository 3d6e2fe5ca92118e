"""Finding what an edit kept of a match: segment F1 on edits of real footage, and the time that it takes.

The match is joined from real clips, each used once, since footage that repeats has no one true source.
Long clips are parted into segments of about six seconds, so most segments have neighbours with the same
court, camera and players.
"""

import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

import reelrank
from benchmarks import editing, footage, report
from benchmarks.editing import STYLES, Style, Take
from benchmarks.footage import Tally
from benchmarks.report import Row
from reelrank.cuts.film import EDIT, MATCH, filmed
from reelrank.cuts.finding import compare
from reelrank.media.probe import probe
from reelrank.records import Segment, Span

TARGET = 0.95
SEGMENT_S = 6
KEPT_SHARE = 0.3
KINDS = {"Broadcast": "broadcast", "Fixed": "fixed or amateur camera", "Other sports": "action"}


@dataclass(frozen=True)
class Match:
    path: Path
    segments: list[Segment]
    kinds: list[str]

    def takes(self, rows: Sequence[int]) -> list[Take]:
        return [Take(self.path, self.segments[row]) for row in rows]


def sources(data: Path, held_out: bool) -> list[tuple[Take, str]]:
    found = [(clip.path, footage.kind(clip)) for clip in footage.clips(data) if clip.held_out == held_out]
    found += [(path, "Other sports") for path in sorted(data.glob("footage/summe/*.mp4"))[held_out::2]]
    whole = [(Take(path, Span(0, int(probe(path).duration_s))), kind) for path, kind in found]
    return [(take, KINDS.get(kind, KINDS["Fixed"])) for take, kind in whole if take.length_s >= 3]


def join(clips: Sequence[tuple[Take, str]], path: Path) -> Match:
    segments, kinds, start_s = [], [], 0.0
    for take, kind in clips:
        for span in Span(start_s, start_s + take.length_s).split(SEGMENT_S):
            segments.append(Segment(span.start_s, span.end_s, span))
            kinds.append(kind)
        start_s += take.length_s
    return Match(editing.join([take for take, _ in clips], path), segments, kinds)


def edits(
    match: Match, elsewhere: Sequence[Take], rng: np.random.Generator
) -> Iterator[tuple[str, Path, list[int]]]:
    """Each style's name, its edit, and the segments that the editor chose."""
    for at, (name, style) in enumerate(STYLES.items()):
        rows = sorted(
            rng.permutation(len(match.segments))[: round(KEPT_SHARE * len(match.segments))].tolist()
        )
        takes = editing.takes(style, match.takes(rows), elsewhere, rng)
        yield name, editing.render(takes, style, match.path.with_stem(f"edit-{at}")), rows


def accuracy(match: Match, made: Sequence[tuple[str, Path, list[int]]]) -> list[Row]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    with filmed(probe(match.path), MATCH, _quiet) as whole:
        for name, path, rows in made:
            with filmed(probe(path), EDIT, _quiet) as edit:
                kept = compare(whole, edit, _quiet).kept(match.segments)
            for row, kind in enumerate(match.kinds):
                tally = Tally(int(kept[row] and row in rows), int(kept[row]), row in rows)
                for group in (name, f"All edits, {kind}", "All edits"):
                    tallies[group] += tally
    order = sorted(tallies, key=lambda group: (group == "All edits", group not in STYLES))
    return [
        Row(f"F1: {name}", str(tallies[name]), f"≥ {TARGET}", tallies[name].f1 >= TARGET) for name in order
    ]


def unrelated(match: Match) -> Row:
    """Every second segment makes one match, and those between them an edit of other play on its courts."""
    takes = [Take(match.path, Span(each.start_s + 0.1, each.end_s - 0.1)) for each in match.segments]
    own = takes[::2]
    edges_s = np.cumsum([0, *(take.length_s for take in own)]).tolist()
    segments = [Segment(*edges, Span(*edges)) for edges in pairwise(edges_s)]
    whole = editing.render(own, Style(quality=23), match.path.with_stem("half"))
    edit = editing.render(takes[1::2][:-3], Style(), match.path.with_stem("other"))
    cut = reelrank.find_cut(whole, edit)
    false, stray_s = int(cut.kept(segments).sum()), sum(each.length_s for each in cut.stretches)
    figure = f"{false} of {len(segments)} ({stray_s:.1f} s of {edges_s[-1]:.0f} s taken for shown)"
    return Row("False segments: other play on the same courts", figure, "0", not false)


def speed(match: Match) -> Iterator[Row]:
    """On two minutes at 720p, with grain, since small pictures would make decoding look free."""
    large = Style("scale=1280:720,noise=c0s=5:c0f=t", quality=27)
    whole = editing.render(match.takes(range(20)), large, match.path.with_stem("large"))
    for name, rows in (("an edit", range(2, 20, 4)), ("an unrelated video", range(25, 30))):
        edit = editing.render(match.takes(rows), large, match.path.with_stem("large-edit"))
        began = time.process_time()
        for path in (whole, edit):
            with av.open(path) as file:
                file.streams.video[0].codec_context.thread_count = 1
                deque(file.decode(video=0), maxlen=0)
        decoded = time.process_time()
        reelrank.find_cut(whole, edit)
        bare_s, ours_s = decoded - began, time.process_time() - decoded
        figure = f"{ours_s / bare_s:.2f} ({ours_s:.1f} s against {bare_s:.1f} s)"
        yield Row(f"Processor time over a bare decode, {name}", figure)


def _quiet(share: float) -> None:
    pass


def main() -> None:
    parser = report.options(__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the clips that the settings were tuned on")
    args = parser.parse_args()
    data, rng = report.data_folder(args), np.random.default_rng(args.seed)
    clips = sources(data, not args.tuning)
    elsewhere = [Take(take.path, Span(0, 3)) for take, _ in sources(data, args.tuning)]
    with TemporaryDirectory() as folder:
        match = join([clips[at] for at in rng.permutation(len(clips))], Path(folder, "match.mp4"))
        made = list(edits(match, elsewhere, rng))
        report.finish([*accuracy(match, made), unrelated(match), *speed(match)])


if __name__ == "__main__":
    main()
