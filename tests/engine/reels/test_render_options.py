import subprocess
import sys
import wave
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from reelrank.errors import BadInput
from reelrank.media import mp4
from reelrank.media.probe import probe
from reelrank.reels.render import Options, render
from tests.engine.media.clips import RATE_HZ, beeps_s
from tests.engine.reels.rendered import assert_exact, clips_of, copyable, pictures, sound

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


def tone(hz, length_s, level):
    return (level * np.sin(2 * np.pi * hz * np.arange(round(length_s * RATE_HZ)) / RATE_HZ)).astype(
        np.float32
    )


def level(samples, hz):
    return 2 * abs(np.mean(samples * np.exp(2j * np.pi * hz * np.arange(len(samples)) / RATE_HZ)))


def filmed(path, draw, length_s=4, samples=None):
    """`draw` gives the grey picture at a time."""
    with mp4.new_mp4(path) as container:
        frames = [
            av.VideoFrame.from_ndarray(draw(n / 25), "gray").reformat(format="yuv420p")
            for n in range(25 * length_s)
        ]
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = number, Fraction(1, 25)
        stream = mp4.add_picture(
            container, frames[0].width, frames[0].height, Fraction(25), preset="ultrafast"
        )
        tracks = [mp4.encoded_picture(stream, frames)]
        if samples is not None:
            tracks.append(mp4.encoded_sound(mp4.add_sound(container, RATE_HZ, stereo=False), [samples]))
        list(mp4.mux(container, tracks))
    return probe(path)


def plain(time_s):
    return np.full((180, 320), 128, np.uint8)


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    return copyable(tmp_path_factory.mktemp("match") / "match.mp4")


@pytest.fixture(scope="module")
def grey(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("grey") / "grey.mp4", plain, 6, tone(1000, 6, 0.5))


@pytest.fixture
def reel(tmp_path):
    return tmp_path / "reel.mp4"


def test_fades_take_picture_and_sound_to_nothing_and_leave_the_middle_copied(grey, reel):
    rendered = render(clips_of(grey, (0, 5), (0, 0.6)), reel, Options(fade_s=0.4))
    light = np.array([picture.mean() for picture in pictures(reel)[1]])
    assert light[:10] == pytest.approx((np.arange(10) + 0.5) * 12.8, abs=3)
    assert light[115:125] == pytest.approx(light[:10][::-1], abs=3)
    assert light[[*range(10, 115), 132]] == pytest.approx(128, abs=2)
    levels = np.abs(sound(reel)[: 5 * RATE_HZ]).reshape(125, -1).mean(axis=1)
    assert levels / levels.max() == pytest.approx(light[:125] / 128, abs=0.08)
    assert rendered.copied_share > 0.3


def test_even_loudness_levels_the_clips(grey, tmp_path, reel):
    quiet = filmed(tmp_path / "quiet.mp4", plain, 1, tone(1000, 1, 0.03))
    silent = filmed(tmp_path / "silent.mp4", plain, 1)
    clips = [clip for source in (grey, quiet, silent) for clip in clips_of(source, (0, 1))]
    render(clips, reel, Options(even_loudness=True))
    levels = [level(second[4800:-4800], 1000) for second in sound(reel)[: 3 * RATE_HZ].reshape(3, -1)]
    # A 1 kHz tone on both channels is as many LUFS as its peak is dB under full scale.
    assert levels == pytest.approx([10 ** (-18 / 20)] * 2 + [0], abs=0.01)


def test_even_loudness_neither_clips_nor_delays_a_sharp_sound(tmp_path, reel):
    samples = tone(200, 2, 0.01)
    samples[RATE_HZ : RATE_HZ + 48] += tone(2000, 0.001, 0.5)
    source = filmed(tmp_path / "hit.mp4", plain, 2, samples)
    render(clips_of(source, (0, 2)), reel, Options(even_loudness=True))
    assert 0.6 < np.abs(sound(reel)).max() < 1
    assert beeps_s(sound(reel), RATE_HZ) == pytest.approx([1], abs=0.002)


