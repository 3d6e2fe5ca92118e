"""A file's text within a message."""


def quoted(value: str | float, longest: int = 80) -> str:
    """On one line, and with nothing that a terminal would obey."""
    text = " ".join(text_of(value).split())
    shown = "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in text[:longest])
    return f"“{shown}…”" if text[longest:] else f"“{shown}”"


def text_of(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"
