"""Which video and which rater a file means."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from pathlib import PureWindowsPath
from uuid import UUID

from accounts.models import User, pseudonym
from library.intake import title_of
from library.models import SourceFile, Video
from ranking.labels import Rater
from ranking.models import Label
from ranking.sheets.quoting import quoted
from reelrank.errors import BadInput

_LONGEST_NAME = 150
_UNCURLED = str.maketrans("_\u2018\u2019\u201c\u201d\u2013\u2014", " ''\"\"--")  # undoes autocorrection


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_UNCURLED).split())


def _file_name(path: str) -> str:
    """Empty unless it has a file's ending, or "Match 1.2" would be taken for "Match 1"."""
    name = PureWindowsPath(path.strip()).name  # which parts at either slash
    return name if re.search(r"\.\d?[a-z][a-z0-9]{1,3}$", name, re.I) else ""


class Videos:
    def __init__(self) -> None:
        videos = Video.objects.select_related("analysis").defer("analysis__segments")
        self._by_id = {video.id: video for video in videos.order_by("created")}
        self._by_title: defaultdict[str, list[Video]] = defaultdict(list)
        self._by_file: defaultdict[str, list[Video]] = defaultdict(list)
        for video in self._by_id.values():
            self._by_title[_folded(video.title)].append(video)
        for video_id, location in SourceFile.objects.filter(position=0).values_list("video", "location"):
            # An upload is stored under another name. Its title came from its own.
            if video_id in self._by_id and not location.startswith("videos/"):
                self._by_file[_folded(_file_name(location))].append(self._by_id[video_id])

    def called(self, *names: str) -> list[Video]:
        """Those that fit best: by id, by the very title, by title in any case, and then by file name."""
        for name in names:
            with suppress(ValueError, KeyError):
                return [self._by_id[UUID(name.strip())]]
        several: list[Video] = []
        for name in names:
            titled = self._by_title.get(_folded(name), [])
            found = [video for video in titled if video.title == name] or titled
            if not found and (file := _file_name(name)):
                found = self._by_file.get(_folded(file)) or self._by_title.get(_folded(title_of(file)), [])
            if len(found) == 1:
                return found
            several = several or found
        return several

    def one_called(self, *names: str) -> Video:
        found = self.called(*names)
        if not found:
            raise BadInput(f"No video in the library is called {quoted(names[0])}.")
        if found[1:]:
            ids = ", ".join(str(video.id) for video in found[:5])
            raise BadInput(
                f"{len(found)} videos are called {quoted(names[0])}. Rename one, or give its id: {ids}."
            )
        return found[0]


class Raters:
    """Accounts, and the guests of earlier imports. Each has a name that no other has."""

    def __init__(self) -> None:
        self.names: dict[Rater, str] = dict(User.objects.values_list("id", "username"))
        accounts = set(map(_folded, self.names.values()))
        for guest in Label.objects.exclude(guest="").order_by().values_list("guest", flat=True).distinct():
            self.names[guest] = f"{guest} (guest)" if _folded(guest) in accounts else guest
        self._exact = {name: rater for rater, name in self.names.items()}
        self._loose: defaultdict[str, list[Rater]] = defaultdict(list)
        for rater, name in self.names.items():
            self._loose[_folded(name)].append(rater)
            self._loose[pseudonym(rater)].append(rater)

    def called(self, name: str) -> Rater:
        """Someone unknown is a new guest, under the first spelling met."""
        if not (name := name.strip()):
            raise BadInput("The rater is empty.")
        if name in self._exact:
            return self._exact[name]
        if not (found := self._loose[_folded(name)]):
            if len(name) > _LONGEST_NAME:
                raise BadInput(f"A rater's name has at most {_LONGEST_NAME} characters.")
            found.append(name)
            self.names[name] = name
        if found[1:]:
            spellings = " and ".join(quoted(self.names[each]) for each in found)
            raise BadInput(f"The rater {quoted(name)} fits {spellings}. Spell it as one of them.")
        return found[0]
