#!/usr/bin/env python3
"""Plays mazerace against `classic` on generated 21x21 mazes, once with each colour."""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def play_pair(anyply: str, seed: int, strategy: str, limit: str, maze: Path) -> list[int]:
    """The wins, draws and losses of the strategy on one maze."""
    design = ["--size=21", "--loops=15", "--goal=middle", f"--seed={seed}"]
    maze.write_bytes(subprocess.check_output([anyply, "maze", "generate", *design]))
    command = [anyply, "match", f"--game=mazerace:file={maze}", "--json", "--rounds=1"]
    command += ["--engine", "name=ours", f"option.Strategy={strategy}"]
    command += ["--engine", "name=classic", "option.Strategy=classic"]
    command += ["--each", limit, "option.Hash=4", "timemargin=1000", "--openings", "plies=0"]
    engines = json.loads(subprocess.check_output(command))["engines"]
    if any(engine["faults"] for engine in engines):
        sys.exit(f"a game on maze {seed} was forfeited: {engines}")
    ours = next(engine for engine in engines if engine["name"] == "ours")
    return [ours["wins"], ours["draws"], ours["losses"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--anyply", default="target/release/anyply", metavar="PATH")
    parser.add_argument("--mazes", type=int, default=50)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--strategy", default="auto")
    parser.add_argument("--limit", default="st=0.05", help="as for an engine of anyply match")
    parser.add_argument("--at-least", type=float, default=0, metavar="PERCENT", help="or fail")
    arguments = parser.parse_args()

    seeds = range(arguments.first_seed, arguments.first_seed + max(arguments.mazes, 2))
    with tempfile.TemporaryDirectory() as folder:
        maze = Path(folder) / "maze"
        pairs = [
            play_pair(arguments.anyply, seed, arguments.strategy, arguments.limit, maze)
            for seed in seeds
        ]
    wins, draws, losses = map(sum, zip(*pairs, strict=True))
    percents = [50.0 * won + 25.0 * drawn for won, drawn, _ in pairs]
    score = statistics.mean(percents)
    error = 1.96 * statistics.stdev(percents) / math.sqrt(len(pairs))
    print(f"{wins} wins, {draws} draws, {losses} losses: {score:.1f}% +/- {error:.1f}")
    sys.exit(score < arguments.at_least)


if __name__ == "__main__":
    main()
