"""What a browser is sent of a video, as one file."""

from dataclasses import replace

from reelrank.media.pieces import pieces, plan_for
from reelrank.media.probe import probe
from reelrank.records import Segment, Span
from tests.simulated import analysed_match


def streamed(source, out, light=False):
    """Writes the pieces end to end, which makes a transport stream."""
    out.write_bytes(b"".join(pieces(source, plan_for(source, light=light))))
    return out


def inspected(user, source):
    """A video of this file, as its first job leaves it."""
    from library import footage
    from library.intake import personal_collection
    from library.models import Video
    from library.playback import fingerprint

    video = Video.objects.create(collection=personal_collection(user), title=source.path.name)
    for position, (_, file) in enumerate(source.files):
        found = {"fingerprint": fingerprint(file.path), "media_type": file.media_type or ""}
        video.sources.create(position=position, location=file.path, **found)
    footage.remember(video, source)
    return video


def ranked(user, path, spans_s=((0.5, 1.5), (4.5, 5.5))):
    """A video of this file or these, with made-up rallies."""
    from tests.stocked import store

    source = probe(path)
    video = inspected(user, source)
    segments = tuple(Segment(*span_s, playback=Span(*span_s)) for span_s in spans_s)
    store(video, replace(analysed_match(0, len(segments)), duration_s=source.duration_s, segments=segments))
    return video
