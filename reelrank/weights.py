"""Pretrained weights: downloaded once from the Hugging Face hub, or read from a folder of the user's."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reelrank.errors import BadInput, ReelrankError

SETTING = "REELRANK_WEIGHTS"

logger = logging.getLogger(__name__)


class NoWeights(ReelrankError):
    """The weights cannot be had now. The message says why."""


@dataclass(frozen=True)
class Weights:
    repository: str
    revision: str
    files: tuple[str, ...] = ("config.json", "model.safetensors")

    def folder(self, downloaded: Callable[[float], None] = lambda _: None) -> Path | None:
        """None if they cannot be had, or the user wants none. `downloaded` takes each further share."""
        setting = os.environ.get(SETTING, "")
        if setting.lower() == "none":
            return None
        return self._within(Path(setting).expanduser()) if setting else self._from_hub(downloaded)

    def required(self, downloaded: Callable[[float], None] = lambda _: None) -> Path:
        """As `folder`, for work that cannot go on without them."""
        try:
            folder = self.folder(downloaded)
        except BadInput as error:
            raise NoWeights(str(error)) from error
        if folder:
            return folder
        if os.environ.get(SETTING):
            raise NoWeights(f"{SETTING} is set to none, so {self.repository} is not used.")
        raise NoWeights(f"{self.repository} could not be downloaded, and {SETTING} names no folder with it.")

    def _within(self, parent: Path) -> Path:
        folder = parent / Path(self.repository).name
        if not all((folder / name).is_file() for name in self.files):
            needed = f"{', '.join(self.files[:-1])} and {self.files[-1]}"
            raise BadInput(f"{SETTING} names a folder that lacks {folder.name}/ with {needed}.")
        return folder

    def _from_hub(self, downloaded: Callable[[float], None]) -> Path | None:
        import httpx2
        import huggingface_hub as hub
        from tqdm import tqdm

        class Bar(tqdm):  # type: ignore[misc]
            def __init__(self, total: int | None = None, **_: Any) -> None:
                super().__init__(total=total, disable=True)

            def update(self, n: float | None = 1) -> None:
                if n and (self.total or 0) > 1e6:
                    downloaded(n / self.total)

        where: dict[str, Any] = {"repo_id": self.repository, "revision": self.revision}
        try:
            if not all(
                isinstance(hub.try_to_load_from_cache(filename=name, **where), str) for name in self.files
            ):
                # Offline, this fails at once, where a download would try again for half a minute.
                hub.get_hf_file_metadata(hub.hf_hub_url(filename=self.files[0], **where), token=False)
            # The revision is a commit, so a cached file is used without asking the hub.
            paths = [
                hub.hf_hub_download(filename=name, token=False, tqdm_class=Bar, **where)
                for name in self.files
            ]
            return Path(paths[0]).parent
        except (OSError, httpx2.HTTPError):
            logger.warning(
                "%s could not be downloaded, so this analysis goes on without it.", self.repository
            )
            return None
