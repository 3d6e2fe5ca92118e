"""A corrected analysis: the detected segments that stay, as they were, and the drawn ones among them."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from itertools import pairwise
from pathlib import Path
from typing import Any

from library import edits, observations
from library.corrections.measuring import Bench, Measured
from library.corrections.spans import corrected
from library.models import Analysis, Edit
from reelrank.records import Span
from reelrank.segments.replays import attach


@contextmanager
def rebuilt(bench: Bench) -> Iterator[Analysis]:
    """The bench's analysis under the corrections that stand, unsaved. Its files go if the block fails."""
    old, detection = bench.analysis, bench.detection
    corrections = edits.corrections_among(list(Edit.objects.filter(video=old.video_id)))
    spans = corrected(detection.spans_s, corrections, old.duration_s)
    found = {
        span: Measured(detection.segments[row], detection.folder / f"{row}.jpg", [])
        for row, span in enumerate(detection.spans_s)
    }
    untils_s = [*(start_s for start_s, _ in spans), old.duration_s][1:]
    rows = [
        found.get(span) or bench.measured(span, until_s, spans)
        for span, until_s in zip(spans, untils_s, strict=True)
    ]
    segments = [row.segment for row in rows]
    for before, after in pairwise(range(len(spans))):
        if spans[before] not in found or spans[after] not in found:
            segments[before], segments[after] = _apart(segments[before], segments[after])

    columns = {field.attname: copy(getattr(old, field.attname)) for field in Analysis._meta.concrete_fields}
    columns |= {"id": uuid.uuid4(), "segments": segments, "corrections": [edit.id for edit in corrections]}
    new = Analysis(**columns)
    try:
        new.folder.mkdir()
        for name in ("poster.jpg", observations.TRACKS):
            _share(detection.folder / name, new.folder / name)
        for number, row in enumerate(rows):
            _share(row.thumbnail, new.folder / f"{number}.jpg")
        gone = [Span(*span) for span in sorted(found.keys() - spans)]
        strokes_s = [time_s for row in rows for time_s in row.strokes_s]
        with suppress(FileNotFoundError):  # the first release stored no observations
            observations.write_corrected(new.folder, detection.folder, gone, strokes_s)
        yield new
    except BaseException:
        shutil.rmtree(new.folder, ignore_errors=True)
        raise


def _apart(before: dict[str, Any], after: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Neither plays into the other, and what someone calls a rally is no replay."""
    (_, end_s), (start_s, _) = before["span"], after["span"]
    (attached,) = attach([Span(*each) for each in before["replays"]], [Span(*before["span"])], [start_s])
    replays = [[each.start_s, each.end_s] for each in attached]
    from_s = max(after["playback"][0], end_s, *(each.end_s for each in attached))
    ended = {
        "playback": [before["playback"][0], min(before["playback"][1], start_s)],
        "replays": replays,
        "extras": before["extras"] | {"replays": len(replays)},
    }
    return before | ended, after | {"playback": [from_s, after["playback"][1]]}


def _share(file: Path, twin: Path) -> None:
    """A file that was lost stays lost."""
    with suppress(FileNotFoundError):
        try:
            twin.hardlink_to(file)
        except OSError:  # not every file system has links
            shutil.copyfile(file, twin)
