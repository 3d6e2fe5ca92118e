"""A match joined from real clips, and edits of it as editors make them. ffmpeg does all the work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.footage import ffmpeg
from reelrank.records import Span

FPS = 25
SIZE = "480:270"
_FADE_S = 0.5
_LOGO = (
    "drawbox=iw*.8:ih*.05:iw*.16:ih*.14:red:fill,drawbox=iw*.84:ih*.09:iw*.08:ih*.06:white:fill,"
    "drawbox=0:ih*.86:iw*.6:ih*.1:navy@0.85:fill"
)
_COLOUR = "eq=contrast=1.25:brightness=0.05:saturation=1.4:gamma=1.2,vignette"


@dataclass(frozen=True)
class Take:
    """A stretch of a file, or a title card if there is none."""

    path: Path | None
    span: Span
    speed: float = 1.0
    filters: str = "null"

    @property
    def length_s(self) -> float:
        return self.span.length_s / self.speed


@dataclass(frozen=True)
class Style:
    finish: str = "null"
    """Filters for the whole edit."""

    quality: int = 28
    shuffled: bool = False
    transition: str = ""
    trimmed: bool = False
    padded: bool = False
    """With title cards, footage from elsewhere, and a clip that is used twice."""

    take: Callable[[Take, np.random.Generator], Take] = lambda take, _: take


def _cropped(take: Take, rng: np.random.Generator) -> Take:
    share, x, y = rng.uniform(0.75, 0.95), *rng.random(2)
    return replace(take, filters=f"crop=iw*{share}:ih*{share}:(iw-ow)*{x}:(ih-oh)*{y}")


def _slowed(take: Take, rng: np.random.Generator) -> Take:
    return replace(take, speed=float(rng.choice([0.25, 0.4, 0.5, 0.5, 0.6, 0.75])))


def _now_and_then_slowed(take: Take, rng: np.random.Generator) -> Take:
    return _slowed(take, rng) if rng.random() < 0.2 else take


STYLES = {
    "Re-encoded hard, half the size, 30 fps": Style("scale=256:144,fps=30", quality=34),
    "Logo, caption bar, colour, new order": Style(f"{_COLOUR},{_LOGO}", shuffled=True),
    "Fades through black, 15 fps": Style("fps=15", transition="fadeblack"),
    "Cross-fades, trimmed rallies": Style(transition="fade", trimmed=True, shuffled=True),
    "Titles, other matches, a clip twice": Style(padded=True, shuffled=True),
    "Upright, between black bars": Style(f"scale=270:152,pad=270:480:0:120,{_LOGO}"),
    "Cropped to a square": Style("crop=ih:ih"),
    "Each clip cropped by 5 to 25%": Style(take=_cropped),
    "Slow motion, 0.25 to 0.75": Style("scale=320:180", take=_slowed),
    "All at once": Style(
        f"crop=iw*.88:ih*.88:iw*.04:ih*.08,{_COLOUR},scale=384:216,pad=384:288:0:36,{_LOGO},fps=30",
        quality=30,
        shuffled=True,
        transition="fade",
        trimmed=True,
        padded=True,
        take=_now_and_then_slowed,
    ),
}


def takes(
    style: Style, chosen: Sequence[Take], elsewhere: Sequence[Take], rng: np.random.Generator
) -> list[Take]:
    """Each chosen segment with up to a second either side, or else only its last part."""
    found = []
    for take in chosen:
        start_s, end_s = take.span.start_s - rng.random(), take.span.end_s + rng.random()
        if style.trimmed:
            start_s = take.span.start_s + rng.uniform(0, 0.3) * take.span.length_s
        found.append(style.take(replace(take, span=Span(max(start_s, 0), end_s)), rng))
    if style.padded:
        found += [
            found[0],
            *[Take(None, Span(0, 2))] * 3,
            *(elsewhere[at] for at in rng.choice(len(elsewhere), 5)),
        ]
    return [found[at] for at in rng.permutation(len(found))] if style.shuffled else found


def render(parts: Sequence[Take], style: Style, out: Path) -> Path:
    inputs: list[str | Path] = []
    graph = []
    for at, take in enumerate(parts):
        source = ["-i", str(take.path)] if take.path else ["-f", "lavfi", "-i", "testsrc2=s=480x270"]
        inputs += ["-threads", "1", "-ss", str(take.span.start_s), "-t", str(take.span.length_s), *source]
        graph.append(
            f"[{at}:v]setpts=(PTS-STARTPTS)/{take.speed},fps={FPS},{take.filters},"
            f"scale={SIZE}:force_original_aspect_ratio=increase,crop={SIZE},setsar=1,format=yuv420p,"
            f"tpad=stop=-1:stop_mode=clone,trim=end_frame={round(take.length_s * FPS)}[v{at}]"
        )
    if style.transition:
        joined, offset_s = "[v0]", 0.0
        for at, before in enumerate(parts[:-1], 1):
            offset_s += round(before.length_s * FPS) / FPS - _FADE_S
            graph.append(f"{joined}[v{at}]xfade={style.transition}:{_FADE_S}:{offset_s}[x{at}]")
            joined = f"[x{at}]"
    else:
        joined = "".join(f"[v{at}]" for at in range(len(parts))) + f"concat={len(parts)},"
    graph.append(f"{joined}{style.finish},format=yuv420p")
    encoding = f"-an -preset superfast -crf {style.quality} -g 50 -threads 1 -filter_complex_threads 1"
    ffmpeg(*inputs, "-filter_complex", ";".join(graph), *encoding.split(), out)
    return out


def join(parts: Sequence[Take], out: Path) -> Path:
    """One at a time, since the sources are large."""
    files = [
        render([take], Style(quality=21), out.with_stem(f"{out.stem}-{at}")) for at, take in enumerate(parts)
    ]
    listing = out.with_suffix(".txt")
    listing.write_text("".join(f"file {file.name}\n" for file in files))
    ffmpeg("-f", "concat", "-i", listing, "-c", "copy", out)
    return out