@pytest.mark.parametrize("mute", [False, True])
def test_music_repeats_and_fades_out_over_the_match_or_alone(grey, tmp_path, reel, mute):
    with wave.open(str(tmp_path / "a: song"), "wb") as file:
        file.setparams((1, 2, RATE_HZ // 2, 0, "NONE", ""))
        file.writeframes((tone(300, 1.5, 0.9)[::2] * 32767).astype("<i2").tobytes())
    render(clips_of(grey, (0, 6)), reel, Options(music=tmp_path / "a: song", mute=mute))
    tenths = sound(reel)[: 6 * RATE_HZ].reshape(60, -1)
    assert [level(tenth, 300) for tenth in tenths[1:40]] == pytest.approx([0.14] * 39, abs=0.02)
    assert level(tenths[-1], 300) < 0.01
    assert (level(tenths[30], 1000) < 0.001) == mute


def test_mute_leaves_a_silent_track(match, reel):
    render(clips_of(match, (0, 1)), reel, Options(mute=True))
    assert len(sound(reel)) >= RATE_HZ
    assert np.abs(sound(reel)).max() < 1e-4


@pytest.mark.parametrize(
    "title", ["Świątek: 100% %{pts} 'x' \\ [a];", "Рублёв\nمصر", "W" * 120, "on and " * 17]
)
def test_a_title_lies_within_the_picture_for_three_seconds(grey, reel, title):
    rendered = render(clips_of(grey, (0, 6)), reel, Options(title=title))
    greys = pictures(reel)[1]
    rows, columns = np.nonzero(np.abs(greys[0] - 128.0) > 30)
    assert 8 < columns.min() < 160 < columns.max() < 312
    assert 60 < rows.min() < rows.max() < 172
    assert np.ptp(greys[0][rows.min() + 1 : rows.max(), columns.min() + 1 : columns.max()]) > 40
    assert np.abs(greys[76] - 128.0).max() < 6
    assert rendered.copied_share > 0.3


@pytest.mark.skipif(not FONT.exists(), reason="needs DejaVu Sans")
def test_a_font_file_draws_a_script_that_the_built_in_one_lacks(grey, reel):
    with pytest.raises(BadInput, match="cannot draw"):
        render(clips_of(grey, (0, 1)), reel, Options(title="Τσιτσιπάς"))
    render(clips_of(grey, (0, 1)), reel, Options(title="Τσιτσιπάς", font=FONT))
    assert pictures(reel)[1][0].max() > 180


def test_a_logo_keeps_its_colour_and_its_clear_part(grey, tmp_path, reel):
    logo = np.full((100, 200, 4), (0, 0, 255, 255), np.uint8)
    logo[:, :100] = 0, 255, 0, 0
    cv2.imencode(".png", logo)[1].tofile(tmp_path / "logo %d.jpg")
    render(clips_of(grey, (0, 4)), reel, Options(logo=tmp_path / "logo %d.jpg"))
    with av.open(reel) as container:
        last = list(container.decode(video=0))[-1].to_ndarray(format="rgb24")
    assert last[18, 302] == pytest.approx([255, 0, 0], abs=12)
    assert last[18, 276] == pytest.approx([128] * 3, abs=6)


@pytest.mark.parametrize(("max_mb", "misjudged"), [(0.1, False), (0.3, False), (0.3, True)])
def test_noise_fits_the_size_limit_and_uses_it(tmp_path, reel, monkeypatch, max_mb, misjudged):
    if misjudged:
        monkeypatch.setattr("reelrank.reels.render.canvas._INDEX_BYTES", -200_000)
    random = np.random.default_rng(0)

    def noise(time_s):
        return random.integers(256, size=(45, 80), dtype=np.uint8).repeat(4, 0).repeat(4, 1)

    source = filmed(tmp_path / "noise.mp4", noise, 4, random.normal(0, 0.2, 4 * RATE_HZ).astype(np.float32))
    render(clips_of(source, (0, 4)), reel, Options(max_mb=max_mb))
    assert 0.5 * max_mb < reel.stat().st_size / 1e6 <= max_mb
    assert len(pictures(reel)[1]) == 100


def across(time_s):
    return 0.5 + 0.35 * np.sin(1.2 * time_s)


def player(time_s):
    return cv2.circle(plain(0), (round(320 * across(time_s)), 100), 9, 255, -1)


@pytest.mark.parametrize("tracked", [True, False])
@pytest.mark.parametrize(("shape", "size"), [("9:16", (180, 320)), ("1:1", (180, 180))])
def test_a_narrow_picture_follows_the_play_smoothly(tmp_path, reel, tracked, shape, size):
    def draw(time_s):
        picture = player(time_s)
        # With tracks, a larger movement elsewhere must not draw the window away.
        picture[:40, :30] = 128 - 100 * tracked * (round(time_s * 5) % 2)
        return picture

    times_s = np.arange(0, 4, 0.2)
    tracks = (np.c_[times_s, across(times_s), np.full((20, 2), (0.55, 0.1))],) * tracked
    rendered = render(
        clips_of(filmed(tmp_path / "play.mp4", draw), (0, 4), tracks=tracks), reel, Options(shape=shape)
    )
    assert (rendered.width, rendered.height) == size
    seen = [np.nonzero(picture > 200)[1] * 180 / size[1] for picture in pictures(reel)[1]]
    assert min(map(len, seen)) > 0.9 * max(map(len, seen))
    window = 320 * across(np.arange(100) / 25) - [columns.mean() for columns in seen]
    assert np.abs(np.diff(window, 2)).max() < 2.5


def test_an_upright_clip_stands_between_bars(match, tmp_path, reel):
    upright = filmed(tmp_path / "upright.mp4", lambda time_s: plain(0).T.copy(), 1)
    render([*clips_of(match, (0, 2)), *clips_of(upright, (0, 1))], reel)
    lit = np.flatnonzero(pictures(reel)[1][-1][45] > 64)
    assert (lit[0], len(lit)) == pytest.approx((55, 50), abs=1)


@pytest.mark.parametrize("at", [0, 0.4, 1])
def test_cancelling_leaves_the_folder_as_it_was(match, tmp_path, reel, at):
    def cancel(stage, share):
        if share >= at:
            raise KeyboardInterrupt

    clips = clips_of(match, (0.3, 4))
    rendered = render(clips, reel)
    with pytest.raises(KeyboardInterrupt):
        render(clips_of(match, (1, 5.5)), reel, progress=cancel)
    assert list(tmp_path.iterdir()) == [reel]
    assert_exact(reel, clips, rendered)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"fade_s": float("nan")}, "fade"),
        ({"fade_s": -1}, "fade"),
        ({"max_mb": 0}, "above 0"),
        ({"max_mb": 0.02}, "at least 0.1 MB"),
        ({"shape": "4:3"}, "9:16"),
        ({"title": "x" * 121}, "limit is 120"),
        ({"title": "a\0b"}, "control character"),
        ({"title": "Final 決勝?"}, "built-in font cannot draw 決 勝 in the title"),
        ({"title": "Final", "font": "text"}, "TrueType"),
        ({"logo": "text"}, "PNG"),
        ({"logo": "missing"}, "logo file does not exist"),
        ({"music": "text"}, "MP3"),
        ({"music": "playlist.m3u8"}, "MP3"),
        ({"music": "mute.mp4"}, "no sound"),
    ],
)
def test_bad_options_are_refused_before_any_work(match, tmp_path, reel, asked, cause):
    (tmp_path / "text").write_text("Not what it should be. " * 50)
    (tmp_path / "playlist.m3u8").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{match.path}\n")
    filmed(tmp_path / "mute.mp4", plain, 1)
    files = {name: tmp_path / asked[name] for name in asked.keys() & {"font", "logo", "music"}}
    with pytest.raises(BadInput, match=cause):
        render(clips_of(match, (0, 2)), reel, Options(**asked | files), lambda *_: pytest.fail("It began."))


