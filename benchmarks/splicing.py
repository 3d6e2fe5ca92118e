"""A joined match as a recorder would hold it: with a knock-up, adverts and a drill spliced in."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.footage import ffmpeg
from reelrank.media.probe import probe
from reelrank.records import Span

KNOCK_UP_S = 600.0
DRILL_S = 90.0
_FORM = (
    "-vf fps=25,scale=640:360:force_original_aspect_ratio=increase,crop=640:360,setsar=1 -pix_fmt yuv420p"
    " -preset veryfast -g 50 -ar 48000 -ac 2 -map 0:v -map 1:a"
)


def splice(
    match: Path, rallies: Sequence[Span], hitting: Path, adverts: Sequence[Path], jingle: Path, out: Path
) -> tuple[list[Span], list[Span]]:
    """Returns the rallies and the splices, on the new clock.

    `hitting` is a rally on the match's own court. Looped, it stands for a knock-up and for a drill that are
    as hard fought as any point. The adverts, under `jingle`, start four seconds after a rally.
    """

    def part(picture: Path, sound: Path, span: Span) -> tuple[Path, float]:
        path = out.with_name(f"part-{len(list(out.parent.glob('part-*')))}.mov")
        start = ["-ss", str(span.start_s)]
        inputs = [*start, "-i", str(picture), *start, "-stream_loop", "-1", "-i", str(sound)]
        length = ["-t", str(int(span.length_s)), "-c:a", "pcm_s16le"]
        ffmpeg(*inputs, *_FORM.split(), *length, path)
        return path, float(int(span.length_s))

    def whole(path: Path, sound: Path) -> tuple[Path, float]:
        return part(path, sound, Span(0, probe(path).duration_s))

    loop = whole(hitting, hitting)
    cuts_s = [
        0,
        *(int(rallies[len(rallies) * third // 3].end_s) + 4 for third in (1, 2)),
        probe(match).duration_s,
    ]
    splices = (
        [loop] * round(KNOCK_UP_S / loop[1]),
        [whole(advert, jingle) for advert in adverts],
        [loop] * round(DRILL_S / loop[1]),
    )
    parts: list[tuple[Path, float]] = []
    moved, spliced = [], []
    for inserted, start_s, end_s in zip(splices, cuts_s, cuts_s[1:], strict=False):
        before_s = sum(length_s for _, length_s in parts)
        spliced.append(Span(before_s, before_s + sum(length_s for _, length_s in inserted)))
        shift_s = spliced[-1].end_s - start_s
        moved += [
            Span(r.start_s + shift_s, r.end_s + shift_s) for r in rallies if start_s <= r.start_s < end_s
        ]
        parts += [*inserted, part(match, match, Span(start_s, end_s))]
    listing = out.with_suffix(".txt")
    listing.write_text("".join(f"file {path.name}\nduration {length_s}\n" for path, length_s in parts))
    ffmpeg("-f", "concat", "-i", listing, "-c:v", "copy", out)
    return moved, spliced
