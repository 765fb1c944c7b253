#!/usr/bin/env python3
"""Compares anyply with KataGo, as both run the same network on one thread.

outputs ANYPLY KATAGO NETWORK POSITIONS       kata-raw-nn must agree, on many boards and rule sets
speed ANYPLY KATAGO NETWORK SIZE VISITS [THREADS]
                                              visits a second, time to the first move, and memory

The speed is measured in turns, in each position of one game, and with empty caches. It needs Linux.
"""

import itertools
import json
import math
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

TOLERANCE = 0.02
FILES = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
SIZES = [(19, 19), (9, 9), (13, 13), (7, 7), (12, 7), (19, 19), (5, 5), (9, 9), (10, 10)]
# The scoring, the superko, whether suicide is allowed, and what White gets for a handicap.
RULES = [
    ("AREA", "POSITIONAL", False, "0"),
    ("TERRITORY", "SITUATIONAL", False, "0"),
    ("AREA", "POSITIONAL", True, "N"),
    ("AREA", "SITUATIONAL", False, "N-1"),
    ("AREA", "SITUATIONAL", True, "0"),
]
CONFIG = """
logAllGTPCommunication = false
logSearchInfo = false
logToStderr = false
rules = tromp-taylor
ponderingEnabled = false
allowResignation = false
resignThreshold = -1
resignConsecTurns = 3
rootPolicyOptimism = 0
searchFactorWhenWinning = 1
searchFactorAfterOnePass = 1
searchFactorAfterTwoPass = 1
"""


class Engine:
    def __init__(self, *command: str) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        reply = "".join(itertools.takewhile(str.strip, self.process.stdout))
        if not reply.startswith("="):
            sys.exit(f"{self.process.args!r}: {command}: {reply}")
        return reply[1:]

    def raw(self, symmetry: int) -> dict[str, list[float]]:
        outputs: dict[str, list[float]] = {}
        numbers: list[float] = []
        for word in self.ask(f"kata-raw-nn {symmetry}").split():
            try:
                numbers.append(float(word))
            except ValueError:
                numbers = outputs[word] = []
        outputs["policy"] += outputs["policyPass"]
        return outputs

    def most_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def start(program: str, network: str, folder: Path, visits: int = 1, threads: int = 1) -> Engine:
    config = folder / "gtp.cfg"
    settings = f"maxVisits = {visits}\nnumSearchThreads = {threads}\n"
    config.write_text(CONFIG + settings + f"numEigenThreadsPerModel = {threads}\n")
    engine = Engine(program, "gtp", "-model", network, "-config", str(config))
    engine.ask("name")
    return engine


def game(player: Engine, number: int, wildness: float) -> Iterator[list[str]]:
    """The commands that lead to each position of a game, whose moves are drawn from a policy."""
    dice = random.Random(number)
    width, height = SIZES[number % len(SIZES)]
    scoring, ko, suicide, bonus = RULES[number % len(RULES)]
    rules = {
        "scoring": scoring,
        "ko": ko,
        "suicide": suicide,
        "whiteHandicapBonus": bonus,
        "tax": "SEKI" if scoring == "TERRITORY" else "NONE",
        "friendlyPassOk": False,
    }
    commands = [
        f"rectangular_boardsize {width} {height}",
        "clear_board",
        f"kata-set-rules {json.dumps(rules, separators=(',', ':'))}",
        f"komi {dice.choice([7.5, 7.5, 7, 6.5, 6, 0.5, -3]) if number else 7.5}",
    ]
    has_handicap = number % 4 == 2 and width == height >= 9
    commands += ["set_free_handicap C3 G7 C7"] * has_handicap
    names = [f"{FILES[x]}{height - y}" for y in range(height) for x in range(width)] + ["pass"]
    move = ""
    for ply in range(has_handicap, 2 * width * height):
        for command in commands:
            # Only situational superko lets a lone stone commit suicide, which KataGo never allows.
            player.ask(command.replace("SITUATIONAL", "POSITIONAL") if suicide else command)
        yield commands
        shares = [0 if math.isnan(share) else share for share in player.raw(0)["policy"]]
        if dice.random() < wildness:
            shares = [float(share > 0) for share in shares]
        # Games go on after a pass, since the end is where the inputs for areas matter.
        shares[-1] *= move != "pass"
        if not any(shares):
            return
        move = dice.choices(names, shares)[0]
        commands = [f"play {'BW'[ply % 2]} {move}"]


