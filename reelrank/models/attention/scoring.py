"""A model's scores for a video's segments, and where it looked."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor

from reelrank.errors import BadInput
from reelrank.models.attention.model import SceneModel
from reelrank.models.attention.network import Network
from reelrank.models.folds import Indices
from reelrank.networks import best_device
from reelrank.records import Floats
from reelrank.scene.backbones import Backbone
from reelrank.scene.grids import Grids, Singles

Part: TypeAlias = tuple[Grids, Indices]
"""Some rows of one video."""

_VALUES_AT_ONCE = 2**20  # more would not stay in the processor's cache


def scores(model: SceneModel, grids: Grids) -> Floats:
    """(n,), from 0.1 to 1.0."""
    return model.on_scale(outputs(model, (grids, np.arange(len(grids)))))


@torch.no_grad()
def attention(model: SceneModel, grids: Grids, rows: Sequence[int] | None = None) -> Singles:
    """(segments, frames, rows, columns), from 0 to 1, for all segments or those in `rows`.

    The frames are those of `grids.times_s`. A frame's own weight is that of its strongest region.
    """
    networks = networks_of(model, grids)
    chosen = np.arange(len(grids)) if rows is None else np.array(rows, int)
    if ((chosen < 0) | (chosen >= len(grids))).any():
        raise BadInput(f"This video has {len(grids)} segments; got rows {chosen.tolist()}.")
    maps = [np.empty((0, grids.frames, *grids.shape[:2]), np.float32)]
    for cells in cells_of([(grids, chosen)]):
        maps.append(torch.stack([network.weights(cells) for network in networks]).mean(dim=0).cpu().numpy())
    return np.concatenate(maps)


def outputs(model: SceneModel, part: Part) -> Floats:
    """Before the map onto the scale."""
    grids, rows = part
    raw = raw_outputs(networks_of(model, grids), part)
    return in_context(raw, grids.spans_s[rows], model.settings.context_s)


def networks_of(model: SceneModel, grids: Grids) -> list[Network]:
    if grids.backbone != model.backbone:
        raise BadInput(f"The model needs grids from {model.backbone}; these are from {grids.backbone}.")
    return [Network.stored(model.settings, grids.shape[-1], own) for own in model.networks.values()]


@torch.no_grad()
def raw_outputs(networks: Sequence[Network], part: Part, backbone: Backbone | None = None) -> Floats:
    if not len(part[1]):
        return np.empty(0)
    pooled = torch.cat(
        [torch.stack([n.pooled(own) for n in networks]) for own in cells_of([part], backbone)], 1
    )
    each = [
        network(own[None], own.new_tensor([len(part[0])]))
        for network, own in zip(networks, pooled, strict=True)
    ]
    return torch.cat(each).mean(dim=0).cpu().numpy().astype(float)


def in_context(raw: Floats, spans_s: Floats, context_s: float) -> Floats:
    """Neighbours count by their distance in time, so rallies that lie apart keep their own scores."""
    if not context_s:
        return raw
    middles_s = spans_s.mean(axis=1)
    near = np.arange(len(raw))[:, None] + np.arange(-8, 9)
    rows = near.clip(0, max(len(raw) - 1, 0))
    weights = np.exp(-(((middles_s[rows] - middles_s[:, None]) / context_s) ** 2) / 2) * (near == rows)
    return (weights * raw[rows]).sum(axis=1) / weights.sum(axis=1)


def cells_of(parts: Sequence[Part], backbone: Backbone | None = None) -> Iterator[Tensor]:
    """The parts' grids in order, a few segments at a time. With a backbone, the files hold pictures."""
    at_once = max(_VALUES_AT_ONCE // (parts[0][0].frames * math.prod(parts[0][0].shape)), 1)
    pieces = (
        grids.read(rows[at : at + at_once]) for grids, rows in parts for at in range(0, len(rows), at_once)
    )
    if 0 < sum(len(rows) for _, rows in parts) <= at_once:
        codes, scales = zip(*pieces, strict=True)
        pieces = (piece for piece in [(np.concatenate(codes), np.concatenate(scales))])
    device = best_device()
    for piece in pieces:
        values, scale = (torch.from_numpy(each).to(device) for each in piece)
        cells = values.float().mul_(scale[..., None, None, None])
        yield backbone(cells.flatten(0, 1)).unflatten(0, cells.shape[:2]) if backbone else cells
