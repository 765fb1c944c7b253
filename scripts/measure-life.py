#!/usr/bin/env python3
"""How often `anyply solve` finds the first move of a problem of life and death.

The folder is searched for SGF files whose names end in a number, as in gogameguru/go-problems.
A first move is right if a line below it has a comment that begins with "Correct" or "Also correct".
anyply gets only the stones and the side to move. Flags after `--` go to `anyply solve`.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sgfmill import common, sgf

CORRECT = re.compile(r"\s*(also )?correct", re.IGNORECASE)
KO = re.compile(r"\bko\b", re.IGNORECASE)


@dataclass
class Trial:
    path: Path
    is_right: bool
    is_proven: bool
    nodes: int
    seconds: float
    remark: str


def correct_comments(node: sgf.Tree_node) -> list[str]:
    """The comments that mark a correct line, at or below this node."""
    comment = node.get("C") if node.has_property("C") else ""
    own = [comment] if CORRECT.match(comment) else []
    return own + [comment for child in node for comment in correct_comments(child)]


def bare_position(game: sgf.Sgf_game) -> bytes:
    root = game.get_root()
    bare = sgf.Sgf_game(game.get_size())
    bare.get_root().set_setup_stones(*root.get_setup_stones())
    bare.get_root().set("PL", root[0].get_move()[0])
    return bytes(bare.serialise())


def attempt(anyply: str, path: Path, flags: list[str]) -> Trial:
    game = sgf.Sgf_game.from_bytes(path.read_bytes())
    solutions: dict[str, list[str]] = defaultdict(list)
    for child in game.get_root():
        for comment in correct_comments(child):
            solutions[common.format_vertex(child.get_move()[1]).lower()].append(comment)
    with tempfile.NamedTemporaryFile(suffix=".sgf") as file:
        file.write(bare_position(game))
        file.flush()
        command = [anyply, "solve", file.name, "--json", *flags]
        answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    best, result = answer["best"], answer["result"]
    is_right = best in solutions
    mentions_ko = any(KO.search(comment) for comment in solutions.get(best, []))
    is_failure = (result, answer["owner"][0] == game.get_root()[0].get_move()[0]) in {
        ("kill", True),
        ("live", False),
    }
    doubt = ""
    if not is_right:
        doubt = f"the solution has {' or '.join(solutions) or 'no correct move'}"
    elif answer["proven"] and is_failure:
        doubt = "the solution succeeds"
    elif answer["proven"] and (result == "ko") != mentions_ko:
        doubt = "the solution's comments differ about a ko"
    status = "PROVEN" if answer["proven"] else "unproven"
    about = f"{answer['owner']} {answer['group'][0]}"
    remark = doubt and f"{best}, {result} for {about}, {status}; {doubt}"
    return Trial(path, is_right, answer["proven"], answer["nodes"], answer["seconds"], remark)


def summary(trials: list[Trial]) -> str:
    count = len(trials)
    right = sum(trial.is_right for trial in trials)
    proven = [trial for trial in trials if trial.is_proven]
    return (
        f"{right} of {count} right ({right / count:.0%}), {len(proven)} proven, "
        f"{sum(bool(trial.remark) for trial in proven)} of those at odds with the solution; "
        f"a mean of {sum(trial.nodes for trial in trials) / count:.0f} nodes "
        f"and {sum(trial.seconds for trial in trials) / count:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("anyply")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--levels", nargs="+", default=["easy", "intermediate"], help="subfolders")
    parser.add_argument("--remainders", nargs="+", type=int, default=[1, 3], help="modulo 4")
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:split])
    for level in arguments.levels:
        groups: dict[int, list[Trial]] = defaultdict(list)
        for path in sorted(arguments.folder.glob(f"**/{level}/*.sgf")):
            number = re.search(r"\d+$", path.stem)
            if number and (remainder := int(number[0]) % 4) in arguments.remainders:
                trial = attempt(arguments.anyply, path, words[split + 1 :])
                groups[remainder].append(trial)
                if trial.remark:
                    print(f"  {path.stem}: {trial.remark}", flush=True)
        if not groups:
            sys.exit(f"{arguments.folder} has no such problems in a folder called {level}")
        for remainder, trials in sorted(groups.items()):
            print(f"{level}, {remainder} mod 4: {summary(trials)}")
        if len(groups) > 1:
            print(f"{level}: {summary([trial for group in groups.values() for trial in group])}")


if __name__ == "__main__":
    main()
