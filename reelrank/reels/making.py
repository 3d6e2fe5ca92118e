"""From video files to a written reel, with no server."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import reelrank
from reelrank.errors import BadInput, ReelrankError, file_name, naming
from reelrank.media.probe import probe
from reelrank.media.source import Files, Source, paths_of
from reelrank.models.ranker import Ranker
from reelrank.records import Analysis, Mode, Progress, Span
from reelrank.reels.choosing import Material, Order, check, choose
from reelrank.reels.clips import Clip
from reelrank.reels.exports.formats import CHAPTERS, LISTS, export
from reelrank.reels.fitting import fits
from reelrank.reels.lengths import parse_length
from reelrank.reels.outputs import staged, writing
from reelrank.reels.reel import Reel
from reelrank.reels.render import Options, render
from reelrank.timecode import timecode

_FILM = ".mp4"
_PLAIN = Options()
_LONGEST_NAME = 50


def make_reel(
    videos: Files | Sequence[Files],
    outputs: Files = (),
    *,
    length: str | float | None,
    order: Order = "match",
    clips: str | PathLike[str] | None = None,
    mode: Mode | None = None,
    ranker: Ranker | None = None,
    options: Options = _PLAIN,
    uncut: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Reel:
    """Analyse the videos, choose a reel, and write it to each output in the format of its extension.

    One of the `videos` may itself be a list of files that play as one, such as a camera's chapters.

    `length` is in seconds or as in "2:30"; None takes all of the play. `clips` is a folder for an MP4 of
    each clip. `uncut` times chapter lists for the video itself. Whatever can be refused without an
    analysis is refused before it, with a `ReelrankError`. An error raised by `progress` cancels.
    """
    length_s = parse_length(length) if isinstance(length, str) else length
    check(length_s, order)
    recorded = list(map(paths_of, [videos] if isinstance(videos, str | PathLike) else videos))
    files, folder = paths_of(outputs), None if clips is None else Path(clips)
    extensions = {path.suffix.lower() for path in files}
    renders = _FILM in extensions or folder is not None
    _check_request(files, renders, options, uncut)

    with staged(files, folder, [*chain(*recorded), *options.files.values()], overwrite) as drafts:
        sources = _probed(recorded)
        _rehearse(sources, extensions, options if renders else None, uncut)
        report, analysed = progress or (lambda stage, share: None), 0.5 if renders else 1.0
        parts = portions(report, 0, analysed, [source.duration_s for source in sources])
        analyses = []
        for paths, source, part in zip(recorded, sources, parts, strict=True):
            with naming(paths[0]):
                analyses.append(reelrank.analyse(source, mode=mode, progress=part))
        reel = replace(_chosen(sources, analyses, ranker or Ranker(), length_s, order), title=options.title)

        films = _write_lists(reel, {path: drafts[path] for path in files}, uncut)
        if folder:
            films |= {drafts[folder] / name: (clip,) for name, clip in clip_files(reel).items()}
        lengths_s = [sum(clip.span.length_s for clip in film) for film in films.values()]
        for (draft, film), part in zip(films.items(), portions(report, analysed, 1, lengths_s), strict=True):
            render(film, draft, options, part)
    return reel


def clip_files(reel: Reel) -> dict[str, Clip]:
    """Names that sort in the reel's order, and that any file system takes."""
    digits = max(len(str(len(reel.clips))), 2)
    words = ("-".join(re.findall(r"\w+", title.lower()))[-_LONGEST_NAME:] for title in reel.titles)
    return {
        f"{number:0{digits}}-{name}{_FILM}": clip
        for number, (name, clip) in enumerate(zip(words, reel.clips, strict=True), 1)
    }


def _check_request(files: Sequence[Path], renders: bool, options: Options, uncut: bool) -> None:
    for path in files:
        if path.suffix.lower() not in (_FILM, *LISTS):
            raise BadInput(f"{file_name(path)} must end in one of {', '.join((_FILM, *LISTS))}.")
    if not renders and replace(options, title="") != _PLAIN:
        raise BadInput(f"Options for the picture and the sound need an {_FILM} output or separate clips.")
    if uncut and not any(path.suffix.lower() in CHAPTERS for path in files):
        raise BadInput(f"Only a chapter list can be timed for the uncut video: {', '.join(CHAPTERS)}.")


