"""What a user does with reels, and a short match whose frames show their own time."""

import json
import re
import uuid
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from library.models import SourceFile, Video
from library.playback import fingerprint
from reelrank.records import Observations, Span
from tests.engine.media.clips import shown_s
from tests.engine.reels.rendered import copyable, pictures
from tests.simulated import analysed_match
from tests.stocked import store
from tests.web.conftest import do_jobs

SPANS_S = [(0.2, 1.2), (1.8, 4.2), (4.6, 5.8)]
"""The second holds whole groups of pictures, which are copied."""

SECRET = b"Secret"


@cache
def _footage():
    """With a secret in its tags and in an SEI message before every frame."""
    with TemporaryDirectory() as folder:
        plain, tagged = Path(folder, "plain.mp4"), Path(folder, "tagged.mp4")
        copyable(plain)
        with av.open(plain) as source, av.open(tagged, "w") as out:
            out.metadata.update(title="Secret club", location="+48.8467+002.2492/")
            tracks = [out.add_stream_from_template(stream) for stream in source.streams]
            note = b"\x06\x05\x16" + b"u" * 16 + SECRET + b"\x80"
            for packet in filter(lambda packet: packet.size, source.demux()):
                own = av.Packet((len(note).to_bytes(4) + note) * (not packet.stream_index) + bytes(packet))
                for name in ("pts", "dts", "duration", "time_base", "is_keyframe"):
                    setattr(own, name, getattr(packet, name))
                own.stream = tracks[packet.stream_index]
                out.mux(own)
        return tagged.read_bytes()


def film(visitor, tracks=(), name="IMG 0042.mp4", **fields):
    """A video of three rallies that can be rendered."""
    video = visitor.stock(rallies=3, **fields)
    video.source.path.write_bytes(_footage())
    SourceFile.objects.filter(video=video).update(fingerprint=fingerprint(video.source.path), name=name)
    made_up, spans = analysed_match(0, 3), [Span(*span_s) for span_s in SPANS_S]
    segments = tuple(
        replace(each, start_s=span.start_s + 0.1, end_s=span.end_s - 0.1, playback=span, replays=())
        for each, span in zip(made_up.segments, spans, strict=True)
    )
    video = Video.objects.get(pk=video.pk)
    store(video, replace(made_up, duration_s=6, segments=segments, observations=Observations(tracks=tracks)))
    return Video.objects.get(pk=video.pk)


def make(visitor, *videos, length="all", query="", **fields):
    """The path of a new reel."""
    address = "/reels/new/?" + "&".join([*(f"video={video.id}" for video in videos), query])
    response = visitor.send(address, length=length, **fields)
    assert response.status_code == 302, response.text
    return response.url


def do(visitor, path, **fields):
    response = visitor.send(path, **fields)
    assert response.status_code == 204, response.text


def clips(visitor, reel):
    return json.loads(re.search('<script id="reel-clips"[^>]*>(.*?)</script>', visitor.get(reel).text)[1])


def starts(visitor, reel):
    return [clip.get("start_s") for clip in clips(visitor, reel)]


def body(response):
    assert response.status_code in (200, 206)
    return b"".join(response)


def fetch(visitor, reel, kind):
    do(visitor, f"{reel}files/{kind}/make/")
    do_jobs()
    response = visitor.get(f"{reel}files/{kind}")
    assert response.status_code == 200, re.findall('role="alert">(.*?)<', visitor.get(reel).text)
    return body(response)


def link(visitor, reel, **fields):
    """Its id, and the path that a stranger opens."""
    share_id = uuid.uuid4()
    do(visitor, f"{reel}links/", **{"client_id": share_id, "title": "Look", "days": 7, **fields})
    address = re.search(f'id="url-{share_id}" readonly value="(.*?)"', visitor.get(f"{reel}share/").text)[1]
    assert address.startswith("https://video.example.org/s/")
    return share_id, address.removeprefix("https://video.example.org")


def assert_shows(data, spans_s, folder):
    """Every frame of these spans, in this order, and no other: not even one that a player would hide."""
    (path := folder / "fetched.mp4").write_bytes(data)
    wanted_s = np.concatenate([np.arange(round(25 * start), round(25 * end)) for start, end in spans_s]) / 25
    np.testing.assert_allclose([shown_s(grey) for grey in pictures(path)[1]], wanted_s, atol=0.011)
    with av.open(path, options={"ignore_editlist": "1"}) as file:
        assert sum(packet.size > 0 for packet in file.demux(video=0)) == len(wanted_s)
    return path
