"""What lies beside videos and is none: a camera's previews, and the folders of a NAS or a system."""

from pathlib import PurePath

_PREVIEWS = frozenset({".lrv", ".lrf", ".thm", ".scr", ".glv"})
_SYSTEM_FOLDERS = frozenset(
    {
        *("@eadir", "#recycle", "#snapshot", "@tmp", "@sharesnap"),  # Synology
        *("@__thumb", "@recycle", "@recently-snapshot", "@transcode"),  # QNAP
        *("$recycle.bin", "recycler", "system volume information"),
        *("__macosx", "network trash folder", "lost+found"),
    }
)


def is_sidecar(path: PurePath) -> bool:
    """Many of them decode, and would pass for a second, poorer copy of the match."""
    # Hidden files are resource forks ("._"), Android's bin, and copies that are still under way.
    if path.name.startswith(".") or path.suffix.lower() in _PREVIEWS:
        return True
    # Sony and Insta360 give their previews the extension of a video.
    in_proxy_folder = [part.upper() for part in path.parts[-3:-1]] in (["M4ROOT", "SUB"], ["XDROOT", "SUB"])
    return in_proxy_folder or (path.name.startswith("LRV_") and path.suffix.lower() in (".mp4", ".insv"))


def is_skipped_folder(name: str) -> bool:
    """Whether a folder of this name holds only thumbnails, snapshots or deleted files. Hidden ones do."""
    return (name.startswith(".") and name not in (".", "..")) or name.lower() in _SYSTEM_FOLDERS
