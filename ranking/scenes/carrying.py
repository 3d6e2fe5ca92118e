"""What was seen of a video outlasts a correction, so that its ranking does not jump.

A rally that has changed borrows the values of the nearest, until the scene work has seen it.
"""

from typing import Any

import numpy as np
from django.dispatch import receiver

from library.edits import rows_carried
from library.models import Analysis
from ranking.models import Scene
from ranking.scenes import arrays, cache
from reelrank.scene.grids import FRAMES


@receiver(rows_carried)
def _carry(old: Analysis, new: Analysis, rows: list[int | None], **signal: Any) -> None:
    scene = Scene.objects.filter(analysis=old).first()
    if not (scene and scene.rows and rows):
        return
    changed = [row for row, before in enumerate(rows) if before is None]
    spans_s = np.array([segment["span"] for segment in new.segments])
    lenders = [
        int(abs(old.spans_s - span_s).sum(axis=1).argmin()) if before is None else before
        for span_s, before in zip(spans_s, rows, strict=True)
    ]
    makers: dict[arrays.Kind, object] = {
        "pooled": scene.backbone,
        "looks": scene.looks,
        "scene": scene.model_id,
    }
    for kind, maker in makers.items():
        if (array := arrays.read(old, kind, maker)) is not None:
            array = array[lenders]
            if kind == "scene":  # another rally's attention would point at nothing
                array["maps"][changed] = 0
                array["times_s"][changed] = np.linspace(spans_s[changed, 0], spans_s[changed, 1], FRAMES).T
            arrays.write(new, kind, maker, array)
    cache.hand_on(old.id, new.id)
    made = {"backbone": scene.backbone, "looks": scene.looks, "model_id": scene.model_id}
    Scene.objects.create(analysis_id=new.id, rows=len(rows), borrows=scene.borrows or bool(changed), **made)
