#!/usr/bin/env python3
"""Times `anyply solve` beside other solvers on the same positions.

A peer is a command that reads one position a line, solves each from an empty table, and prints a
JSON object a line with its "score", "nodes" and "seconds" (without the time to clear the table).
The solvers take turns in batches, so that a drifting machine slows all alike.
"""

import argparse
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Tally:
    seconds: float = 0.0
    nodes: int = 0


def solve(command: str, problems: list[list[str]], warm_up: str, tally: Tally) -> None:
    """Adds a batch to the tally. The first position is not counted: it pages the table in."""
    positions = "\n".join([warm_up, *(position for position, _ in problems)]) + "\n"
    output = subprocess.run(
        shlex.split(command), input=positions, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    for (position, score), line in zip(problems, output.splitlines()[1:], strict=True):
        answer = json.loads(line)
        if answer["score"] != int(score):
            sys.exit(f"{command} scores {position} as {answer['score']}, not {score}")
        tally.seconds += answer["seconds"]
        tally.nodes += answer["nodes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", metavar="FILE[:COUNT]", help="lines of POSITION SCORE")
    parser.add_argument("--peer", action="append", required=True, metavar="NAME=COMMAND")
    parser.add_argument("--anyply", default="target/release/anyply", metavar="PATH")
    parser.add_argument("--batches", type=int, default=4)
    parser.add_argument("--warm-up", default="444443335552", metavar="POSITION")
    arguments = parser.parse_args()

    ours = f"{shlex.quote(arguments.anyply)} solve --no-book --cold --json --hash 64"
    solvers = {"anyply": ours} | dict(peer.split("=", 1) for peer in arguments.peer)
    totals = dict.fromkeys(solvers, 0.0)
    for name in arguments.sets:
        path, _, count = name.partition(":")
        problems = [line.split() for line in Path(path).read_text().splitlines() if line.strip()]
        problems = problems[: int(count)] if count else problems
        tallies = {solver: Tally() for solver in solvers}
        for batch in range(arguments.batches):
            for solver, command in solvers.items():
                share = problems[batch :: arguments.batches]
                solve(command, share, arguments.warm_up, tallies[solver])
        for solver, tally in tallies.items():
            totals[solver] += tally.seconds
            print(
                f"{Path(path).name:12} {solver:12} {tally.seconds / len(problems) * 1e3:10.2f} ms"
                f" {tally.nodes // len(problems):10} nodes"
                f" {tally.seconds / tallies['anyply'].seconds:6.2f} x anyply's time",
                flush=True,
            )
    for solver, seconds in totals.items():
        ratio = seconds / totals["anyply"]
        print(f"{'all':12} {solver:12} {seconds:10.2f} s {ratio:24.2f} x anyply's time")


if __name__ == "__main__":
    main()
