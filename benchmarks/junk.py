"""Action clips, each followed by what a camera that is left running makes of the same place."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from benchmarks.footage import ffmpeg
from benchmarks.sound_synthesis import filtered, log_uniform, unit, wander
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from reelrank.records import Floats, Span

ACTION = "action"
KINDS = ("pocket", "ground", "blur", "shaking", "standing about", "wind noise")

_SIDE_PX, _FRAMES_HZ = 360, 25
_JUNK_S, _MOST_ACTION_S = 4, 16
_FRAMES, _SAMPLES = _JUNK_S * _FRAMES_HZ, _JUNK_S * RATE_HZ
_SHUTTER = 0.5
_QUIET, _USUAL, _LOUD = 0.003, 0.04, 0.2


class Part(NamedTuple):
    kind: str
    clip: int
    span: Span


def splice_junk(clips: Sequence[Path], talk: Floats, wind: Floats, out: Path, seed: int) -> list[Part]:
    """`talk` and `wind` are real recordings. Every other clip gets a made rumble for its wind."""
    rng = np.random.default_rng(seed)
    picture, sound = out.with_suffix(".avi"), out.with_suffix(".raw")
    writer = cv2.VideoWriter(str(picture), cv2.VideoWriter.fourcc(*"MJPG"), _FRAMES_HZ, (_SIDE_PX, _SIDE_PX))
    parts, tracks, written = [], [], 0
    for index, clip in enumerate(clips):
        action, heard = _read(clip)
        scenes = {ACTION: (action, heard)} | _junk(rng, action, heard, talk, wind if index % 2 else None)
        for kind in rng.permutation(list(scenes)).tolist():
            pictures, track = scenes[kind]
            for each in pictures:
                writer.write(each)
            parts.append(
                Part(kind, index, Span(written / _FRAMES_HZ, (written + len(pictures)) / _FRAMES_HZ))
            )
            tracks.append(track + _QUIET * rng.standard_normal(len(track)))
            written += len(pictures)
    writer.release()
    np.concatenate(tracks).clip(-1, 1).astype("<f4").tofile(sound)
    form = "-pix_fmt yuv420p -preset veryfast -g 50 -threads 1"
    ffmpeg("-i", picture, "-f", "f32le", "-ar", str(RATE_HZ), "-i", sound, *form.split(), out)
    picture.unlink()
    return parts


def _read(clip: Path) -> tuple[list[MatLike], Floats]:
    """The middle square of the clip's middle seconds, and their sound."""
    source = probe(clip)
    count = int(min(source.duration_s, _MOST_ACTION_S) * _FRAMES_HZ)
    start_s = (source.duration_s - count / _FRAMES_HZ) / 2
    scale = _SIDE_PX / min(source.width, source.height)
    height, width = round(scale * source.height), round(scale * source.width)
    top, left = (height - _SIDE_PX) // 2, (width - _SIDE_PX) // 2
    squares = {
        frame.time_s: frame.colour(height, width)[top : top + _SIDE_PX, left : left + _SIDE_PX].copy()
        for frame in frames(source, Span(start_s, source.duration_s - start_s), step_s=1 / _FRAMES_HZ)
    }
    times_s = np.array(list(squares))
    pictures = [squares[times_s[abs(times_s - start_s - n / _FRAMES_HZ).argmin()]] for n in range(count)]
    sound = np.concatenate([np.zeros(0), *sound_blocks(source)])[int(start_s * RATE_HZ) :]
    sound = _USUAL * unit(sound) if sound.any() else np.zeros(1)
    return list(pictures), np.resize(sound, count * RATE_HZ // _FRAMES_HZ)


def _junk(
    rng: Generator, action: Sequence[MatLike], heard: Floats, talk: Floats, wind: Floats | None
) -> dict[str, tuple[list[MatLike], Floats]]:
    def idle() -> list[MatLike]:
        """One moment of the action, rocking between two frames as people shift on their feet."""
        first = int(rng.integers(len(action) - 1))
        mixes = (1 + np.sin(np.arange(_FRAMES) / _FRAMES_HZ * 3)) / 2
        return [cv2.addWeighted(action[first], mix, action[first + 1], 1 - mix, 0) for mix in mixes]

    def noise(response: Callable[[Floats], Floats], gusts_hz: float) -> Floats:
        sound = filtered(rng.standard_normal(_SAMPLES), response(np.arange(_SAMPLES // 2 + 1) / _JUNK_S))
        return unit(sound * np.exp(0.7 * wander(rng, gusts_hz, _SAMPLES)))

    def excerpt(sound: Floats) -> Floats:
        return unit(np.resize(np.roll(sound, rng.integers(len(sound))), _SAMPLES))

    rumble = noise(lambda hz: 1 / (1 + (hz / log_uniform(rng, 60, 200)) ** 1.5), 2)
    rustle = noise(lambda hz: 1 / (1 + hz / 800), 8)
    defocus_px = rng.uniform(4, 9)
    blurred = [cv2.GaussianBlur(action[n % len(action)], (0, 0), defocus_px) for n in range(_FRAMES)]
    ground = _filmed(rng, [_ground(rng, idle()[0])], 0.04, 2, rng.uniform(0.2, 0.8))
    shaken = action if rng.random() < 0.5 else idle()
    return {
        "pocket": (list(_filmed(rng, [_cloth(rng)], 0.15, 2)), _LOUD * rustle),
        "ground": (list(_with_feet(ground) if rng.random() < 0.5 else ground), _USUAL * rustle),
        "blur": (blurred, np.resize(heard, _SAMPLES)),
        "shaking": (list(_filmed(rng, shaken, rng.uniform(0.04, 0.15), 8)), _USUAL * rustle),
        "standing about": (list(_filmed(rng, idle(), 0.008, 1)), _USUAL * excerpt(talk)),
        "wind noise": (
            list(_filmed(rng, idle(), 0.015, 1)),
            _LOUD * (rumble if wind is None else excerpt(wind)),
        ),
    }


def _filmed(
    rng: Generator, views: Sequence[MatLike], sway: float, sway_hz: float, walk: float = 0
) -> Iterator[MatLike]:
    """A flat view from a camera in the hand. `sway` is in picture heights, and `walk` in those a second."""
    rights, downs, rolls = (sway * wander(rng, sway_hz / _FRAMES_HZ * RATE_HZ, _FRAMES) for _ in range(3))
    corners = _SIDE_PX * np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    far = _SIDE_PX * np.array([[0, 0], [1, 0], [1.2, 1], [-0.2, 1]], np.float32)
    tilt = cv2.getPerspectiveTransform(corners, far if walk else corners)
    noise = rng.integers(0, 5, (7, _SIDE_PX, _SIDE_PX, 3), np.uint8)
    smears_px = _SHUTTER * _SIDE_PX * abs(np.gradient([rights, downs], axis=1))
    for n in range(_FRAMES):
        camera = cv2.getRotationMatrix2D((_SIDE_PX / 2, _SIDE_PX / 2), np.degrees(rolls[n]), 1.15)
        camera[:, 2] += _SIDE_PX * np.array([rights[n], downs[n] + walk * n / _FRAMES_HZ])
        warp, view = tilt @ np.r_[camera, [[0, 0, 1]]], views[n % len(views)]
        picture = cv2.warpPerspective(view, warp, (_SIDE_PX, _SIDE_PX), borderMode=cv2.BORDER_REFLECT)
        yield cv2.add(cv2.blur(picture, (1 + smears_px[:, n]).astype(int).tolist()), noise[n % len(noise)])


def _with_feet(pictures: Iterator[MatLike]) -> Iterator[MatLike]:
    for n, picture in enumerate(pictures):
        for side in (-1, 1):
            toe = _SIDE_PX * np.array([0.5 + 0.1 * side, 1 + 0.15 * side * np.sin(6 * n / _FRAMES_HZ)])
            cv2.ellipse(picture, toe.astype(int).tolist(), (22, 50), 0, 0, 360, (40, 35, 35), -1, cv2.LINE_AA)
        yield picture


def _grain(rng: Generator, size_px: float) -> Floats:
    grain = cv2.GaussianBlur(rng.standard_normal((_SIDE_PX, _SIDE_PX)), (0, 0), size_px)
    return unit(np.asarray(grain, np.float64))[..., np.newaxis]


def _cloth(rng: Generator) -> MatLike:
    """Dim, with light through the folds."""
    light = log_uniform(rng, 4, 35) * np.exp(0.6 * _grain(rng, 40)) * rng.uniform(0.4, 1.2, 3)
    return (light + 2 * _grain(rng, 1)).clip(0, 255).astype(np.uint8)


def _ground(rng: Generator, picture: MatLike) -> MatLike:
    """The plainest patch at the foot of the picture, enlarged, with the grain of gravel or grass."""
    side = _SIDE_PX // 4
    patch = min((picture[-side:, left : left + side] for left in range(0, _SIDE_PX, side)), key=np.std)
    grain = sum(rng.uniform(3, 14) * _grain(rng, size_px) for size_px in (1, 3, 8))
    return np.asarray(cv2.resize(patch, (_SIDE_PX, _SIDE_PX)) + grain).clip(0, 255).astype(np.uint8)
