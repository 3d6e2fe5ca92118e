"""Real footage in awkward forms against the clean file; HDR against SDR; 4K; and three hours of sound."""

import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from pathlib import Path

import av
import numpy as np

import reelrank
from benchmarks.footage import ffmpeg, join_match
from benchmarks.reels import cost
from benchmarks.report import Row, data_folder, finish, options
from reelrank.media.conform import conformed_frames
from reelrank.media.decode import frames
from reelrank.media.probe import Source, probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from reelrank.records import Floats, Span
from reelrank.reels.clips import Clip
from reelrank.reels.render import render
from tests.engine.media import clips

MATCH_S = 62
EDGE_S, SYNC_S = 0.5, 0.045
"""Sound that is more than 45 ms early is noticed (ITU-R BT.1359)."""

_EXPORTED = Span(9.0, 12.0)
"""In a rally, and across the point where the joined forms change."""

_PICTURE_STEP_S = 0.04
_CAUSES = {
    "empty.mp4": "empty",
    "index_lost.mp4": "index",
    "picture.jpg": "a picture",
    "playlist.mp4": "a playlist",
    "sound_only.mp4": "a sound file",
}


def write_forms(data: Path, seed: int, folder: Path) -> None:
    join_match(
        data, folder / "whole.mp4", ["--minutes", 2, "--block-minutes", 2, "--height", 360, "--seed", seed]
    )
    ffmpeg("-i", folder / "whole.mp4", "-t", str(MATCH_S), "-c", "copy", folder / "match.mp4")
    tool = data.resolve().parent / "tools" / "awkward.py"
    subprocess.run([sys.executable, tool, folder / "match.mp4", folder], check=True)


def edges_s(source: Source) -> Floats:
    return np.array([(each.start_s, each.end_s) for each in reelrank.analyse(source).segments]).ravel()


def apart_s(found_s: Floats, clean_s: Floats) -> float:
    return float(np.abs(found_s - clean_s).max()) if len(found_s) == len(clean_s) else np.inf


def out_of_step_s(source: Source, clean: Source, reel: Path) -> float:
    """The most that an exported clip's picture and sound lie from the clean file's, or from each other."""
    render([Clip(source, _EXPORTED)], reel)
    exported = probe(reel)
    around = Span(_EXPORTED.start_s - 1, _EXPORTED.end_s + 1)
    true = list(frames(clean, around))
    greys = np.array([frame.grey(45, 80) for frame in true], float)
    lags_s = [
        true[np.abs(greys - frame.grey(45, 80)).mean(axis=(1, 2)).argmin()].time_s - frame.time_s
        for frame in frames(exported, step_s=_PICTURE_STEP_S)
    ]
    picture_s = sound_s = float(np.median(lags_s)) - _EXPORTED.start_s
    if source.has_sound:
        heard, whole = next(sound_blocks(exported)), next(sound_blocks(clean, span=around))
        size = 2 * len(whole)
        likeness = np.fft.irfft(np.fft.rfft(whole, size) * np.fft.rfft(heard, size).conj())
        sound_s = float(likeness.argmax()) / RATE_HZ + around.start_s - _EXPORTED.start_s
    return max(abs(picture_s), abs(sound_s), abs(picture_s - sound_s))


def own_lag_s(path: Path, clean: Path) -> float:
    """How far the file's bare timestamps put its picture from the clean file's, without Reelrank's clock."""

    def pictures(path: Path) -> tuple[Floats, Floats]:
        with av.open(path) as container:
            timed, decoded = [], container.decode(video=0)
            for frame in takewhile(lambda frame: frame.time < _EXPORTED.end_s + 3, decoded):
                timed.append((frame.time, frame.reformat(80, 45, "gray").to_ndarray()))
        times_s, greys = zip(*timed, strict=True)
        return np.array(times_s) - times_s[0], np.array(greys, float)

    (times_s, greys), (true_s, true) = pictures(path), pictures(clean)
    inside = (times_s >= _EXPORTED.start_s) & (times_s < _EXPORTED.end_s)
    nearest = [np.abs(true - grey).mean(axis=(1, 2)).argmin() for grey in greys[inside]]
    return abs(float(np.median(true_s[nearest] - times_s[inside])))


