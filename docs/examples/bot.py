#!/usr/bin/env python3
"""A starter bot that plays any of anyply's two-player games. Make it yours by changing `choose`.

    anyply check ./bot.py --game quoridor
    anyply match --game othello --engine cmd=./bot.py --engine option.Strategy=random --each st=0.1

It speaks UCI and UGI, and gets the rules from a second anyply process: the one in $ANYPLY, which
`match` and `check` set, or else the one on the PATH.
"""

import contextlib
import os
import random
import subprocess
import sys
import time

ERROR = "info string error: "


class Board:
    """The game in play. `ask` takes any command of anyply's protocol."""

    def __init__(self) -> None:
        program = os.environ.get("ANYPLY", "anyply")
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program], stdin=pipe, stdout=pipe, encoding="utf-8")
        self.position = "position startpos"

    def ask(self, command: str) -> list[str]:
        """The lines of the reply. Raises ValueError if the command is refused."""
        assert self.process.stdin and self.process.stdout
        print(command, "isready", sep="\n", file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            if line.strip() == "readyok":
                break
            lines.append(line.strip())
        for line in lines:
            if line.startswith(ERROR):
                raise ValueError(line.removeprefix(ERROR))
        return lines

    def legal_moves(self) -> list[str]:
        return self.ask("legal")[0].split()[1:]

    def result_after(self, move: str) -> str:
        """What `move` leads to: "win", "loss", "draw", or "none" if the game goes on."""
        moves = "" if "moves" in self.position.split() else " moves"
        script = f"query p1turn\n{self.position}{moves} {move}\nquery result\nundo"
        is_first, result = (line.split()[1] for line in self.ask(script))
        own, other = ("p1win", "p2win") if is_first == "true" else ("p2win", "p1win")
        return {own: "win", other: "loss"}.get(result, result)


def choose(board: Board, moves: list[str], seconds: float) -> str:
    """One of the legal `moves`: a win at once if there is time to find it, else any."""
    deadline = time.monotonic() + seconds
    random.shuffle(moves)
    for move in moves:
        if time.monotonic() >= deadline:
            break
        if board.result_after(move) == "win":
            return move
    return moves[0]


def say(line: str) -> None:
    # Without the flush, the line would wait in a buffer and the runner for the line.
    print(line, flush=True)


class Bot:
    def __init__(self) -> None:
        self.board = Board()
        self.held: str | None = None  # The answer to `go infinite`, which waits for `stop`.

    def allowance(self, words: list[str]) -> float:
        """The seconds to think about a move, by the words after `go`."""
        limits = dict(zip(words, words[1:], strict=False))
        is_first = self.board.ask("query p1turn") == ["response true"]
        own = ("wtime", "p1time") if is_first else ("btime", "p2time")
        clocks = [int(limits[name]) / 40 for name in own if name in limits]
        return min([int(limits.get("movetime", 200)) / 2, *clocks]) / 1000

    def go(self, words: list[str]) -> None:
        try:
            moves = self.board.legal_moves()
        except ValueError as error:
            say(f"{ERROR}{error}")
            moves = []
        move = choose(self.board, moves, self.allowance(words)) if moves else "0000"
        self.held = f"bestmove {move}"
        if "infinite" not in words or not moves:
            self.stop()

    def stop(self) -> None:
        if self.held:
            say(self.held)
        self.held = None

    def obey(self, words: list[str]) -> None:
        match words:
            case ["uci" | "ugi" as protocol]:
                say("id name Starter\nid author You")
                say("option name Game type string default connect4")
                say("option name Seed type spin default 0 min 0 max 2147483647")
                say(f"{protocol}ok")
            case ["isready"]:
                say("readyok")
            case ["setoption", "name", "Seed", "value", seed]:
                random.seed(int(seed))
            case ["setoption", "name", "Game", *_] | ["ucinewgame" | "uginewgame"]:
                self.board.position = "position startpos"
                self.board.ask(" ".join(words))
            case ["position", *_]:
                self.board.position = " ".join(words)
                self.board.ask(self.board.position)
            case ["query", _]:
                say(self.board.ask(" ".join(words))[0])
            case ["go", *limits]:
                self.go(limits)
            case ["stop"]:
                self.stop()
            case [_, *_]:
                raise ValueError(f"unknown command: {' '.join(words)}")


def main() -> int:
    bot, status = Bot(), 0
    for line in sys.stdin:
        if line.split() == ["quit"]:
            break
        try:
            bot.obey(line.split())
        except ValueError as error:
            say(f"{ERROR}{error}")
            status = 1
    return status


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        sys.exit(main())
    # Nobody reads any more, so Python must not try to flush on its way out.
    os._exit(0)
