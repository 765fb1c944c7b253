"""What a search found.

A score is for the side to move. If `proven` is true, it is the game's solved score, as
`anyply solve` prints it. Otherwise it is an estimate, in the units of the protocol's `score cp`.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Variation:
    """A move, the expected replies and their score."""

    line: list[str]
    score: float
    proven: bool

    @property
    def move(self) -> str:
        """The first move of the line."""
        return self.line[0]


@dataclass(frozen=True, slots=True)
class Analysis:
    """The result of `search` or `solve`."""

    line: list[str]
    """The move to play and the expected replies; empty if there is no move to make."""
    score: float | None
    """None if the search was too short, or if `search` met a finished game."""
    proven: bool
    nodes: int
    variations: list[Variation]
    """Up to `multipv` of the best moves, best first."""

    @property
    def best(self) -> str | None:
        """The move to play, if there is one."""
        return self.line[0] if self.line else None
