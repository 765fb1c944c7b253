#!/usr/bin/env python3
"""Plays Connect Four from the empty board, and has BitBully judge each of anyply's moves.

anyply takes the colours in turn. Its opponent draws by lot among the moves that keep the result,
or when lost among those that last long, and now and then among all. Needs `pip install bitbully`.
"""

import argparse
import random
import subprocess
import sys
import time
from collections import Counter

import bitbully


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


class Engine:
    def __init__(self, path: str) -> None:
        pipe = subprocess.PIPE
        command = [path, "--game", "connect4:notation=digits0"]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.seconds: list[float] = []

    def move(self, moves: list[int], limit: str) -> int:
        assert self.process.stdin and self.process.stdout
        script = f"position startpos moves {' '.join(map(str, moves))}\ngo {limit}"
        started = time.perf_counter()
        print("ucinewgame" if len(moves) < 2 else "", script, sep="\n", file=self.process.stdin)
        self.process.stdin.flush()
        reply = next(line for line in self.process.stdout if line.startswith("bestmove"))
        self.seconds.append(time.perf_counter() - started)
        return int(reply.split()[1])


def opposing_move(scores: dict[int, int], slips: float, lot: random.Random) -> int:
    best = max(scores.values())
    least = best - 2 if best < 0 else sign(best)
    slipping = lot.random() < slips
    return lot.choice(
        [move for move, score in sorted(scores.items()) if slipping or score >= least]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--anyply", default="target/release/anyply", metavar="PATH")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--limit", default="movetime 1000", help="what follows go")
    parser.add_argument("--slips", type=float, default=0.15, help="the share of arbitrary moves")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    engine, judge = Engine(arguments.anyply), bitbully.BitBully()
    lot, games, given_away = random.Random(arguments.seed), set(), 0
    results: Counter[int] = Counter()
    for number in range(arguments.games):
        board = bitbully.Board()
        moves: list[int] = []
        result = 0
        while not board.is_game_over():
            scores = judge.score_all_moves(board)
            if len(moves) % 2 == number % 2:
                move = engine.move(moves, arguments.limit)
                result = sign(scores[move])
                if result < sign(max(scores.values())):
                    given_away += 1
                    print(f"after {moves} anyply plays {move}, and the scores are {scores}")
            else:
                move = opposing_move(scores, arguments.slips, lot)
                result = -sign(scores[move])
            board.play(move)
            moves.append(move)
        results[result] += 1
        games.add(tuple(moves))
    engine.process.communicate()

    seconds = sorted(engine.seconds)
    mean, slow = sum(seconds) / len(seconds), seconds[len(seconds) * 99 // 100]
    print(f"{len(games)} distinct games: {results[1]} won, {results[0]} drawn, {results[-1]} lost")
    print(f"{given_away} of {len(seconds)} moves gave away a win or a draw")
    print(f"seconds a move: mean {mean:.3f}, 99% {slow:.3f}, worst {seconds[-1]:.3f}")
    sys.exit(given_away > 0)


if __name__ == "__main__":
    main()
