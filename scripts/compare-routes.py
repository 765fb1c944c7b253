#!/usr/bin/env python3
"""Times anyply's maze routing beside another router, and on ever larger mazes.

The peer is run as `COMMAND bfs|astar|octile MAZE SCENARIO`. It searches breadth first or by A* in
four directions, or by A* in eight, and prints `LENGTH SECONDS` for each problem of the scenario.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

KINDS = {"perfect": 0, "loops": 15, "empty": 100}
REPEATS = 5


def run(command: list[str], output: Path) -> tuple[float, int]:
    """The user seconds and the peak bytes of a command that must succeed."""
    with output.open("wb") as sink:
        child = subprocess.Popen(command, stdout=sink)
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{shlex.join(command)} failed")
    return usage.ru_utime, usage.ru_maxrss * 1024


class Bench:
    def __init__(self, anyply: str, peer: str, folder: Path) -> None:
        self.tools = [anyply, "maze"]
        self.peer = shlex.split(peer)
        self.maze, self.scenario, self.output = (folder / name for name in ("maze", "scen", "out"))

    def generate(self, size: int, kind: str, seed: int = 0) -> None:
        flags = [f"--size={size}", f"--loops={KINDS[kind]}", f"--seed={seed}"]
        run([*self.tools, "generate", *flags], self.maze)

    def peer_answers(self) -> list[list[float]]:
        lines = self.output.read_text().splitlines()
        return [[float(word) for word in line.split()] for line in lines]

    def median_seconds(self, size: int) -> list[float]:
        """Of anyply, the peer's breadth-first search and its A*, from corner to corner."""
        run([*self.tools, "route", "--json", str(self.maze)], self.output)
        length = json.loads(self.output.read_text())["length"]
        problem = "\t".join(map(str, [0, "maze", size, size, 1, 1, size - 2, size - 2, length]))
        self.scenario.write_text("version 1\n" + f"{problem}\n" * REPEATS)
        run([*self.tools, "scen", "--no-diagonals", "--json", str(self.scenario)], self.output)
        results = json.loads(self.output.read_text())["results"]
        medians: list[float] = [statistics.median(result["seconds"] for result in results)]
        for search in ("bfs", "astar"):
            run([*self.peer, search, str(self.maze), str(self.scenario)], self.output)
            answers = self.peer_answers()
            if any(found != length for found, _ in answers):
                sys.exit(f"the peer's {search} does not find length {length}")
            medians.append(statistics.median(seconds for _, seconds in answers))
        return medians

    def generated(self, seeds: int) -> None:
        for kind in KINDS:
            for seed in range(1 if kind == "empty" else seeds):
                self.generate(1001, kind, seed)
                ours, bfs, astar = self.median_seconds(1001)
                print(
                    f"{kind:8} seed {seed}: anyply {ours * 1e3:6.3f} ms,"
                    f" bfs {bfs * 1e3:7.2f} ms ({bfs / ours:6.1f} x),"
                    f" astar {astar * 1e3:7.2f} ms ({astar / ours:5.1f} x)",
                    flush=True,
                )

    def published(self, scenario: Path, batches: int = 10) -> None:
        """Whole processes, by CPU time, taking turns so that a drifting machine slows both."""
        maze = str(scenario.with_suffix(""))
        version, *problems = scenario.read_text().splitlines()
        ours = theirs = 0.0
        for batch in range(batches):
            share = problems[batch::batches]
            self.scenario.write_text("\n".join([version, *share]))
            ours += run([*self.tools, "scen", "--map", maze, str(self.scenario)], self.output)[0]
            theirs += run([*self.peer, "octile", maze, str(self.scenario)], self.output)[0]
            for problem, (length, _) in zip(share, self.peer_answers(), strict=True):
                if abs(length - float(problem.split()[-1])) > 0.01:
                    sys.exit(f"the peer finds {length} for {problem}")
        print(f"anyply {ours:.2f} s, A* {theirs:.1f} s ({theirs / ours:.0f} x)")

    def scale(self) -> None:
        for size in (3163, 10001):
            for kind in KINDS:
                self.generate(size, kind)
                for flags in ([], ["--diagonals"]):
                    command = [*self.tools, "route", str(self.maze), *flags]
                    user, peak = run(command, Path(os.devnull))
                    print(
                        f"{size:6} {kind:8} {' '.join(flags):12} {user:6.2f} s,"
                        f" a cell {user * 1e9 / size**2:5.1f} ns and {peak / size**2:5.2f} bytes",
                        flush=True,
                    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", metavar="generated|scale|FILE.map.scen")
    parser.add_argument("--peer", default="", metavar="COMMAND")
    parser.add_argument("--anyply", default="target/release/anyply", metavar="PATH")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.what != "scale" and not arguments.peer:
        parser.error("a comparison needs --peer")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.anyply, arguments.peer, Path(folder))
        if arguments.what == "generated":
            bench.generated(arguments.seeds)
        elif arguments.what == "scale":
            bench.scale()
        else:
            bench.published(Path(arguments.what))


if __name__ == "__main__":
    main()
