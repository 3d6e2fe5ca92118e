"""Puts an analysed video into the library without decoding one."""

from dataclasses import replace

import numpy as np

from feedback import replay
from library import edits, storing
from library.intake import personal_collection
from library.models import Analysis, SourceFile, Video
from library.playback import fingerprint, together
from reelrank.records import Break
from tests.simulated import analysed_match

CONTENT = bytes(range(256)) * 2100  # more than one block of the stream


def restart():
    """As after a restart, every log is read again from its start."""
    replay._replay.cache_clear()


def store(video, result):
    analysis = storing.prepare(video, result, together([file.fingerprint for file in video.files]))
    edits.replace_analysis(analysis)
    return analysis


def with_warm_up(result, rallies):
    """The same analysis, had it found its first rallies to be a warm-up."""
    segments, features = result.segments, result.features
    found = Break(0, segments[rallies - 1].end_s + 15, "warm-up", segments[:rallies], features[:rallies])
    return replace(result, segments=segments[rallies:], features=features[rallies:], breaks=(found,))


def analyse(video, rallies=40, seed=0, shift_s=0.0, warm_up=0):
    result = analysed_match(seed, rallies, shift_s)
    return store(video, with_warm_up(result, warm_up) if warm_up else result)


def give_picture(video, width=64, height=36):
    """Put a grey video that a browser can play in place of the stocked bytes."""
    import av

    analysis = Analysis.objects.get(video=video)
    with av.open(video.source.path, "w", "mp4") as file:
        stream = file.add_stream("libx264", rate=2, width=width, height=height)
        grey = np.full((height, width, 3), 90, np.uint8)
        for _ in range(int(2 * analysis.duration_s)):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(grey)))
        file.mux(stream.encode())
    for rows in (video.sources, Analysis.objects.filter(video=video)):
        rows.update(fingerprint=fingerprint(video.source.path))


def stock(user, title="Final", rallies=40, seed=0, audience="private", warm_up=0, **fields):
    collection = personal_collection(user)
    collection.audience = audience
    collection.save()
    video = Video.objects.create(collection=collection, title=title, **fields)
    file = video.folder / "upload"
    video.folder.mkdir(parents=True)
    file.write_bytes(CONTENT)
    SourceFile.objects.create(
        video=video, location=file, fingerprint=fingerprint(file), media_type="video/mp4"
    )
    analyse(video, rallies, seed, warm_up=warm_up)
    return video
