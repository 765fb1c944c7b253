#!/usr/bin/env python3
"""Compares the marks of `anyply analyze` in games of Go with the losses that a stronger judge sees.

The judge is any GTP engine with `kata-analyze` that reports for the side to move. What it finds is
kept in CACHE/NAME.tsv, so that it runs only once for each game. Such a file has a line for each
position of the main line: the number of moves played, Black's lead and the best move. A move loses
what the mover's lead falls by, from the position before it to the position after it.
"""

import argparse
import json
import re
import resource
import shlex
import subprocess
import sys
import time
from itertools import takewhile
from pathlib import Path
from typing import Any

# In points: a loss that should be marked, and one that is too small to be called a mistake.
LARGE_LOSS = 6.0
SMALL_LOSS = 1.5


def best_candidate(judge: subprocess.Popen[str], colour: str, visits: int) -> tuple[float, str]:
    """The mover's lead and best move, once the search has so many visits."""
    assert judge.stdin and judge.stdout
    print(f"kata-analyze {colour} 10", file=judge.stdin, flush=True)
    for line in takewhile(str.strip, judge.stdout):
        best = re.match(r"info move (\S+) .*?scoreLead (\S+)", line)
        if best and sum(map(int, re.findall(r" visits (\d+)", line))) >= visits:
            print("name", file=judge.stdin, flush=True)
            for _ in range(2):
                list(takewhile(str.strip, judge.stdout))
            return float(best[2]), best[1]
    sys.exit("the judge ended its analysis without a lead")


def judge_game(command: str, record: Path, movers: list[str], visits: int) -> str:
    rows = []
    pipe = subprocess.PIPE
    with subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, text=True) as judge:
        assert judge.stdin and judge.stdout
        for played, mover in enumerate([*movers, "White" if movers[-1] == "Black" else "Black"]):
            print(f"loadsgf {record} {played + 1}", file=judge.stdin, flush=True)
            reply = "".join(takewhile(str.strip, judge.stdout))
            if not reply.startswith("="):
                sys.exit(f"the judge cannot load {record}: {reply}")
            lead, best = best_candidate(judge, mover[0], visits)
            rows.append(f"{played}\t{lead if mover == 'Black' else -lead:.2f}\t{best}\n")
        print("quit", file=judge.stdin, flush=True)
    return "".join(rows)


def true_losses(record: Path, movers: list[str], options: argparse.Namespace) -> list[float]:
    cached = options.cache / f"{record.stem}.tsv"
    if not cached.exists():
        if not options.judge:
            sys.exit(f"{cached} is missing; give --judge")
        options.cache.mkdir(parents=True, exist_ok=True)
        cached.write_text(judge_game(options.judge, record, movers, options.visits))
    leads = [float(line.split("\t")[1]) for line in cached.read_text().splitlines()]
    if len(leads) != len(movers) + 1:
        sys.exit(f"{cached} has {len(leads)} positions, and the game has {len(movers) + 1}")
    signs = [1 if mover == "Black" else -1 for mover in movers]
    return [sign * (leads[ply] - leads[ply + 1]) for ply, sign in enumerate(signs)]


def review(anyply: str, record: Path, flags: list[str]) -> list[dict[str, Any]]:
    started = time.monotonic()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    report = subprocess.check_output([anyply, "analyze", str(record), "--json", *flags])
    now = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = now.ru_utime + now.ru_stime - used.ru_utime - used.ru_stime
    moves: list[dict[str, Any]] = json.loads(report)["moves"]
    print(
        f"{record.name}: {len(moves)} moves in {time.monotonic() - started:.1f} s, "
        f"with {seconds:.1f} s of processor time",
        flush=True,
    )
    return moves


def share(found: list[bool]) -> str:
    return f"{sum(found)} of {len(found)} ({100 * sum(found) / max(len(found), 1):.0f}%)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("anyply")
    parser.add_argument("records", nargs="+", type=Path, help="SGF files of one game each")
    parser.add_argument("--cache", type=Path, required=True, help="the folder of the .tsv files")
    parser.add_argument("--judge", help="a GTP command, for the games that are not in the cache")
    parser.add_argument("--visits", type=int, default=16, help="the judge's, for each position")
    parser.add_argument("--flags", default="", help="for analyze, as in --flags='--nodes 200'")
    options = parser.parse_args()
    judged: list[tuple[str | None, float]] = []
    for record in options.records:
        moves = review(options.anyply, record, shlex.split(options.flags))
        losses = true_losses(record, [move["side"] for move in moves], options)
        judged += zip([move["fault"] for move in moves], losses, strict=True)
    marked = [fault is not None for fault, loss in judged if loss >= LARGE_LOSS]
    unfair = [loss < SMALL_LOSS for fault, loss in judged if fault in ("mistake", "blunder")]
    print(f"Of the moves that lose {LARGE_LOSS:g} points or more, {share(marked)} are marked.")
    print(f"Of those marked as mistakes or worse, {share(unfair)} lose under {SMALL_LOSS:g}.")


if __name__ == "__main__":
    main()
