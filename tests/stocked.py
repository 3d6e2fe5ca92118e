"""Puts an analysed video into the library without decoding one."""

from library.intake import personal_collection
from library.models import Analysis, SourceFile, Video
from library.playback import fingerprint
from reelrank.records import ANALYSIS_VERSION, FEATURES
from tests.simulated import match

CONTENT = bytes(range(256)) * 2100  # more than one block of the stream


def analyse(video, rallies=40, seed=0, shift_s=0.0):
    Analysis.objects.filter(video=video).delete()
    segments = [
        {
            "span": [30 * row + 5 + shift_s, 30 * row + 15 + shift_s],
            "playback": [30 * row + 3 + shift_s, 30 * row + 18 + shift_s],
            "replays": [],
            "features": dict(zip(FEATURES, features, strict=True)),
        }
        for row, features in enumerate(match(seed, rallies)[0].tolist())
    ]
    analysis = Analysis.objects.create(
        video=video,
        version=ANALYSIS_VERSION,
        fingerprint=video.source.fingerprint,
        mode="broadcast",
        duration_s=30 * rallies + 30,
        count=rallies,
        segments=segments,
    )
    analysis.folder.mkdir(parents=True)
    (analysis.folder / "poster.jpg").write_bytes(b"poster")
    return analysis


def stock(user, title="Final", rallies=40, seed=0, audience="private", **fields):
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
    analyse(video, rallies, seed)
    return video
