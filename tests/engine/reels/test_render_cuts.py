"""Reels are read back: each frame shows its own time, and the sound beeps at every half past a second."""

from fractions import Fraction

import av
import numpy as np
import pytest

from reelrank.errors import UnusableVideo
from reelrank.media.probe import probe
from reelrank.reels.render import Options, render, splicing
from tests.engine.media.clips import FORMS, RATE_HZ, shown_s, write_clip, write_form
from tests.engine.reels.rendered import assert_exact, clips_of, copyable, pictures, sound


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    return copyable(tmp_path_factory.mktemp("match") / "match.mp4")


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    return [probe(write_form(folder, name)) for name in FORMS if name != "rate_120.mkv"]


def test_a_hundred_cuts_from_every_form_are_exact_and_in_step(forms, tmp_path):
    sources = [*forms, copyable(tmp_path / "ntsc.mp4", rate=Fraction(30000, 1001), size=(320, 180))]
    random, clips = np.random.default_rng(0), []
    for number in range(101):
        beep_s = random.integers(6) + 0.5
        span_s = beep_s - random.uniform(0.15, 0.25), beep_s + random.uniform(0.15, 0.25)
        clips += clips_of(sources[number % len(sources)], span_s)
    rendered = render(clips, tmp_path / "reel.mp4")

    assert (rendered.width, rendered.height) == (320, 180)
    assert_exact(tmp_path / "reel.mp4", clips, rendered)
    times_s, greys = pictures(tmp_path / "reel.mp4")
    firsts = np.searchsorted(times_s, np.array(rendered.starts_s) - 0.001)
    due_s = [
        times_s[first] + 0.5 - shown_s(greys[first]) % 1
        for first, clip in zip(firsts, clips, strict=True)
        if clip.source.has_sound
    ]
    samples = sound(tmp_path / "reel.mp4")
    loud = np.flatnonzero(np.abs(samples) > 0.06)
    heard_s = loud[np.diff(loud, prepend=-RATE_HZ) > RATE_HZ / 10] / RATE_HZ
    np.testing.assert_allclose(heard_s, due_s, atol=0.025)
    assert len(samples) / RATE_HZ == pytest.approx(rendered.duration_s, abs=0.025)
    assert probe(tmp_path / "reel.mp4").media_type == "video/mp4"


@pytest.mark.parametrize(
    ("name", "x264", "form"),
    [
        ("b_frames.mp4", "b-adapt=0", {}),
        ("many_references.mp4", "b-adapt=0:bframes=8:ref=8:slices=2", {"rate": Fraction(24000, 1001)}),
        ("baseline.mov", "bframes=0:cabac=0:8x8dct=0:weightp=0", {"rate": Fraction(30000, 1001)}),
        ("repeated_sets.mkv", "repeat-headers=1:sps-id=1:aud=1", {"rate": Fraction(30000, 1001)}),
        ("variable_rate.mp4", "", {"keep": lambda time_s: not 2 < time_s < 4 or round(time_s * 25) % 2}),
        ("edit_list.mp4", "", {"span_s": (-0.6, 6)}),
        ("only_keyframes.mp4", "keyint=1", {}),
    ],
)
def test_copied_groups_and_encoded_edges_decode_from_the_header_alone(tmp_path, name, x264, form):
    source = copyable(tmp_path / name, x264, **form)
    keys_s = source.keyframe_times_s
    drawn_s = np.sort(np.random.default_rng(1).uniform(0, 5.9, (3, 2))) + np.array([0, 0.1])
    spans_s = (keys_s[1], keys_s[3]), (0, 2.5), (keys_s[1] - 0.05, keys_s[2] + 0.01), *drawn_s, (3.3, 99)
    clips = clips_of(source, *spans_s)
    rendered = render(clips, tmp_path / "reel.mp4")
    assert rendered.copied_share > 0.3
    assert_exact(tmp_path / "reel.mp4", clips, rendered)


def test_copied_frames_are_the_sources_own(match, tmp_path):
    rendered = render(clips_of(match, (0.6, 3.2)), tmp_path / "reel.mp4")
    assert rendered.copied_share == pytest.approx(2 / 2.6)
    assert np.array_equal(pictures(tmp_path / "reel.mp4")[1][10:60], pictures(match.path)[1][25:75])


