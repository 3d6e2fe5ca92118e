"""What a browser is sent of a video, as one file."""

from reelrank.media.pieces import pieces, plan_for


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
    video.sources.create(
        location=source.path, fingerprint=fingerprint(source.path), media_type=source.media_type or ""
    )
    footage.remember(video, source)
    return video