def test_bad_clips_and_targets_are_refused(match, tmp_path, reel):
    good, gone = clips_of(match, (0, 1)), filmed(tmp_path / "gone.mp4", plain, 1)
    gone.path.unlink()
    for clips, path, cause in [
        ([], reel, "at least one clip"),
        (clips_of(match, (0, 1), (7, 8)), reel, "Clip 2, from 7 to 8 s, holds no frame"),
        (clips_of(match, (2, 1)), reel, "no frame"),
        (clips_of(match, (2, float("nan"))), reel, "no frame"),
        (clips_of(gone, (0, 1)), reel, "does not exist"),
        (good, match.path, "overwrite"),
        (good, tmp_path, "folder"),
        (good, tmp_path / "none" / "reel.mp4", "folder"),
    ]:
        with pytest.raises(BadInput, match=cause):
            render(clips, path)
    assert not list(tmp_path.iterdir())


def test_a_source_named_like_the_draft_is_kept(match, tmp_path, reel):
    source = tmp_path / "reel.mp4.part"
    source.write_bytes(match.path.read_bytes())
    with pytest.raises(BadInput, match="overwrite"):
        render(clips_of(probe(source), (0, 1)), reel)
    assert source.read_bytes() == match.path.read_bytes()


def test_options_load_no_decoder():
    code = "import sys, reelrank.reels.render as r; r.Options(); assert not {'av', 'cv2'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