def test_open_groups_are_not_cut_at_their_keyframes(tmp_path):
    clips = clips_of(copyable(tmp_path / "open.mp4", "open-gop=1:b-adapt=0:keyint=22"), (0.5, 4), (0, 3))
    rendered = render(clips, tmp_path / "reel.mp4")
    assert rendered.copied_share == 0
    assert_exact(tmp_path / "reel.mp4", clips, rendered)


def test_only_the_commonest_kind_of_source_is_copied(match, tmp_path):
    other = copyable(tmp_path / "other.mp4", "cabac=0", rate=30)
    turned = copyable(tmp_path / "turned.mp4", turns=2)
    clips = [*clips_of(other, (1, 2)), *clips_of(match, (1, 3)), *clips_of(turned, (1, 2))]
    rendered = render(clips, tmp_path / "reel.mp4")
    assert rendered.copied_share == pytest.approx(0.5)
    assert_exact(tmp_path / "reel.mp4", clips, rendered)


def test_a_part_with_parameter_sets_of_its_own_is_encoded(match, tmp_path):
    """As in a file that was joined from two encoders' work without encoding it again."""
    other = copyable(tmp_path / "other.mp4", "cabac=0:repeat-headers=1")
    with av.open(tmp_path / "joined.mp4", "w") as out:
        for source, half in ((match, slice(75)), (other, slice(75, 150))):
            with av.open(source.path) as container:
                stream = container.streams.video[0]
                track = out.streams[0] if out.streams else out.add_stream_from_template(stream)
                for packet in list(container.demux(stream))[half]:
                    packet.stream = track
                    out.mux(packet)
    clips = clips_of(probe(tmp_path / "joined.mp4"), (1, 2), (4, 5))
    rendered = render(clips, tmp_path / "reel.mp4")
    assert rendered.copied_share == pytest.approx(0.5)
    assert_exact(tmp_path / "reel.mp4", clips, rendered)


def test_all_is_encoded_when_the_header_would_not_do(tmp_path, monkeypatch):
    monkeypatch.setattr(splicing.Header, "free_id", 0)
    clips, shares = clips_of(copyable(tmp_path / "match.mp4", "cabac=0"), (0.2, 3.5)), []
    rendered = render(clips, tmp_path / "reel.mp4", progress=lambda _, share: shares.append(share))
    assert rendered.copied_share == 0
    assert_exact(tmp_path / "reel.mp4", clips, rendered)
    assert shares == sorted(shares)


def test_damage_at_an_edge_costs_its_frames_and_a_lost_clip_is_named(match, tmp_path):
    data = bytearray(match.path.read_bytes())
    with av.open(match.path) as container:
        for packet in list(container.demux(video=0))[100:125]:
            data[packet.pos + 4 : packet.pos + packet.size] = b"\x01" + bytes(packet.size - 5)
    (tmp_path / "damaged.mp4").write_bytes(data)
    damaged = probe(tmp_path / "damaged.mp4")
    render([*clips_of(damaged, (4.5, 6)), *clips_of(match, (0, 1))], tmp_path / "reel.mp4")
    shown = list(map(shown_s, pictures(tmp_path / "reel.mp4")[1]))
    assert shown == pytest.approx(np.r_[125:150, 0:25] / 25)
    with pytest.raises(UnusableVideo, match=r"^day 2: Rally 7 cannot be decoded.* at 0:04"):
        render(clips_of(damaged, (4.2, 4.8), title="day 2: Rally 7"), tmp_path / "reel.mp4")


def test_av1_keeps_every_frame_of_a_clip_that_starts_between_keyframes(tmp_path):
    source = probe(write_clip(tmp_path / "new.mkv", codec="libsvtav1", options={"preset": "11"}))
    clips = clips_of(source, (1.3, 2.8))
    assert_exact(tmp_path / "reel.mp4", clips, render(clips, tmp_path / "reel.mp4"))