def _probed(recorded: Sequence[Sequence[Path]]) -> list[Source]:
    if not (recorded and all(recorded)):
        raise BadInput("A reel needs at least one video.")
    sources: list[Source] = []
    for paths in recorded:
        with naming(*paths):
            source = probe(paths)
        for path in paths:
            if any(path.samefile(each) for other in sources for each in other.paths):
                raise BadInput(f"{file_name(path)} is given twice.")
        sources.append(source)
    return sources


def _rehearse(sources: Sequence[Source], extensions: set[str], options: Options | None, uncut: bool) -> None:
    """First and last frames show a bad logo, or times that a list cannot hold, before the long wait."""
    ends = ((source, at_s) for source in sources for at_s in source.timeline.frame_times_s[[0, -1]].tolist())
    reel = Reel(tuple(Clip(source, Span(at_s, at_s + 0.01)) for source, at_s in ends))
    for extension in sorted(extensions - {_FILM}):
        export(reel, extension, uncut=uncut)
    if options and options != _PLAIN:
        with TemporaryDirectory() as folder:
            render(reel.clips[:1], Path(folder, f"trial{_FILM}"), replace(options, max_mb=None))


def _chosen(
    sources: Sequence[Source],
    analyses: Sequence[Analysis],
    ranker: Ranker,
    length_s: float | None,
    order: Order,
) -> Reel:
    material = Material.of(analyses, [ranker.for_mode(each.mode).score(each) for each in analyses])
    # Where the picture stands still, a span may hold no frame.
    picks = [
        pick for pick in choose(material, length_s, order) if Clip(sources[pick.video], pick.span).frames
    ]
    if not picks:
        hint = "" if analyses[0].mode == "general" else " For other footage, add --mode general."
        raise ReelrankError(f"No rallies were found, so there is no reel.{hint}")
    clips = []
    for pick in picks:
        source, analysis = sources[pick.video], analyses[pick.video]
        number = pick.row - material.video_of.searchsorted(pick.video) + 1
        title = f"Moment {number}" if analysis.mode == "general" else f"Rally {number}"
        title = f"{source.path.stem}: {title}" if len(sources) > 1 else title
        clips.append(Clip(source, pick.span, title, analysis.observations.tracks))
    reel = Reel(tuple(clips), tuple(pick.score for pick in picks))

    notes = list(filter(None, dict.fromkeys(ranker.caveat(each.mode) for each in analyses)))
    for source, analysis in zip(sources, analyses, strict=True):
        notes += [f"{file_name(source.path)}: {each.note}" for each in analysis.damage]
        if not analysis.segments:
            notes.append(f"No rallies were found in {file_name(source.path)}.")
    if length_s and not fits(sum(pick.span.length_s for pick in picks), length_s):
        cause = "Each clip is longer than" if reel.length_s > length_s else "No set of whole clips fills"
        notes.append(f"{cause} {timecode(length_s)}, so the reel lasts {timecode(round(reel.length_s))}.")
    return replace(reel, notes=tuple(notes))


def _write_lists(reel: Reel, drafts: Mapping[Path, Path], uncut: bool) -> dict[Path, tuple[Clip, ...]]:
    """Returns what is left to render."""
    films = {}
    for path, draft in drafts.items():
        if (extension := path.suffix.lower()) == _FILM:
            films[draft] = reel.clips
        else:
            with writing(path):
                draft.write_bytes(export(reel, extension, uncut=uncut))
    return films


def portions(progress: Progress, start: float, end: float, weights: Sequence[float]) -> list[Progress]:
    """One for each step of the work between two shares of the whole."""

    def part(done: float, weight: float) -> Progress:
        return lambda stage, share: progress(stage, start + (end - start) * (done + weight * share) / total)

    total = sum(weights)
    return [part(sum(weights[:at]), weight) for at, weight in enumerate(weights)]
