"""Taking a correction from a user."""

from uuid import UUID

from accounts.models import User
from library import edits
from library.models import Analysis, Edit
from library.own_spans import check_spans
from reelrank.errors import BadInput
from reelrank.given_spans import GivenSpans

LONGEST_S = 30 * 60
"""Of one span. Other short jobs wait while it is measured."""

SPANS: dict[str, tuple[int, ...]] = {
    Edit.Kind.TRIM: (1, 2),  # an edge may push its neighbour's
    Edit.Kind.SPLIT: (2,),
    Edit.Kind.MERGE: (1,),
    Edit.Kind.ADD: (1,),
}
"""How many rallies each kind of correction leaves."""


def correct(
    user: User,
    analysis: Analysis,
    client_id: UUID,
    kind: str,
    start_s: float,
    end_s: float,
    spans_s: GivenSpans,
) -> None:
    """From now on `spans_s` are the rallies between `start_s` and `end_s`. Raises `BadInput`."""
    spans = check_spans(spans_s, analysis.duration_s)
    if len(spans) not in SPANS[kind]:
        raise BadInput(f"To {kind}, give {' or '.join(map(str, SPANS[kind]))} spans, not {len(spans)}.")
    if max(last_s - first_s for first_s, last_s in spans) > LONGEST_S:
        raise BadInput(f"That is too long for one rally. The most is {LONGEST_S // 60} minutes.")
    if end_s <= spans[0][0] or spans[-1][1] <= start_s:
        raise BadInput("The spans must overlap the stretch that they correct.")
    start_s = min(round(start_s, 3), spans[0][0])
    end_s = max(round(min(end_s, analysis.duration_s), 3), spans[-1][1])
    edits.append(user, client_id, analysis.video, kind=kind, start_s=start_s, end_s=end_s, spans_s=spans)
