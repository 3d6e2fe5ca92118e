"""The failures that the engine reports. Each message is one line, written for the user."""


class ReelrankError(Exception):
    """Base of every failure that the user can act on."""


class UnusableVideo(ReelrankError):
    """The file cannot be analysed. The message names the cause, and never the file's path."""


class BadInput(ReelrankError, ValueError):
    """Features, scores, marks or settings that cannot be used as given."""