def forms(folder: Path, work: Path) -> Iterator[Row]:
    clean = probe(folder / "clean.mp4")
    clean_s = edges_s(clean)
    yield Row("Rallies in the clean file", str(len(clean_s) // 2), "at least 1", len(clean_s) > 0)
    ffmpeg(
        *("-i", clean.path, "-c:v", "libx264", "-preset", "veryfast", "-force_key_frames", "10,40"),
        *("-c:a", "pcm_s16le", "-f", "segment", "-segment_times", "9.99,39.99", "-segment_time_delta", "0.1"),
        *("-reset_timestamps", "1", "-segment_start_number", "1", work / "GH%02d0001.MOV"),
    )
    same = {path.name: [path] for path in sorted((folder / "same").iterdir())}
    for name, paths in (same | {"three chapters": sorted(work.glob("GH*"))}).items():
        source = probe(paths)
        edge_s, step_s = apart_s(edges_s(source), clean_s), out_of_step_s(source, clean, work / "reel.mp4")
        figure = f"edges {edge_s:.2f} s, export {1000 * step_s:.0f} ms"
        if step_s > SYNC_S:  # ffmpeg itself shifts the picture when it changes the rate or joins streams.
            own_s = own_lag_s(source.path, clean.path)
            step_s, figure = abs(step_s - own_s), f"{figure}, of which the file itself has {1000 * own_s:.0f}"
        yield Row(name, figure, "0.5 s, 45 ms", edge_s <= EDGE_S and step_s <= SYNC_S and not source.damage)

    for path in sorted((folder / "partial").iterdir()):
        source = probe(path)
        before_s = source.duration_s - 5
        found_s = edges_s(source)
        edge_s = apart_s(found_s[found_s < before_s], clean_s[clean_s < before_s])
        notes = " ".join(each.note for each in source.damage)
        yield Row(
            path.name,
            f"edges {edge_s:.2f} s. {notes}",
            "0.5 s, says where",
            edge_s <= EDGE_S and "cut" in notes,
        )
    for name, cause in _CAUSES.items():
        try:
            probe(folder / "refuse" / name)
            message = "accepted"
        except reelrank.UnusableVideo as error:
            message = str(error)
        yield Row(name, message, "names the cause", cause in message)


def _as_hdr(clean: Path, path: Path, transfer: str, white_nits: int, size: str, count: int) -> Source:
    """Converted by zimg, which shares no code with Reelrank."""
    convert = f"zscale=pin=709:tin=709:min=709:p=2020:t={transfer}:m=2020_ncl:npl={white_nits}:agamma=0"
    ffmpeg(
        *("-ss", "10", "-i", clean, "-an", "-frames:v", str(count)),
        *("-vf", f"{convert},format=yuv420p10le,scale={size}", "-c:v", "libx265", "-preset", "ultrafast"),
        *("-crf", "16", "-x265-params", "log-level=none", "-color_primaries", "bt2020"),
        *("-color_trc", transfer, "-colorspace", "bt2020nc", path),
    )
    return probe(path)


def colours(folder: Path, work: Path) -> Iterator[Row]:
    clean = folder / "clean.mp4"
    true = next(frames(probe(clean), Span(10, 11))).colour(90).astype(float)
    for name, transfer in (("HLG", "arib-std-b67"), ("PQ", "smpte2084")):
        for white_nits in (100, 203):
            source = _as_hdr(clean, work / "hdr.mov", transfer, white_nits, "iw:ih", 3)
            render([Clip(source, Span(0, 1))], work / "reel.mp4")
            seen = (next(frames(each)).colour(90) for each in (source, probe(work / "reel.mp4")))
            thumbnail, reel = (np.abs(each - true).mean() for each in seen)
            figure = f"thumbnail {thumbnail:.1f}, reel {reel:.1f}"
            yield Row(
                f"{name}, white at {white_nits} nits: error of 255", figure, "8", max(thumbnail, reel) <= 8
            )


def four_k(folder: Path, work: Path) -> Iterator[Row]:
    hdr = _as_hdr(folder / "clean.mp4", work / "hdr.mov", "arib-std-b67", 203, "3840:2160", 25)
    retag = "hevc_metadata=transfer_characteristics=1:colour_primaries=1,filter_units=remove_types=39"
    ffmpeg("-i", hdr.path, "-c", "copy", "-bsf:v", retag, work / "sdr.ts")

    def frame_ms(source: Source) -> float:
        runs = (cost(lambda: deque(conformed_frames(source, 1920, 1080), 0)) for _ in range(2))
        return 1000 * min(run.processor_s for run in runs) / len(source.timeline.frame_times_s)

    if (sdr := probe(work / "sdr.ts")).light:
        raise SystemExit("ffmpeg left the HDR tags on the file that is to be the baseline.")
    mapped_ms, plain_ms = frame_ms(hdr), frame_ms(sdr)
    yield Row("4K HEVC to 1080p, processor time a frame", f"HDR {mapped_ms:.0f} ms, as SDR {plain_ms:.0f} ms")

    for name, size in (("small.mp4", "iw:ih"), ("4k.mp4", "3840:2160:flags=fast_bilinear")):
        ffmpeg(
            *("-i", folder / "clean.mp4", "-t", "28", "-vf", f"scale={size}", "-c:a", "copy"),
            *("-preset", "ultrafast", "-g", "50", work / name),
        )
    small, large = probe(work / "small.mp4"), probe(work / "4k.mp4")
    edge_s, step_s = apart_s(edges_s(large), edges_s(small)), out_of_step_s(large, small, work / "reel.mp4")
    figure = f"edges {edge_s:.2f} s, export {1000 * step_s:.0f} ms"
    yield Row("4K", figure, "0.5 s, 45 ms", edge_s <= EDGE_S and step_s <= SYNC_S)


def three_hours(_: Path, work: Path) -> Iterator[Row]:
    """At 29.97 frames a second, with sound whose clock is 100 ppm off, which adds up to a second."""
    rate, count, sound_packets = Fraction(30000, 1001), 640, 1001  # Both last equally long.
    loop_s, stretch = count / rate, Fraction(10_001, 10_000)
    turns = round(3 * 3600 / loop_s)
    loop = clips.write_clip(work / "loop.mp4", span_s=(0, float(loop_s)), rate=rate, layout="mono")
    with av.open(loop) as old, av.open(work / "long.mkv", "w") as new:
        streams = [new.add_stream_from_template(each) for each in old.streams]
        packets = [p for p in old.demux() if p.size and 0 <= (p.pts or 0) < sound_packets * 1024]
        timed = [
            (bytes(p), p, float((p.pts or 0) * p.time_base), float((p.dts or 0) * p.time_base))
            for p in packets
        ]
        tick = Fraction(1, 1000)
        for start_s in (float(turn * loop_s) for turn in range(turns)):
            for data, old_packet, *times_s in timed:
                packet = av.Packet(data)
                packet.stream, packet.time_base = streams[old_packet.stream_index], tick
                packet.pts, packet.dts = (round((start_s + each) * 1000 * float(stretch)) for each in times_s)
                packet.is_keyframe = old_packet.is_keyframe
                new.mux_one(packet)

    source, last_s = probe(work / "long.mkv"), float((turns - 1) * loop_s * stretch)
    tail = np.concatenate(deque(sound_blocks(source), 3))
    heard = tail[len(tail) - round((source.duration_s - last_s) * RATE_HZ) :]
    first = next(frames(source, Span(last_s + 0.49, last_s + 1)))
    due_s = first.time_s - last_s + 0.5 - clips.shown_s(first.grey(45))
    late_s = abs(clips.beeps_s(heard, RATE_HZ)[0] - due_s)
    yield Row(
        "After three hours: sound against picture", f"{1000 * late_s:.0f} ms", "45 ms", late_s <= SYNC_S
    )

    render([Clip(source, Span(last_s + 0.2, last_s + 2))], work / "reel.mp4")
    reel = probe(work / "reel.mp4")
    due_s = 0.5 - clips.shown_s(next(frames(reel)).grey(45))
    late_s = abs(clips.beeps_s(next(sound_blocks(reel)), RATE_HZ)[0] - due_s)
    yield Row("After three hours: in an export", f"{1000 * late_s:.0f} ms", "45 ms", late_s <= SYNC_S)


PARTS = {part.__name__: part for part in (forms, colours, four_k, three_hours)}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--forms", type=Path, help="a folder that awkward.py has filled already")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if not args.forms:
            write_forms(data_folder(args), args.seed, work)
        finish([row for part in args.only for row in PARTS[part](args.forms or work, work)])


if __name__ == "__main__":
    main()