def difference(one: list[float], other: list[float]) -> float:
    """A move that only one program forbids counts as having a share of zero there."""
    pairs = zip(one, other, strict=True)
    return max(abs((0 if math.isnan(a) else a) - (0 if math.isnan(b) else b)) for a, b in pairs)


def check_outputs(anyply: str, katago: str, network: str, positions: int, folder: Path) -> None:
    player = Engine(anyply, "gtp")
    engines = [start(program, network, folder) for program in (anyply, katago)]
    worst = dict.fromkeys(["policy", "whiteWin", "whiteLead", "whiteOwnership"], 0.0)
    dice = random.Random(0)
    compared = 0
    for number in itertools.count():
        width, height = SIZES[number % len(SIZES)]
        history: list[str] = []
        for commands in game(player, number, wildness=0.1):
            history += commands
            for engine, command in itertools.product(engines, commands):
                engine.ask(command)
            # About twenty games supply the positions, whatever their number.
            if compared < positions and dice.random() < positions / 30 / (width * height):
                symmetry = dice.randrange(8 if width == height else 4)
                ours, theirs = (engine.raw(symmetry) for engine in engines)
                gaps = {key: difference(ours[key], theirs[key]) for key in worst}
                if max(gaps["policy"], gaps["whiteWin"]) > TOLERANCE:
                    sys.exit("\n".join([*history, f"kata-raw-nn {symmetry}", str(gaps)]))
                worst = {key: max(gap, gaps[key]) for key, gap in worst.items()}
                compared += 1
        if compared == positions:
            gaps_text = ", ".join(f"{key} {gap:.4f}" for key, gap in worst.items())
            print(f"{positions} positions of {number + 1} games differ by at most: {gaps_text}")
            return


def check_speed(programs: list[str], network: str, numbers: list[int], folder: Path) -> None:
    size, visits, threads = [*numbers, 1][:3]
    engines = []
    for program in programs:
        started = time.monotonic()
        engine = start(program, network, folder, 1, threads)
        engine.ask("genmove b")
        print(f"{program}: the first move after {time.monotonic() - started:.2f} s")
        engine.ask(f"kata-set-param maxVisits {visits}")
        engines.append(engine)
    SIZES[0] = (size, size)
    positions = game(Engine(programs[0], "gtp"), 0, wildness=0)
    wall = [0.0, 0.0]
    searches = 0
    for ply, commands in enumerate(itertools.islice(positions, size * size * 2 // 3)):
        for engine, command in itertools.product(engines, commands):
            engine.ask(command)
        if ply % (size * size // 12) != 4:
            continue
        searches += 1
        for index, engine in enumerate(engines):
            engine.ask("clear_cache")
            wall[index] -= time.monotonic()
            engine.ask(f"genmove {'BW'[ply % 2]}")
            wall[index] += time.monotonic()
            engine.ask("undo")
    for program, engine, seconds in zip(programs, engines, wall, strict=True):
        rate = searches * visits / seconds
        print(f"{program}: {rate:.1f} visits a second, {engine.most_megabytes():.0f} MB")
    print(f"ratio {wall[1] / wall[0]:.2f} in {searches} searches")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        match sys.argv[1:]:
            case ["outputs", anyply, katago, network, positions]:
                check_outputs(anyply, katago, network, int(positions), Path(folder))
            case ["speed", anyply, katago, network, *numbers] if len(numbers) in (2, 3):
                check_speed([anyply, katago], network, list(map(int, numbers)), Path(folder))
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
