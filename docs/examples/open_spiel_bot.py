#!/usr/bin/env python3
"""anyply as a bot of OpenSpiel. Run as a script, it plays OpenSpiel's own tree search."""

import random
from collections.abc import Callable

import anyply
import pyspiel


def quoridor_name(name: str) -> str:
    """OpenSpiel counts ranks from the other side."""
    if name[-1] in "hv":
        return f"{name[0]}{9 - int(name[1:-1])}{name[-1]}"
    return f"{name[0]}{10 - int(name[1:])}"


# For each of OpenSpiel's games: anyply's spec, and its name for one of OpenSpiel's moves.
GAMES: dict[str, tuple[str, Callable[[str], str]]] = {
    "connect_four": ("connect4", lambda name: "abcdefg"[int(name[1:])]),
    "othello": ("othello", str),
    "quoridor": ("quoridor", quoridor_name),
}


class AnyplyBot(pyspiel.Bot):  # type: ignore[misc]
    """It plays the usual board of each of `GAMES`."""

    def __init__(self, game: pyspiel.Game, nodes: int = 20_000) -> None:
        super().__init__()
        spec, self.translate = GAMES[game.get_type().short_name]
        self.engine = anyply.Engine(spec)
        self.nodes = nodes

    def name(self, state: pyspiel.State, action: int) -> str:
        return self.translate(state.action_to_string(action))

    def restart_at(self, state: pyspiel.State) -> None:
        """Each step sets up its own position."""

    def step(self, state: pyspiel.State) -> int:
        self.engine.set_position("startpos")
        replay = state.get_game().new_initial_state()
        for action in state.history():
            self.engine.play(self.name(replay, action))
            replay.apply_action(action)
            # OpenSpiel has no draw by repetition, and a fen forgets the past.
            if self.engine.outcome == "draw":
                self.engine.set_position(self.engine.fen)
        best = self.engine.search(nodes=self.nodes).best
        actions: list[int] = state.legal_actions()
        return next(action for action in actions if self.name(state, action) == best)


def main() -> None:
    for name in GAMES:
        game = pyspiel.load_game(name)
        rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=1)
        rival = pyspiel.MCTSBot(game, rollouts, 2.0, 20, 100, True, 1, False)
        bots = [AnyplyBot(game), rival]
        returns = pyspiel.evaluate_bots(game.new_initial_state(), bots, random.getrandbits(30))
        print(f"{name}: anyply scores {returns[0]:+.0f}")


if __name__ == "__main__":
    main()
