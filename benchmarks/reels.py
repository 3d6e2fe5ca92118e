"""A plain 3-minute reel from a 720p match, against ffmpeg cutting and encoding the same spans."""

import resource
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.footage import ffmpeg, join_match
from benchmarks.report import Row, data_folder, finish, options
from reelrank.media.probe import Source, probe
from reelrank.records import Floats, Span
from reelrank.reels.clips import Clip
from reelrank.reels.render import render

REEL_S = 180
LEAD_S, REACTION_S = 1.0, 2.0
_PARAMETER_SETS = (7, 8)
_SSIM_EVERY = 10


@dataclass(frozen=True)
class Cost:
    wall_s: float
    processor_s: float


def cost(work: Callable[[], object]) -> Cost:
    def processor_s() -> float:
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    before = Cost(time.perf_counter(), processor_s())
    work()
    return Cost(time.perf_counter() - before.wall_s, processor_s() - before.processor_s)


def chosen_spans(source: Source, rallies: Sequence[Span], seed: int) -> list[Span]:
    """Rallies at random, whatever their length, with a lead-in and a reaction. Each cut is on a frame."""
    times_s, spans, left_s = source.timeline.frame_times_s, [], float(REEL_S)
    for row in np.random.default_rng(seed).permutation(len(rallies)):
        start_s = rallies[row].start_s - LEAD_S
        edges = np.searchsorted(times_s, [start_s, min(rallies[row].end_s + REACTION_S, start_s + left_s)])
        spans.append(Span(*times_s[np.minimum(edges, len(times_s) - 1)].tolist()))
        left_s -= spans[-1].length_s
        if left_s < LEAD_S:
            break
    return sorted(spans, key=lambda span: span.start_s)


def with_reelrank(match: Path, spans: Sequence[Span], out: Path) -> float:
    source = probe(match)
    return render([Clip(source, span) for span in spans], out).copied_share


def with_ffmpeg(match: Path, spans: Sequence[Span], out: Path) -> None:
    """One process that seeks to each span, so that it decodes no dead time."""
    inputs = []
    for span in spans:
        inputs += [
            "-seek_timestamp",
            "1",
            "-ss",
            f"{span.start_s - 1e-3:.6f}",
            "-t",
            f"{span.length_s - 2e-3:.6f}",
        ]
        inputs += ["-i", str(match)]
    joining = f"concat=n={len(spans)}:v=1:a=1"
    encoding = ["-c:v", "libx264", "-preset", "veryfast", "-c:a", "aac", "-aac_coder", "fast", "-b:a", "128k"]
    ffmpeg(
        *inputs,
        "-filter_complex",
        joining,
        "-vsync",
        "passthrough",
        *encoding,
        "-movflags",
        "+faststart",
        out,
    )


