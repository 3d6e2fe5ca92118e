"""How far each sign of play can be believed, by how the video was filmed."""

from dataclasses import dataclass

AGAINST, FOR = -2.5, 0.7
"""The bounds of what a second of picture can say, in doublings of effort."""


@dataclass(frozen=True)
class Habits:
    shares: tuple[float, float]
    """Of the video's own brisk effort: this much is play, in a short shot and in a long one."""

    sure_work: float
    """And so is this much, whatever the rest of the video is like."""

    stirring: float
    """The least that a second says for play if anybody moves in it."""

    hit: float
    silence: float
    """What a second with a hit says for play, and a second without says against it."""

    price: float
    ready: float
    """Off the price of a rally that starts from rest, as every serve does."""

    edge: float
    """Off the price of one that opens or closes its shot, since people cut and record for the play."""

    serve_s: float
    last_shot_s: float
    """The server swings before anyone has to run, and a winner flies on after they give up."""


HABITS = {
    # A director has cut most of the waiting. Commentary and crowds drown hits, so silence says nothing.
    "broadcast": Habits(
        shares=(0.42, 0.42),
        sure_work=0.5,
        stirring=-0.5,
        hit=1.0,
        silence=0.0,
        price=1.3,
        ready=0.7,
        edge=0.7,
        serve_s=0.8,
        last_shot_s=0.6,
    ),
    "fixed": Habits(
        shares=(0.3, 0.6),
        sure_work=1.0,
        stirring=AGAINST,
        hit=2.6,
        silence=1.9,
        price=1.9,
        ready=1.0,
        edge=2.7,
        serve_s=0.3,
        last_shot_s=0.0,
    ),
}
