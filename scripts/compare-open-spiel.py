#!/usr/bin/env python3
"""Times random games from Python, in anyply's module and in OpenSpiel's, by turns.

A step lists the legal moves, plays one at random, and asks whether the game is over.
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
SECONDS = 0.3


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


def steps_per_second(play: Callable[[Any, int], int], start: Any, longest: int) -> float:
    started, steps = time.process_time(), 0
    while (elapsed := time.process_time() - started) < SECONDS:
        steps += sum(play(start, longest) for _ in range(20))
    return steps / elapsed


def main() -> None:
    print(f"{'':10}{'anyply':>12}{'OpenSpiel':>12}  ratio")
    for spec, name in GAMES.items():
        engine, game = anyply.Engine(spec), pyspiel.load_game(name)
        longest = game.max_game_length()
        rounds = [
            (
                steps_per_second(our_game, engine, longest),
                steps_per_second(their_game, game, longest),
            )
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{spec:10}{ours:12,.0f}{theirs:12,.0f}{ours / theirs:7.2f}")


if __name__ == "__main__":
    main()
