#!/usr/bin/env python3
"""Fits the weights of Reversi's evaluation to the engine's own games, and prints them as a table
for src/games/reversi/weights.rs. Needs NumPy."""

import argparse
import random
import re
import subprocess
import sys
from dataclasses import dataclass, field

import numpy as np

STAGES = 4
RANDOM_PLIES = 8
RANDOM_SHARE = 0.04
SOLVED_EMPTIES = 13
# How much of a position's target comes from the rest of the game, and not from its own search.
CARRY = 0.85
# A score beyond this is a certain result, not an estimate in hundredths of a disc.
LARGEST_ESTIMATE = 6400
# Penalties on the size of the weights, and on their change from stage to stage.
RIDGE, SMOOTHING = 20.0, 60.0


@dataclass
class Ply:
    move: str
    score: float | None
    # Whether the rest of the game says anything about this position.
    carries: bool


@dataclass
class Engine:
    program: str
    game: str

    def ask(self, commands: list[str], last_line: str) -> list[str]:
        """One reply for each of the commands, each ending in a line that starts `last_line`."""
        script = "\n".join(commands)
        command = [self.program, "--game", self.game]
        output = subprocess.run(command, input=script, text=True, capture_output=True, check=True)
        parts = re.split(rf"\n({last_line}.*)", "\n" + output.stdout)
        return [
            f"{head}\n{last}".strip() for head, last in zip(parts[::2], parts[1::2], strict=False)
        ]

    def cells(self) -> tuple[int, int]:
        """How many cells the board has, and how many are empty at the start."""
        picture = self.ask(["fen"], "fen")[0].split()[1]
        empty = sum(map(int, re.findall(r"\d+", picture)))
        return empty + len(re.findall("[xo]", picture)), empty


@dataclass
class Game:
    plies: list[Ply] = field(default_factory=list)

    def position(self, length: int | None = None) -> str:
        return "position startpos moves " + " ".join(ply.move for ply in self.plies[:length])

    def placed(self, length: int | None = None) -> int:
        return sum(ply.move != "pass" for ply in self.plies[:length])

    def advance(self, reply: str, lot: random.Random) -> bool:
        """Plays the move in the engine's reply, or a random one. False once the game is over."""
        move = reply.split()[-1]
        if move == "0000":
            return False
        if solved := re.findall(r"solved \S+ (\S+)", reply):
            score, carries = float(solved[-1]), False
        else:
            score, carries = int(re.findall(r"score cp (\S+)", reply)[-1]) / 100, True
        placements = [name for name in reply.split("\n")[0].split()[1:] if name != "pass"]
        if placements and (len(self.plies) < RANDOM_PLIES or lot.random() < RANDOM_SHARE):
            move, carries = lot.choice(placements), False
        self.plies.append(
            Ply(move, score if abs(score) * 100 <= LARGEST_ESTIMATE else None, carries)
        )
        return True

    def targets(self) -> list[tuple[int, float, float]]:
        """For each usable position, its ply, its search's score and the score to fit."""
        later: float | None = None
        targets = []
        for length, ply in reversed(list(enumerate(self.plies))):
            target = ply.score
            if ply.carries and later is not None:
                target = -later if target is None else CARRY * -later + (1 - CARRY) * target
            if target is not None and ply.score is not None:
                targets.append((length, ply.score, target))
            later = target
        return targets


def play(engine: Engine, count: int, depth: int, seed: int) -> list[Game]:
    """All games advance together, so that one process answers for a whole ply."""
    lot, (_, empty) = random.Random(seed), engine.cells()
    running = games = [Game() for _ in range(count)]
    while running:
        commands = ["setoption name Hash value 4", "setoption name EvalFile value none"]
        for game in running:
            limit = "solve" if empty - game.placed() <= SOLVED_EMPTIES else f"depth {depth}"
            commands += [game.position(), "legal", f"go {limit}"]
        replies = zip(running, engine.ask(commands, "bestmove"), strict=True)
        running = [game for game, reply in replies if game.advance(reply, lot)]
    return games


def fit(engine: Engine, games: list[Game]) -> dict[str, list[int]]:
    """Least squares, with lopsided positions counting less than close ones."""
    cells, empty = engine.cells()
    samples = [(game, *target) for game in games for target in game.targets()]
    commands = [f"{game.position(length)}\neval" for game, length, _, _ in samples]
    term = re.compile(r"^(\D+[a-z]) +-?\d+ +(\d+) to (\d+)$", re.M)
    terms = [term.findall(reply) for reply in engine.ask(commands, "total")]
    names = [name for name, _, _ in terms[0]]
    counts = np.array([[int(own) - int(other) for _, own, other in row] for row in terms])

    filled = np.array([cells - empty + game.placed(length) for game, length, _, _ in samples])
    shares = np.maximum(0, 1 - abs(filled[:, None] / cells * (STAGES - 1) - np.arange(STAGES)))
    inputs = (counts[:, :, None] * shares[:, None, :]).reshape(len(samples), -1)
    scores, targets = np.array([sample[2:] for sample in samples]).T
    importance = 1 / (1 + (scores / 24) ** 2)

    changes = np.kron(np.eye(len(names)), np.diff(np.eye(STAGES), axis=0))
    penalty = RIDGE * np.eye(inputs.shape[1]) + SMOOTHING * changes.T @ changes
    weights = np.linalg.solve(
        inputs.T * importance @ inputs + penalty, inputs.T * importance @ targets
    )
    error = np.sqrt(np.average((inputs @ weights - targets) ** 2, weights=importance))
    print(f"{len(samples)} positions, off by {error:.2f} discs", file=sys.stderr)
    rows = np.rint(100 * weights).astype(int).reshape(-1, STAGES).tolist()
    return dict(zip(names, rows, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="a game spec, such as hexreversi:pass=forced")
    parser.add_argument("--program", default="target/release/anyply")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    engine = Engine(arguments.program, arguments.game)
    games = play(engine, arguments.games, arguments.depth, arguments.seed)
    for name, row in fit(engine, games).items():
        print(f"    {row}, // {name}")


if __name__ == "__main__":
    main()
