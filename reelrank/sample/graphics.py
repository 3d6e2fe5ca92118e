"""The broadcaster's captions. Each is drawn once as a plate, and pasted on every frame that shows it."""

from dataclasses import dataclass

from reelrank.sample.canvas import HEIGHT, WIDTH, Canvas, Image, mixed
from reelrank.sample.palette import BALL, INK, MAIN_MATCH, WALL, WHITE, Kit
from reelrank.sample.score import Score

_MARGIN = 22


@dataclass(frozen=True)
class Plate:
    left: int
    top: int
    pixels: Image

    def paste(self, image: Image) -> None:
        height, width = self.pixels.shape[:2]
        image[self.top : self.top + height, self.left : self.left + width] = self.pixels


def synthetic_label() -> Plate:
    canvas = Canvas.fine(184, 26, INK)
    canvas.disc((14, 13), 3.5, BALL)
    canvas.text("SYNTHETIC SAMPLE", (100, 13), 10, WHITE)
    return Plate(WIDTH - 184 - _MARGIN, _MARGIN, canvas.finished())


def replay_label() -> Plate:
    canvas = Canvas.fine(84, 26, BALL)
    canvas.text("REPLAY", (42, 13), 11, INK)
    return Plate(_MARGIN, _MARGIN, canvas.finished())


def score_bug(score: Score, kits: tuple[Kit, Kit]) -> Plate:
    canvas = Canvas.fine(176, 48, INK)
    canvas.box(116, 0, 142, 48, WALL)
    canvas.box(142, 0, 176, 48, WHITE)
    for player, kit in enumerate(kits):
        y = 12.5 + 23 * player
        canvas.box(0, 24 * player, 3, 24 * player + 24, kit.shirt)
        canvas.text(kit.name, (13, y), 10.5, WHITE, "left")
        canvas.text(str(score.games[player]), (129, y), 11, WHITE)
        canvas.text(score.call(player), (159, y), 11, INK)
        if player == score.server:
            canvas.disc((104, y), 3, BALL)
    return Plate(_MARGIN, _MARGIN, canvas.finished())


def title_card() -> Plate:
    canvas = Canvas.fine(520, 170, INK)
    canvas.box(0, 166, 520, 170, BALL)
    canvas.text("THE SAMPLE OPEN", (260, 36), 12, BALL)
    canvas.text(" v ".join(kit.name for kit in MAIN_MATCH.kits), (260, 82), 29, WHITE)
    canvas.text("Drawn and voiced by Reelrank. No one here is real.", (260, 130), 11, mixed(WHITE, INK, 0.3))
    return Plate((WIDTH - 520) // 2, (HEIGHT - 170) // 2, canvas.finished())
