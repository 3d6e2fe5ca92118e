"""Maps HDR (PQ or HLG, in BT.2020) to SDR in BT.709: for analysis, thumbnails, playback and reels alike.

One curve serves a whole video, so nothing flickers and the parts of it match wherever they are decoded.
"""

from fractions import Fraction
from functools import lru_cache

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

from reelrank.media.packets import MATRIX_UNSTATED, decoded, open_track, tick_s
from reelrank.media.source import SAME_TIME_S, Light, Source
from reelrank.records import Floats

USUAL_LIGHT = Light(white_nits=203.0, peak_nits=1000.0)
"""As in ITU-R BT.2408."""

_SDR_WHITE_NITS = 100.0
"""Where white lies in SDR footage that was only wrapped as HDR."""

_OVERSHOOT = 1.25
"""Compression and sharpening lift edges this far above white."""

_SAMPLED_FRAMES = 5
_SAMPLED_SIZE = 192, 108
_KNEE = 0.5
"""Tones up to this share of white are never changed."""

_HALD_LEVEL = 8
_LUMINANCE_2020 = np.array([0.2627, 0.6780, 0.0593])
_LUMINANCE_709 = np.array([0.2126, 0.7152, 0.0722])
_2020_TO_709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
"""ITU-R BT.2087."""


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


def measure_light(source: Source) -> Light:
    """From a few keyframes. Headers state the mastering display, if anything, and not the footage."""
    times_s = source.keyframe_times_s
    places = (np.arange(_SAMPLED_FRAMES) + 0.5) / _SAMPLED_FRAMES * len(times_s)
    peaks_nits = [_peak_nits(source, float(time_s)) for time_s in np.unique(times_s[places.astype(int)])]
    if not (peak_nits := max(peaks_nits)):
        return USUAL_LIGHT
    white_nits = _SDR_WHITE_NITS if peak_nits <= _OVERSHOOT * _SDR_WHITE_NITS else USUAL_LIGHT.white_nits
    return Light(white_nits, round(peak_nits) if peak_nits > _OVERSHOOT * white_nits else white_nits)


def _peak_nits(source: Source, time_s: float) -> float:
    """Of the keyframe at this time, less a few glints. Zero if it cannot be decoded."""
    with open_track(source, source.picture_track, time_s + SAME_TIME_S) as (stream, packets):
        stream.codec_context.thread_count = 1
        stream.codec_context.options = {"skip_loop_filter": "all"}
        due = (p for p in packets if p.is_keyframe and (p.pts or 0) * tick_s(stream) > time_s - SAME_TIME_S)
        for frame in filter(is_hdr, decoded(stream, next(due, None)) + decoded(stream, None)):
            signal = frame.reformat(*_SAMPLED_SIZE, "rgb48le", interpolation="AREA", threads=1).to_ndarray()
            nits = _nits(signal / 0xFFFF, frame.color_trc, frame.color_primaries)
            return float(np.quantile(nits @ _LUMINANCE_709, 0.999))
    return 0.0


class ToneMap:
    """Scales first, and then looks each colour up in a table. Use it from one thread at a time."""

    def __init__(self, light: Light | None, width: int, height: int, pixel_format: str, scaling: str) -> None:
        self._light, self._pixel_format = light or USUAL_LIGHT, pixel_format
        self._scaling = f"w={width}:h={height}:flags={scaling}:interl=-1"
        self._form: tuple[object, ...] = ()

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        """An HDR frame in SDR, at the size asked for. Any other comes back as it is."""
        if not is_hdr(frame):
            return frame
        if self._form != (form := (frame.width, frame.height, frame.format.name, frame.color_trc)):
            self._form, self._count = form, 0
            self._build(frame)
        # The filter pairs frames with its table by time, and frames may come in any order.
        pts, frame.pts, self._count = frame.pts, self._count, self._count + 1
        self._entry.push(frame)
        mapped = self._graph.vpull()
        frame.pts = mapped.pts = pts
        if frame.time_base:
            mapped.time_base = frame.time_base
        return mapped

    def _build(self, frame: av.VideoFrame) -> None:
        table = av.VideoFrame.from_ndarray(
            _table(frame.color_trc, frame.color_primaries, self._light), "gbrpf32le"
        )
        table.pts = 0
        graph = self._graph = Graph()
        graph.threads = 1
        self._entry, table_entry = (
            graph.add_buffer(width=each.width, height=each.height, format=each.format, time_base=Fraction(1))
            for each in (frame, table)
        )
        matrix = ":in_color_matrix=bt2020" * (frame.colorspace == MATRIX_UNSTATED)
        lookup = graph.add("haldclut", "clut=first")
        graph.link_nodes(
            self._entry,
            graph.add("scale", self._scaling + matrix),
            # The lookup is five times as fast on planes, and on planes of integers it mixes up the channels.
            graph.add("format", "gbrpf32le"),
            lookup,
            graph.add("setparams", "color_primaries=bt709:color_trc=bt709"),
            graph.add("scale", "flags=bilinear:interl=-1:out_color_matrix=bt709:out_range=tv"),
            graph.add("format", self._pixel_format),
            graph.add("buffersink"),
        )
        table_entry.link_to(lookup, input_idx=1)
        graph.configure()
        table_entry.push(table)
        table_entry.push(None)


@lru_cache(maxsize=4)
def _table(transfer: int, primaries: int, light: Light) -> NDArray[np.float32]:
    """As a Hald image: every colour of a grid, with red changing fastest."""
    steps = np.linspace(0, 1, _HALD_LEVEL**2)
    signal = np.stack(np.meshgrid(steps, steps, steps, indexing="ij")[::-1], axis=-1)
    linear = _nits(signal, transfer, primaries) / light.white_nits
    # Scaling all three channels by the brightest keeps the hue.
    brightest = np.maximum(linear.max(axis=-1, keepdims=True), 1e-9)
    linear *= _rolled_off(brightest, light.peak_nits / light.white_nits) / brightest
    shown = linear ** (1 / 2.4)  # ITU-R BT.1886
    return shown.astype(np.float32).reshape(_HALD_LEVEL**3, _HALD_LEVEL**3, 3)


def _rolled_off(level: Floats, peak: float) -> Floats:
    """Reinhard's curve above the knee, which brings `peak` to 1. With a peak of 1 it changes nothing."""
    above, top = ((np.clip(each, _KNEE, peak) - _KNEE) / (1 - _KNEE) for each in (level, peak))
    return np.asarray(np.minimum(level, _KNEE) + (1 - _KNEE) * above * (1 + above / top**2) / (1 + above))


def _nits(signal: Floats, transfer: int, primaries: int) -> Floats:
    """What a reference display gives off (ITU-R BT.2100), as red, green and blue of BT.709."""
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578125
        )
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, bright)
        nits = 1000 * scene * (scene @ _LUMINANCE_2020)[..., np.newaxis] ** 0.2
    return np.asarray(nits if primaries == ColorPrimaries.BT709 else np.maximum(nits @ _2020_TO_709.T, 0))
