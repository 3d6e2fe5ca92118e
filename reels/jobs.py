"""Making a reel's files. These run in a worker's child process, never in the web process."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from django.db import transaction
from django.utils import timezone

from accounts import push
from library import footage, observations
from library.jobs import queue
from library.models import Job, SourceFile, Video
from reelrank.errors import BadInput, ReelrankError, UnusableVideo
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.media.source import Source
from reelrank.records import Floats, Progress, Span
from reelrank.reels import render as engine
from reelrank.reels.clips import Clip
from reelrank.reels.exports import formats
from reelrank.reels.making import clip_files, portions
from reelrank.reels.reel import Reel
from reels import models, originals, upkeep, uploads
from reels.access import usable_videos
from reels.formats import FILM, FORMATS, UNCUT
from reels.models import Output
from reels.shares import links

_POSTER_SIDE = 1280
_READING = 0.05
"""The share of a rendering that goes on opening its videos."""


def render(job: Job, progress: Progress) -> None:
    with _making(job) as (output, draft):
        reading, rendering = portions(progress, 0, 1, [_READING, 1 - _READING])
        options = _options(output)
        reel = _reel(output, reading, tracked=options.shape != "original")
        if output.kind == FILM:
            rendered = engine.render(reel.clips, draft, options, rendering)
            output.width, output.height = rendered.width, rendered.height
            output.poster.write_bytes(_poster(draft, reel.places[0].end_s / 2))
        else:
            _write_clips(reel, draft, options, rendering)


def export(job: Job, progress: Progress) -> None:
    with _making(job) as (output, draft):
        recipe, reel = output.recipe, _reel(output, progress)
        files = SourceFile.objects.filter(video__in=output.videos).order_by("video__created", "position")
        places = originals.located(files, recipe["originals"], real_paths=recipe["real_paths"])
        extension, uncut = FORMATS[output.kind].extension, output.kind == UNCUT
        draft.write_bytes(formats.export(reel, extension, uncut=uncut, located=places.__getitem__))


def try_upload(job: Job, progress: Progress) -> None:
    """Says at once what a rendering would say of a reel's music or logo."""
    reel_id, name = job.subject.split("/")
    reel = models.Reel.objects.filter(pk=reel_id).defer("rows").first()
    if reel and (upload := reel.uploads.get(name)):
        try:
            engine.check_files(engine.Options(**{name: reel.folder / upload["stored"]}))
        except BadInput as error:
            uploads.find_fault(reel, name, upload["stored"], str(error))
    queue.finish(job)


@contextmanager
def _making(job: Job) -> Iterator[tuple[Output, Path]]:
    """Gives the output and where to write it, and then stores it."""
    if not (output := Output.objects.filter(pk=job.subject.partition("/")[2]).first()):
        queue.finish(job)
        raise queue.JobWithdrawn
    shutil.rmtree(output.folder, ignore_errors=True)  # what a killed attempt left
    output.folder.mkdir(parents=True)
    with TemporaryDirectory(dir=output.folder, ignore_cleanup_errors=True) as folder:
        yield output, (draft := Path(folder, "draft"))
        draft.replace(output.path)
    with transaction.atomic():
        queue.finish(job)
        output.size, output.used = output.path.stat().st_size, timezone.now()
        output.save(update_fields=["size", "width", "height", "used"])
        links.show(output)
        push.notify(output.reel.topic)
    upkeep.make_room()


def _options(output: Output) -> engine.Options:
    files = {name: output.reel.folder / stored for name, stored in output.recipe["uploads"].items()}
    return engine.Options(**output.recipe["options"], **files)


def _reel(output: Output, progress: Progress, *, tracked: bool = False) -> Reel:
    recipe = output.recipe
    videos = {str(each.id): each for each in usable_videos(output.reel.owner).filter(pk__in=output.videos)}
    if len(videos) < len(output.videos):
        raise ReelrankError("A video of this reel was removed, or is no longer shared with you.")
    sources = {}
    for done, (key, video) in enumerate(videos.items()):
        progress("Opening the videos", done / len(videos))
        sources[key] = _source(video, recipe["footage"][key])

    clips, scores, details = [], [], []
    for at, (key, start_s, end_s) in enumerate(recipe["clips"]):
        clip = Clip(sources[key], Span(start_s, end_s), recipe["titles"][at] if "titles" in recipe else "")
        if clip.frames:  # where the picture stands still, a span may hold none
            clips.append(replace(clip, tracks=_tracks(videos[key], clip.span)) if tracked else clip)
            scores += recipe.get("scores", [])[at : at + 1]
            details += recipe.get("notes", [])[at : at + 1]
    return Reel(tuple(clips), tuple(scores), recipe.get("title", ""), details=tuple(details))


def _source(video: Video, fingerprint: str) -> Source:
    try:
        if video.analysis.fingerprint != fingerprint:
            raise UnusableVideo("The file was replaced after this was asked for.")
        return footage.analysed(video.analysis)
    except UnusableVideo as error:
        raise UnusableVideo(f"{video.title}: {error}") from error


def _tracks(video: Video, span: Span) -> tuple[Floats, ...]:
    try:
        return observations.tracks_during(video.analysis.folder, span)
    except FileNotFoundError:  # an old analysis kept none, and the picture then follows what moves
        return ()


def _write_clips(reel: Reel, path: Path, options: engine.Options, progress: Progress) -> None:
    named, film = clip_files(reel), path.with_name("clip.mp4")
    steps = portions(progress, 0, 1, [clip.span.length_s for clip in named.values()])
    with zipfile.ZipFile(path, "w") as archive:
        for (name, clip), step in zip(named.items(), steps, strict=True):
            engine.render([clip], film, options, step)
            archive.write(film, name)


def _poster(path: Path, at_s: float) -> bytes:
    """From the rendered file, so that it shows nothing else."""
    film = probe(path)
    times_s = film.timeline.frame_times_s
    start_s = float(times_s[max(int(times_s.searchsorted(at_s)) - 1, 0)])
    scale = min(_POSTER_SIDE / max(film.width, film.height), 1.0)
    pixels = next(frames(film, Span(start_s, film.duration_s))).colour(round(film.height * scale))
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
