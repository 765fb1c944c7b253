#!/usr/bin/env python3
"""Fits the weights of Quoridor's evaluation to self-play, and prints them.

Each position is labelled with a blend of the search scores that followed it in its game. The
output has a row for each row of WEIGHTS in src/games/quoridor/eval.rs. Needs numpy.
"""

import argparse
import math
import random
import subprocess

import numpy as np

SCALE = 200  # The score at which the odds of winning are e to 1.
CARRY = 0.8  # The share of a label that comes from the next position's.
RIDGE = 2.0
OPENING_PLIES = 8
MAX_PLIES = 150

# The evaluation's inputs, and the winning chances of the side to move.
Sample = tuple[list[float], float]


class Engine:
    def __init__(self, program: str, game: str) -> None:
        self.process = subprocess.Popen(
            [program, "--game", game], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.ask("setoption name EvalFile value none\nisready", "readyok")
        self.ask("setoption name Strategy value alphabeta\nisready", "readyok")

    def ask(self, commands: str, last: str) -> list[list[str]]:
        """The words of each line of the reply, up to the one that starts with `last`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            if line.startswith("info string error"):
                raise SystemExit(line)
            lines.append(line.split())
            if line.startswith(last):
                return lines
        raise SystemExit("the engine has exited")


def chances(reply: list[list[str]]) -> float:
    info = next(words for words in reversed(reply) if "score" in words)
    kind, value = info[info.index("score") + 1 :][:2]
    return float(int(value) > 0) if kind == "mate" else 1 / (1 + math.exp(-int(value) / SCALE))


def play(engine: Engine, nodes: int, generator: random.Random) -> list[Sample]:
    """One game, to its first proven score, with some random moves for variety."""
    moves: list[str] = []
    seen: list[tuple[list[float], float, bool]] = []
    while len(moves) < MAX_PLIES:
        position = f"position startpos moves {' '.join(moves)}"
        reply = engine.ask(f"{position}\nfeatures\ngo nodes {nodes}", "bestmove")
        move = reply[-1][1]
        if move == "0000":
            break
        strays = generator.random() < (0.25 if len(moves) < OPENING_PLIES else 0.04)
        seen.append(([float(word) for word in reply[0][1:]], chances(reply), strays))
        if any("mate" in words for words in reply):
            break
        if strays:
            legal = engine.ask("legal", "legal")[0][1:]
            steps = [name for name in legal if name[-1] not in "hv"]
            move = generator.choice(steps if steps and generator.random() < 0.5 else legal)
        moves.append(move)
    samples: list[Sample] = []
    for inputs, searched, strays in reversed(seen):
        later = searched if strays or not samples else 1 - samples[-1][1]
        samples.append((inputs, CARRY * later + (1 - CARRY) * searched))
    return samples


def fit(samples: list[Sample]) -> list[int]:
    """Logistic regression by Newton's method."""
    inputs = np.array([inputs for inputs, _ in samples])
    labels = np.array([label for _, label in samples])
    weights = np.zeros(inputs.shape[1])
    for _ in range(12):
        guesses = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (labels - guesses) - RIDGE * weights
        curvature = (inputs.T * guesses * (1 - guesses)) @ inputs + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, slope)
    return [round(SCALE * weight) for weight in weights]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the anyply binary")
    parser.add_argument("--game", default="quoridor")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=2000, help="the search for each move")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    engine, generator = Engine(arguments.program, arguments.game), random.Random(arguments.seed)
    games = (play(engine, arguments.nodes, generator) for _ in range(arguments.games))
    weights = fit([sample for game in games for sample in game])
    for first in range(0, len(weights), 3):
        print(weights[first : first + 3])


if __name__ == "__main__":
    main()
