#!/usr/bin/env python3
"""Compares anyply's legal Quoridor moves with OpenSpiel's, in positions from random play."""

import argparse
import random
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import pyspiel

# The side of the board, and each player's walls.
BOARDS = [(9, 10), (9, 10), (8, 9), (7, 6), (5, 3), (4, 4), (3, 2), (11, 15)]


def our_name(name: str, size: int) -> str:
    """OpenSpiel counts ranks from the other side."""
    if name[-1] in "hv":
        return f"{name[0]}{size - int(name[1:-1])}{name[-1]}"
    return f"{name[0]}{size + 1 - int(name[1:])}"


def positions(game: Any, size: int, generator: random.Random) -> Iterator[tuple[str, list[str]]]:
    """The moves so far and the legal ones, along one game. The pawns tend to meet."""
    state = game.new_initial_state()
    moves: list[str] = []
    pawns = [f"{chr(ord('a') + size // 2)}{rank}" for rank in (1, size)]
    seen: Counter[tuple[str, int]] = Counter()
    wall_share = generator.uniform(0.1, 0.7)
    while not state.is_terminal() and len(moves) < 8 * size:
        mover = len(moves) % 2
        seen[str(state), mover] += 1
        # OpenSpiel has no draw by repetition.
        if seen[str(state), mover] == 3:
            return
        legal = {our_name(state.action_to_string(a), size): a for a in state.legal_actions()}
        yield " ".join(moves), sorted(legal)
        walls = [name for name in legal if name[-1] in "hv"]
        if walls and generator.random() < wall_share:
            move = generator.choice(walls)
        else:
            steps = [name for name in legal if name not in walls]
            weights = [4.0 ** -distance(step, pawns[1 - mover]) for step in steps]
            move = pawns[mover] = generator.choices(steps, weights)[0]
        state.apply_action(legal[move])
        moves.append(move)


def distance(one: str, other: str) -> int:
    return abs(ord(one[0]) - ord(other[0])) + abs(int(one[1:]) - int(other[1:]))


def compare(program: str, size: int, walls: int, wanted: int, generator: random.Random) -> None:
    game = pyspiel.load_game("quoridor", {"board_size": size, "wall_count": walls})
    cases = list(islice((p for _ in count() for p in positions(game, size, generator)), wanted))
    spec = f"quoridor:size={size},walls={walls}"
    script = "".join(f"position startpos moves {moves}\nlegal\n" for moves, _ in cases)
    run = subprocess.run([program, "--game", spec], input=script, capture_output=True, text=True)
    for (moves, expected), line in zip(cases, run.stdout.splitlines(), strict=True):
        if sorted(line.split()[1:]) != expected:
            raise SystemExit(f"{spec} after {moves}:\n{line}\nOpenSpiel has {' '.join(expected)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the anyply binary")
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    generator = random.Random(arguments.seed)
    each = -(-arguments.positions // len(BOARDS))
    for size, walls in BOARDS:
        compare(arguments.program, size, walls, each, generator)
    print(f"the legal moves agree in {each * len(BOARDS)} positions")


if __name__ == "__main__":
    main()
