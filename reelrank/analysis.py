"""From a video file to its segments and their features."""

from collections.abc import Iterator
from dataclasses import replace

from reelrank.crew import Crew
from reelrank.errors import BadInput
from reelrank.features.audio import Soundscape, listen
from reelrank.given_spans import GivenSpans, checked_spans
from reelrank.measure import measure
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, Samples, sound_blocks
from reelrank.media.source import Files, Source
from reelrank.records import MODES, Analysis, Mode, Progress, Span
from reelrank.segments import looks
from reelrank.segments.outline import outline
from reelrank.segments.survey import survey, will_skim
from reelrank.segments.thumbnails import THUMBNAILS, choose_thumbnails

_READING = "Reading the file"
_LISTENING = "Listening to the crowd"


def analyse(
    path: Files | Source,
    *,
    mode: Mode | None = None,
    spans: GivenSpans | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """Find the rallies of a video and measure their features.

    `path` may be a list of files that play as one video, such as a camera's chapters, or what `probe` made of
    them. A damaged file is analysed as far as it can be read, and `Analysis.damage` says where it is not.

    `mode` overrides the detected mode. `spans`, as (start_s, end_s) pairs, are measured in place of the
    segments that would be found, and come back in the order of play. `progress` is called from the calling
    thread only, and an error that it raises stops the analysis. Raises `UnusableVideo` for a file that
    cannot be analysed, and `BadInput` for spans that cannot be measured.
    """
    if mode not in (None, *MODES):
        raise BadInput(f"The mode must be one of {', '.join(MODES)}, not {mode!r}.")
    if progress:
        progress(_READING, 0.0)
    source = path if isinstance(path, Source) else probe(path)
    given = [] if spans is None else checked_spans(spans, source.duration_s)

    with Crew(_costs_ms(source, will_skim(source, mode)), progress) as crew:
        hearing = crew.start(lambda: _listen(source, crew))
        # torch must not be imported by two threads at once, so the image model waits for the sound.
        seen = survey(source, mode, crew, lambda: crew.finish(_LISTENING, [hearing]), given)
        soundscape = hearing.result()
        found = outline(seen, soundscape, given)
        thumbnails = choose_thumbnails(source, found.plays or [Span(0.0, source.duration_s)], crew)
    return replace(measure(source.duration_s, seen, found, soundscape, thumbnails), damage=source.damage)


def _costs_ms(source: Source, skim: bool) -> dict[str, float]:
    """Typical processor time for a second of this video. Only the proportions matter."""
    size = source.width * source.height / (1280 * 720)
    speed = len(source.timeline.frame_times_s) / source.duration_s / 25
    return {
        _LISTENING: (7 + 2500 / source.duration_s) * source.has_sound,
        looks.FIRST_LOOK: (1.5 + 5 * size) * skim,
        looks.SECOND_LOOK: (12 + 40 * size * speed) * (0.4 if skim else 1),
        THUMBNAILS: 0.1 + 0.4 * size,
    }


def _listen(source: Source, crew: Crew) -> Soundscape:
    def blocks() -> Iterator[Samples]:
        for block in sound_blocks(source):
            yield block
            crew.advance(_LISTENING, len(block) / RATE_HZ / source.duration_s)

    return listen(blocks())
