#!/usr/bin/env python3
"""Plays each skill level against the one five below.

Prints the rows of docs/benchmarks/skill.md and docs/playing.md, and the lines of
src/games/ratings.rs. The games are limited by nodes, so the figures repeat on any machine.
"""

import argparse
import json
import math
import subprocess
import sys
import time
from typing import Any

LEVELS = (5, 10, 15, 20)
ELO_OF_LEVEL_0 = 800
# The nodes of level 20, which has no limit of its own, and the pairs of games at each level.
EFFORTS = {
    "go": (1200, (40, 40, 10, 6)),
    "mazerace": (30_000, (200, 100, 40, 80)),
    "quoridor": (30_000, (100, 100, 40, 20)),
    "quoridor8": (30_000, (100, 100, 40, 20)),
}
USUAL_EFFORT = (30_000, (100, 100, 50, 30))


def play(program: str, game: str, level: int, nodes: int, rounds: int) -> dict[str, Any]:
    """The match runner's figures for `level` against the one five below."""
    command = [program, "match", "--game", game, "--rounds", str(rounds), "--seed", "1", "--json"]
    for each in (level, level - 5):
        command += ["--engine", f"name={each}", f"option.Skill Level={each}"]
    command += ["--each", f"nodes={nodes}", "option.Hash=4", "option.OwnBook=false"]
    if game.startswith("mazerace"):
        # A generated opening decides most races by itself.
        command += ["--openings", "plies=0"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(run.stderr)
    pairing: dict[str, Any] = json.loads(run.stdout)["pairings"][0]
    return pairing


def cell(pairing: dict[str, Any]) -> str:
    text = "{score:.0%} ({wins}-{draws}-{losses}), ".format(**pairing)
    if pairing["elo"] is None:
        return text + "{} {:+.0f}".format(
            "above" if pairing["wins"] else "below", pairing["elo_bound"]
        )
    error = pairing["elo_error"]
    return text + f"{pairing['elo']:+.0f}" + ("" if error is None else f" ± {error:.0f}")


def lead(pairing: dict[str, Any]) -> float:
    """In Elo. One draw is added, so that a clean sweep has a finite lead."""
    score = (pairing["wins"] + pairing["draws"] / 2 + 0.5) / (pairing["games"] + 1)
    return 400 * math.log10(score / (1 - score))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the anyply binary")
    parser.add_argument("games", nargs="+", metavar="game", help="a game spec")
    arguments = parser.parse_args()
    results, table, code = [], [], []
    for game in arguments.games:
        name, started = game.split(":")[0], time.monotonic()
        nodes, rounds = EFFORTS.get(name, USUAL_EFFORT)
        pairings = [
            play(arguments.program, game, level, nodes, pairs)
            for level, pairs in zip(LEVELS, rounds, strict=True)
        ]
        ratings = [ELO_OF_LEVEL_0]
        for level, pairing in zip(LEVELS, pairings, strict=True):
            if lead(pairing) < 5:
                print(f"warning: {game}: {level} is no better than {level - 5}", file=sys.stderr)
            # Each level needs an Elo of its own, or UCI_Elo could not choose it.
            ratings.append(ratings[-1] + max(5, 10 * round(lead(pairing) / 10)))
        results.append(f"| `{game}` | {' | '.join(map(cell, pairings))} |")
        table.append(f"| `{game}` | {' | '.join(map(str, ratings))} |")
        code.append(f'    ("{name}", {ratings}),')
        print(f"{game}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    for title, lines in (
        ("docs/benchmarks/skill.md", results),
        ("docs/playing.md", table),
        ("src/games/ratings.rs", code),
    ):
        print(title, *lines, "", sep="\n")


if __name__ == "__main__":
    main()
