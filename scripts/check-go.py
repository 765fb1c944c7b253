#!/usr/bin/env python3
"""Checks of `anyply gtp` against outside references.

captures ANYPLY PEER [GAMES]  random games must leave the same stones as in the GTP engine PEER
sgf ANYPLY DIRECTORY          each record must have the length in the directory's index.tsv
endings ANYPLY DIRECTORY N    at least N records must have the dead stones of that index.tsv
"""

import csv
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILES = "ABCDEFGHJKLMNOPQRST"
SIZES = [5, 7, 9, 9, 5, 7, 9, 13, 6, 9] * 2 + [19]

# The index has no length for these. Their moves were counted in the text.
UNINDEXED = {"sabakihq_nihon-kiin.sgf": (1, 8), "sabakihq_utf16le.sgf": (1, 164)}


class Engine:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def replies(self, *commands: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(*commands, sep="\n", file=self.process.stdin, flush=True)
        replies = []
        for _ in commands:
            lines = []
            while line := self.process.stdout.readline().strip():
                lines.append(line)
            replies.append("\n".join(lines))
        return replies

    def ask(self, *commands: str) -> list[str]:
        replies = self.replies(*commands)
        for command, reply in zip(commands, replies, strict=True):
            if not reply.startswith("="):
                sys.exit(f"{command}: {reply}")
        return [reply[1:].strip() for reply in replies]

    def close(self) -> None:
        self.process.communicate("quit\n")


def stones(board: str, symbol: str) -> set[str]:
    rows = enumerate(reversed(board.split()), 1)
    return {f"{FILES[x]}{y}" for y, row in rows for x, found in enumerate(row) if found == symbol}


def check_captures(anyply: Engine, peer: Engine, games: int) -> None:
    moves = captured = 0
    for game in range(games):
        size, chance = SIZES[game % len(SIZES)], random.Random(game)
        for engine in (anyply, peer):
            engine.ask(f"boardsize {size}", "clear_board")
        [legal] = anyply.ask("gogui-rules_legal_moves")
        for ply in range(2 * size * size):
            if not legal:
                break
            move = f"play {'bw'[ply % 2]} {chance.choice(legal.split()[:-1] or ['pass'])}"
            _, board, legal = anyply.ask(move, "gogui-rules_board", "gogui-rules_legal_moves")
            _, black, white = peer.ask(move, "list_stones black", "list_stones white")
            if (stones(board, "X"), stones(board, "O")) != (set(black.split()), set(white.split())):
                sys.exit(f"game {game} differs after move {ply + 1}, {move}:\n{board}")
            moves += 1
        captured += sum(map(int, peer.ask("captures black", "captures white")))
    print(f"{games} games, {moves} moves, {captured} stones captured: the same boards throughout")
    peer.close()


def measure(anyply: Engine, path: Path) -> tuple[int, int, str]:
    """The games in a file, and the length and last position of the first."""
    _, history, board = anyply.ask(f"loadsgf {path}", "move_history", "showboard")
    games = 1
    while anyply.replies(f"loadsgf {path} 9999 {games + 1}")[0].startswith("="):
        games += 1
    return games, len(history.splitlines()), board


def check_records(anyply: Engine, directory: Path) -> None:
    with (directory / "index.tsv").open() as index:
        rows = list(csv.reader(index, delimiter="\t"))[1:]
    with tempfile.TemporaryDirectory() as scratch:
        for name, *_, note in rows:
            expected = UNINDEXED.get(name) or tuple(map(int, re.findall(r"\d+", note)))
            found, copy = measure(anyply, directory / name), Path(scratch, "copy.sgf")
            if found[:2] != expected:
                sys.exit(f"{name}: games and moves are {found[:2]}, not {expected}")
            anyply.ask(f"printsgf {copy}")
            if measure(anyply, copy) != found:
                sys.exit(f"{name} changes when it is written and read again")
    print(f"{len(rows)} records have the right lengths, and survive being written")


def check_endings(anyply: Engine, directory: Path, fewest: int) -> None:
    """The index lists each record's dead stones, and those that may go either way."""
    with (directory / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    right, slowest = 0, 0.0
    for row in rows:
        anyply.ask(f"loadsgf {directory / row['file']}")
        started = time.perf_counter()
        [dead] = anyply.ask("final_status_list dead")
        slowest = max(slowest, time.perf_counter() - started)
        wrong = (set(dead.split()) ^ set(row["dead"].split())) - set(row["either"].split())
        if wrong:
            print(f"{row['file']}: misjudged {' '.join(sorted(wrong))}")
        right += not wrong
    print(f"{right} of {len(rows)} endings are judged rightly; the slowest took {slowest:.3f} s")
    if right < fewest:
        sys.exit(f"expected at least {fewest}")


def main() -> None:
    if len(sys.argv) < 4 or sys.argv[1] not in ("captures", "sgf", "endings"):
        sys.exit(__doc__)
    check, program, argument, *count = sys.argv[1:]
    anyply = Engine([program, "gtp"])
    if check == "captures":
        check_captures(anyply, Engine(shlex.split(argument)), int(count[0]) if count else 200)
    elif check == "endings":
        check_endings(anyply, Path(argument), int(count[0]) if count else 0)
    else:
        check_records(anyply, Path(argument))
    anyply.close()


if __name__ == "__main__":
    main()
