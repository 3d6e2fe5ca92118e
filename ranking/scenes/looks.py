"""The 16 components that a `bayes` taste sees of each segment.

Videos that all may learn from share one basis. The others have one for each owner or collection, so that
they shape nobody else's, and it is turned to agree with the shared one as far as it can.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ranking.models import Basis, Scene
from ranking.scenes import arrays
from ranking.scenes.backlog import Backlog, Standing
from reelrank.records import Progress
from reelrank.scene.components import Components
from reelrank.scene.grids import Singles

_MOST_FITTED = 200


def renew(progress: Progress) -> None:
    backlog = Backlog()
    if empty := backlog.bases.keys() - backlog.circles.keys():
        Basis.objects.filter(circle__in=empty).delete()
    # Afresh each time, since a new shared basis takes the others with it.
    while behind := (backlog := Backlog()).circles_behind:
        _renew(backlog, behind[0], progress)


def _renew(backlog: Backlog, circle: str, progress: Progress) -> None:
    members = backlog.circles[circle]
    if lost := [each.analysis.id for each in members if _pooled(each) is None]:
        Scene.objects.filter(pk__in=lost).update(backbone="")  # so that they are seen again
        return
    basis = _fitted(backlog, circle) if backlog.needs_fit(circle) else backlog.bases[circle]
    components = Components.from_bytes(bytes(basis.data))
    behind = [each for each in members if each.scene.looks != basis.id]
    stale = [arrays.path_of(each.analysis, "looks", each.scene.looks) for each in behind]
    for done, each in enumerate(behind):
        progress("Comparing the scenes", done / len(behind))
        if (pooled := _pooled(each)) is not None:
            arrays.write(each.analysis, "looks", basis.id, components.of(pooled).astype(np.float32))
            each.scene.looks = basis.id
    # Together, or a taste would meet two meanings of one component.
    arrays.publish([each.scene for each in behind], "looks")
    for path in stale:
        path.unlink(missing_ok=True)


def _fitted(backlog: Backlog, circle: str) -> Basis:
    members = backlog.circles[circle]
    own = members[:_MOST_FITTED]
    shared = backlog.bases.get(members[0].shared_circle) if members[0].viewers != "all" else None
    # As many shared videos as its own, so that it spans both.
    others = backlog.circles.get(shared.circle, [])[: len(own)] if shared else []
    components = Components.fit(_all_pooled(own + others))
    if shared:
        components = _turned(components, Components.from_bytes(bytes(shared.data)))
    Basis.objects.filter(circle=circle).delete()
    videos = [str(each.analysis.video_id) for each in members + others]
    return Basis.objects.create(circle=circle, shared=shared, videos=videos, data=components.to_bytes())


def _turned(components: Components, towards: Components) -> Components:
    """Orthogonal Procrustes: the same span, with each axis as near as can be to its namesake."""
    left, _, right = np.linalg.svd(components.axes.T @ towards.axes)
    return Components(components.axes @ left @ right)


def _pooled(video: Standing) -> Singles | None:
    return arrays.read(video.analysis, "pooled", video.scene.backbone)


def _all_pooled(videos: Sequence[Standing]) -> Iterator[Singles]:
    return (pooled for each in videos if (pooled := _pooled(each)) is not None)
