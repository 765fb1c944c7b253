#!/usr/bin/env python3
"""Times each reader on a large job and on one ten times its size. Needs GNU time."""

import json
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

PROGRAM = sys.argv[1]
RUNS = 3


def output(*arguments: str) -> str:
    return subprocess.check_output([PROGRAM, *arguments], text=True)


def long_go_game(plies: int) -> str:
    """Random legal moves. They fill eyes too, so the game never runs out of them."""
    chance, moves = random.Random(0), list[str]()
    pipe = subprocess.PIPE
    with subprocess.Popen([PROGRAM, "gtp"], stdin=pipe, stdout=pipe, text=True) as engine:

        def ask(command: str) -> list[str]:
            assert engine.stdin and engine.stdout
            print(command, file=engine.stdin, flush=True)
            return (engine.stdout.readline() + engine.stdout.readline()).split()[1:]

        for ply in range(plies):
            moves.append(chance.choice(ask("gogui-rules_legal_moves")[:-1] or ["pass"]))
            ask(f"play {'bw'[ply % 2]} {moves[-1]}")
    return " ".join(moves)


def match_file(flag: str, games: int) -> str:
    """Copies of one pair of games, renumbered."""
    with tempfile.TemporaryDirectory() as folder:
        players = "--engine name=a --engine name=b --each option.Strategy=random --rounds 1"
        command = [PROGRAM, "match", "--game", "othello", *players.split(), flag, f"{folder}/file"]
        subprocess.run(command, capture_output=True, check=True)
        text = Path(folder, "file").read_text()
    if flag == "--pgnout":
        record = text[: text.index("[Event", 1)]
        return "".join(record.replace('Number "1"', f'Number "{n + 1}"') for n in range(games))
    header, game, _ = map(json.loads, text.splitlines())
    header["settings"]["rounds"] = games
    entries = [header, *({**game, "number": number + 1} for number in range(games))]
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def edge_list(links: int) -> str:
    chance, points = random.Random(0), links // 50
    return "".join(f"{link % points} {chance.randrange(points)}\n" for link in range(links))


# What is counted, how many, the arguments with FILE for the file (else stdin), and its text.
JOBS: list[tuple[str, int, str, Callable[[int], str]]] = [
    (
        "Protocol commands",
        30_000,
        "",
        lambda n: "position startpos moves d\nfen\ngo nodes 1\n" * (n // 3),
    ),
    (
        "Moves on one line",
        100_000,
        "--game maze",
        lambda n: f"position startpos moves{' e w' * (n // 2)}",
    ),
    (
        "Plies of a game of Go",
        10_000,
        "--game go",
        lambda n: f"position startpos moves {long_go_game(n)}",
    ),
    ("Positions to solve", 100_000, "solve FILE", lambda n: "4453\n" * n),
    ("Games in a results file", 2000, "results FILE", lambda n: match_file("--out", n)),
    ("Games in a PGN file", 2000, "results FILE", lambda n: match_file("--pgnout", n)),
    ("Nested SGF variations", 100_000, "render --record FILE", lambda n: "(;C[x]" * n + ")" * n),
    ("Links in an edge list", 10_000, "--game go:file=FILE", edge_list),
    (
        "Squares of a maze",
        4_000_000,
        "maze route FILE",
        lambda n: output("maze", "generate", "--size", str(int(n**0.5) | 1)),
    ),
]


def measure(arguments: str, text: str) -> tuple[float, float]:
    """The least processor milliseconds of a few runs, and the peak MiB."""
    with tempfile.TemporaryDirectory() as folder:
        file, peak = Path(folder, "input"), Path(folder, "peak")
        file.write_text(text)
        words = [word.replace("FILE", str(file)) for word in arguments.split()]
        times = []
        for _ in range(RUNS):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run(
                ["time", "-f", "%M", "-o", str(peak), PROGRAM, *words],
                input=b"" if "FILE" in arguments else text.encode(),
                stdout=subprocess.DEVNULL,
                check=True,
            )
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        return 1000 * min(times), int(peak.read_text()) / 1024


print("| Job | Size | ms | At ten times | MiB | At ten times |\n|---|---|---|---|---|---|")
for name, size, arguments, make in JOBS:
    small, large = (measure(arguments, make(count)) for count in (size, 10 * size))
    figures = [small[0], large[0], small[1], large[1]]
    print(
        f"| {name} | {size:,} | " + " | ".join(f"{figure:,.0f}" for figure in figures) + " |",
        flush=True,
    )
