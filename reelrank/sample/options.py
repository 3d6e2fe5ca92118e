"""Checks what is asked of a drawn match."""

from math import isfinite

from reelrank.errors import BadInput


def check_options(seed: int, rallies: int, warm_up_s: float) -> None:
    if seed < 0:
        raise BadInput(f"A seed is zero or more, not {seed}.")
    if rallies < 1:
        raise BadInput(f"A match needs at least one rally, not {rallies}.")
    if not (isfinite(warm_up_s) and warm_up_s >= 0):
        raise BadInput(f"A warm-up lasts zero seconds or more, not {warm_up_s}.")