def from_header_alone(path: Path) -> Iterator[av.VideoFrame]:
    """Decodes as a player that ignores in-band parameter sets would, and raises at any fault."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.codec_context.options = {"err_detect": "explode"}
        for packet in container.demux(stream):
            bare = av.Packet(_without_parameter_sets(bytes(packet)))
            bare.pts, bare.time_base = packet.pts, packet.time_base
            yield from stream.decode(bare if packet.size else None)


def _without_parameter_sets(data: bytes) -> bytes:
    kept = b""
    while data:
        end = 4 + int.from_bytes(data[:4])
        kept += b"" if data[4] & 0x1F in _PARAMETER_SETS else data[:end]
        data = data[end:]
    return kept


def originals(match: Path, spans: Sequence[Span]) -> Iterator[av.VideoFrame]:
    """Read without the engine, which is what is being judged."""
    with av.open(str(match)) as container:
        for span in spans:
            container.seek(int(span.start_s * av.time_base))
            for frame in container.decode(video=0):
                if frame.time >= span.end_s - 1e-3:
                    break
                if frame.time >= span.start_s - 1e-3:
                    yield frame


def ssim(one: NDArray[Any], other: NDArray[Any]) -> float:
    """Over windows of 8 by 8 pixels."""
    x, y = one.astype(np.float32), other.astype(np.float32)
    mx, my, xx, yy, xy = (cv2.blur(image, (8, 8)) for image in (x, y, x * x, y * y, x * y))
    means, spreads = mx * mx + my * my, xx + yy - mx * mx - my * my
    return float(
        np.mean((2 * mx * my + 6.5) * (2 * (xy - mx * my) + 58.5) / ((means + 6.5) * (spreads + 58.5)))
    )


def quality(match: Path, spans: Sequence[Span], reels: Sequence[Path]) -> tuple[Floats, Floats]:
    """Each frame's mean squared error, and every tenth's SSIM of brightness, as (frames, reels)."""
    errors, likenesses = [], []
    for number, frames in enumerate(
        zip(originals(match, spans), *map(from_header_alone, reels), strict=True)
    ):
        true, *made = (frame.to_ndarray() for frame in frames)
        errors.append([cv2.norm(true, picture, cv2.NORM_L2SQR) / true.size for picture in made])
        if number % _SSIM_EVERY == 0:
            likenesses.append(
                [ssim(true[: frames[0].height], picture[: frames[0].height]) for picture in made]
            )
    return np.array(errors), np.array(likenesses)


def compare(match: Path, rallies: Sequence[Span], seed: int, folder: Path) -> list[Row]:
    source = probe(match)
    spans = chosen_spans(source, rallies, seed)
    stamped = [Span(*map(source.clock.timestamp_s, (span.start_s, span.end_s))) for span in spans]
    reels, shares = [folder / "reelrank.mp4", folder / "ffmpeg.mp4"], []
    ours = cost(lambda: shares.append(with_reelrank(match, spans, reels[0])))
    theirs = cost(partial(with_ffmpeg, match, stamped, reels[1]))
    errors, likenesses = quality(match, stamped, reels)

    def faster(measure: str, our_s: float, their_s: float) -> Row:
        figure = f"{their_s / our_s:.1f} times as fast ({our_s:.1f} s, ffmpeg {their_s:.1f} s)"
        return Row(measure, figure, "at least 2", their_s >= 2 * our_s)

    def better(measure: str, pair: Floats, form: str) -> Row:
        return Row(measure, f"{pair[0]:{form}}, ffmpeg {pair[1]:{form}}", "no lower", pair[0] >= pair[1])

    def psnr(error: Floats) -> Floats:
        return 10 * np.log10(255**2 / error)

    encoded = errors[errors[:, 0] > 0]
    length_s = sum(span.length_s for span in spans)
    return [
        Row("Reel", f"{len(spans)} clips, {length_s:.0f} s, {shares[0]:.0%} of it copied"),
        faster("Wall time", ours.wall_s, theirs.wall_s),
        faster("Processor time", ours.processor_s, theirs.processor_s),
        better("PSNR, dB", psnr(errors.mean(axis=0)), ".1f"),
        better("PSNR of the frames not copied, dB", psnr(encoded.mean(axis=0)), ".1f"),
        better("PSNR of the worst frame, dB", psnr(errors.max(axis=0)), ".1f"),
        better("SSIM", likenesses.mean(axis=0), ".4f"),
        Row(
            "Frames decoded from the header alone",
            f"{len(errors)}, of which {len(errors) - len(encoded)} exact",
        ),
        Row("Size, MB", ", ffmpeg ".join(f"{reel.stat().st_size / 1e6:.0f}" for reel in reels)),
    ]


def main() -> None:
    args = options(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        match = Path(folder) / "match.mp4"
        rallies = join_match(data_folder(args), match, ["--minutes", 15, "--seed", args.seed])
        finish(compare(match, rallies, args.seed, Path(folder)))


if __name__ == "__main__":
    main()