def test_an_avi_with_b_frames_is_cut_exactly(tmp_path):
    source = probe(write_clip(tmp_path / "old.avi", codec="mpeg4", options={"bf": "2"}, sound="pcm_s16le"))
    render(clips_of(source, (3.2, 3.6), (0, 0.2)), tmp_path / "reel.mp4")
    shown = [shown_s(grey) for grey in pictures(tmp_path / "reel.mp4")[1]]
    assert shown == pytest.approx(np.r_[80:90, 0:5] / 25)


def test_a_very_high_frame_rate_is_halved_and_keeps_its_speed(tmp_path):
    rendered = render(clips_of(copyable(tmp_path / "fast.mp4", rate=120), (1, 3)), tmp_path / "reel.mp4")
    times_s, greys = pictures(tmp_path / "reel.mp4")
    assert (len(greys), rendered.duration_s) == (120, 2)
    assert list(map(shown_s, greys)) == pytest.approx(times_s + 1, abs=0.011)
    with av.open(tmp_path / "reel.mp4") as container:
        picture = container.streams.video[0]
        assert picture.duration * picture.time_base == pytest.approx(2, abs=0.002)


def test_a_reel_may_end_on_frames_that_share_a_timestamp(tmp_path):
    """As where a recorder stalls, or two parts of a recording overlap."""
    plain = copyable(tmp_path / "plain.mp4", "bframes=0")
    with av.open(plain.path) as container, av.open(tmp_path / "stalls.mkv", "w") as out:
        track = out.add_stream_from_template(container.streams.video[0])
        packets = list(container.demux(video=0))[:50]
        packets[28].pts = packets[28].dts = packets[27].pts
        for packet in packets:
            packet.stream = track
            out.mux(packet)
    render(clips_of(probe(tmp_path / "stalls.mkv"), (0.8, 1.24)), tmp_path / "reel.mp4")
    times_s, greys = pictures(tmp_path / "reel.mp4")
    assert list(map(shown_s, greys)) == pytest.approx(np.r_[20:28, 29, 30] / 25)
    assert times_s == pytest.approx(np.r_[0:8, 9, 10] / 25)


def test_a_single_frame_is_a_reel(match, tmp_path):
    clips = clips_of(match, (1.2, 1.21))
    assert_exact(tmp_path / "reel.mp4", clips, render(clips, tmp_path / "reel.mp4"))


def test_no_sound_comes_from_outside_the_span(match, tmp_path):
    render(clips_of(match, (0.601, 1.499), (2.6, 3.49)), tmp_path / "reel.mp4")
    assert np.abs(sound(tmp_path / "reel.mp4")).max() < 0.02


def test_the_index_comes_first_and_nothing_of_the_sources_metadata(match, tmp_path):
    with av.open(match.path) as container, av.open(tmp_path / "tagged.mp4", "w") as out:
        out.metadata.update(title="Secret club", location="+48.8467+002.2492/")
        track = out.add_stream_from_template(container.streams.video[0])
        track.metadata["handler_name"] = "Secret phone"
        for packet in container.demux(video=0):
            if packet.size:
                caption = b"\x04\x0e\xb5\x00\x31GA94\x03\x41\xff\xfcHi\xff"
                note = b"\x06" + caption + b"\x05\x16" + b"u" * 16 + b"Secret\x80"
                noted = av.Packet(len(note).to_bytes(4) + note + bytes(packet))
                noted.pts, noted.dts, noted.time_base = packet.pts, packet.dts, packet.time_base
                noted.stream, noted.is_keyframe = track, packet.is_keyframe
                out.mux(noted)
    tagged = probe(tmp_path / "tagged.mp4")
    assert tagged.path.read_bytes().count(b"Secret") == 152
    for options, copies in ((Options(), True), (Options(max_mb=5), False)):
        rendered = render(clips_of(tagged, (0.5, 3.5)), tmp_path / "reel.mp4", options)
        data = (tmp_path / "reel.mp4").read_bytes()
        assert (rendered.copied_share > 0) == copies
        assert b"Secret" not in data
        assert b"loci" not in data
        assert b"GA94" not in data
        assert data.index(b"moov") < data.index(b"mdat")
