#!/usr/bin/env python3
"""Writes random positions of Connect Four as CSV, each with its exact score and a best move.

Usage: label_positions.py COUNT > labels.csv
"""

import csv
import random
import sys

import anyply

PLIES = 16


def random_position(engine: anyply.Engine) -> str:
    """The fen of an unfinished game."""
    engine.set_position("startpos")
    while len(engine.history) < PLIES:
        engine.play(random.choice(engine.legal_moves()))
        if engine.outcome:
            engine.set_position("startpos")
    return engine.fen


def main() -> None:
    if len(sys.argv) != 2 or not sys.argv[1].isdecimal():
        sys.exit(__doc__)
    engine = anyply.Engine("connect4")
    fens = [random_position(engine) for _ in range(int(sys.argv[1]))]
    table = csv.writer(sys.stdout)
    table.writerow(["fen", "score", "best"])
    for fen, solved in zip(fens, engine.solve_all(fens), strict=True):
        table.writerow([fen, solved.score, solved.best])


if __name__ == "__main__":
    main()
