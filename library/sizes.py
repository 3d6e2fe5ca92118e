def in_units(size: int) -> str:
    """A number of bytes in powers of a thousand, as the limits are set and as drives are sold."""
    unit, scale = next(
        ((unit, scale) for unit, scale in (("TB", 10**12), ("GB", 10**9), ("MB", 10**6)) if size >= scale),
        ("kB", 1000),
    )
    return f"{size / scale:,.1f}".removesuffix(".0") + f" {unit}"
