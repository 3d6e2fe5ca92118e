"""A model as safetensors: numbers alone, so a file can run no code and name no video."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import safetensors.numpy

from reelrank.errors import BadInput
from reelrank.models.normalise import Reference
from reelrank.models.svr import Svr
from reelrank.records import COLUMNS, EXTRAS, FEATURES, MODES, Floats, Mode

LIMIT_BYTES = 15 * 10**6
"""Room for models of some 150,000 scored rallies."""

_LARGEST = 1e6  # no trained number comes near it, and below it no score overflows


def packed(reference: Reference, submodels: Mapping[str, Svr], modes: Collection[Mode]) -> bytes:
    parts: dict[str, Reference | Svr] = {"reference": reference, **submodels}
    arrays = {f"{name}.{key}": array for name, part in parts.items() for key, array in vars(part).items()}
    arrays["modes"] = np.array([mode in modes for mode in MODES], float)
    return safetensors.numpy.save({key: np.ascontiguousarray(array) for key, array in arrays.items()})


def unpacked(data: bytes) -> tuple[Reference, dict[str, Svr], frozenset[Mode]]:
    if len(data) > LIMIT_BYTES:
        raise _refused(f"it is larger than {LIMIT_BYTES // 10**6} MB")
    try:
        arrays: dict[str, Any] = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError) as error:  # the latter for a type that NumPy lacks
        raise _refused("it is not a whole safetensors file") from error
    if "reference.centre" not in arrays:
        raise _refused("it holds other arrays")

    def take(name: str, *shapes: tuple[int, ...], least: float = -_LARGEST) -> Floats:
        if (array := arrays.pop(name, None)) is None or array.shape not in shapes:
            raise _refused(f"{name} is missing or has the wrong shape")
        if array.dtype != float or not ((least <= array) & (array <= _LARGEST)).all():
            raise _refused(f"{name} holds a number that no training gives")
        return array

    # Release 0.1.0 stored neither the extras' statistics nor the modes.
    centre = take("reference.centre", (len(FEATURES + EXTRAS),), (len(FEATURES),))
    reference = Reference(centre, take("reference.spread", centre.shape, least=0)).completed()
    tested = take("modes", (len(MODES),)) if "modes" in arrays else np.ones(len(MODES))
    submodels = {}
    for name, columns in COLUMNS.items():
        if f"{name}.support" in arrays:
            count = arrays[f"{name}.support"].size // len(columns)
            submodels[name] = Svr(
                support=take(f"{name}.support", (count, len(columns))),
                coefficients=take(f"{name}.coefficients", (count,)),
                gamma=take(f"{name}.gamma", (len(columns),), least=0),
                intercept=take(f"{name}.intercept", (1,)),
                calibration=take(f"{name}.calibration", (2,)),
            )
    if arrays:
        raise _refused("it has parts that this version does not know, and may be from a newer one")
    return reference, submodels, frozenset(mode for mode, own in zip(MODES, tested, strict=True) if own)


def _refused(cause: str) -> BadInput:
    return BadInput(f"This is not a stored model: {cause}.")
