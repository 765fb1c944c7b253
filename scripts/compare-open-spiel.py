#!/usr/bin/env python3
"""Times random games from Python, in anyply's module and in OpenSpiel's, by turns.

A step asks whether the game is over, lists the legal moves, and plays one at random.

Only anyply ends Quoridor at a threefold repetition. OpenSpiel's games are therefore longer, and
most of their steps are cheap ones, after the last wall. So they are timed both whole, and cut to
the lengths of anyply's.
"""

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import anyply
import pyspiel

GAMES = {"connect4": "connect_four", "quoridor": "quoridor", "othello": "othello"}
ROUNDS = 9
GAMES_EACH = 1000


def our_game(start: anyply.Engine, longest: int) -> int:
    engine, steps = start.copy(), 0
    while engine.outcome is None and steps < longest:
        engine.play(random.choice(engine.legal_moves()))
        steps += 1
    return steps


def their_game(game: Any, longest: int) -> int:
    state, steps = game.new_initial_state(), 0
    while not state.is_terminal() and steps < longest:
        state.apply_action(random.choice(state.legal_actions()))
        steps += 1
    return steps


def steps_per_second(play: Callable[[Any, int], int], start: Any, lengths: list[int]) -> float:
    started = time.process_time()
    steps = sum(play(start, longest) for longest in lengths)
    return steps / (time.process_time() - started)


def main() -> None:
    print(f"{'':10}{'anyply':>12}{'OpenSpiel':>12}{'ratio':>7}{'cut short':>12}{'ratio':>7}")
    for spec, name in GAMES.items():
        engine, game = anyply.Engine(spec), pyspiel.load_game(name)
        whole = [game.max_game_length()] * GAMES_EACH
        cut = [our_game(engine, longest) for longest in whole]
        runs = [(our_game, engine, whole), (their_game, game, whole), (their_game, game, cut)]
        rounds = [[steps_per_second(*run) for run in runs] for _ in range(ROUNDS)]
        ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{spec:10}{ours:12,.0f}" + "".join(f"{t:12,.0f}{ours / t:7.2f}" for t in theirs))


if __name__ == "__main__":
    main()
