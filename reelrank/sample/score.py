"""The score of a set of tennis."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    games: tuple[int, int] = (0, 0)
    points: tuple[int, int] = (0, 0)

    @property
    def server(self) -> int:
        return sum(self.games) % 2

    @property
    def near_player(self) -> int:
        """Players change ends after every odd game."""
        return (sum(self.games) + 1) // 2 % 2

    @property
    def from_right(self) -> bool:
        return sum(self.points) % 2 == 0

    def after_point_for(self, winner: int) -> "Score":
        points = _plus_one(self.points, winner)
        if points[winner] >= 4 and points[winner] - points[1 - winner] >= 2:
            return Score(_plus_one(self.games, winner))
        return Score(self.games, points)

    def call(self, player: int) -> str:
        own, other = self.points[player], self.points[1 - player]
        return "AD" if own > max(other, 3) else ("0", "15", "30", "40")[min(own, 3)]


def _plus_one(counts: tuple[int, int], player: int) -> tuple[int, int]:
    return counts[0] + (player == 0), counts[1] + (player == 1)
