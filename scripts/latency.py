#!/usr/bin/env python3
"""Measures how promptly the engine answers, and its peak memory (on Linux)."""

import argparse
import random
import subprocess
import time
from pathlib import Path


class Engine:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def send(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def ask(self, line: str, answer: str) -> float:
        """The seconds from sending `line` until a line that starts with `answer`."""
        started = time.perf_counter()
        self.send(line)
        for reply in self.process.stdout or ():
            if reply.startswith("info string error"):
                break
            if reply.startswith(answer):
                return time.perf_counter() - started
        raise SystemExit(f"no {answer} after {line}")

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def close(self) -> None:
        self.process.communicate("stop\n")


def report(name: str, seconds: list[float]) -> None:
    ranked = sorted(seconds)
    median, slow, worst = (ranked[int((len(ranked) - 1) * q)] * 1e3 for q in (0.5, 0.99, 1))
    print(f"{name:32} median {median:6.2f}  99% {slow:6.2f}  worst {worst:6.2f} ms", flush=True)


def time_to_ready(command: list[str]) -> float:
    started = time.perf_counter()
    engine = Engine(command)
    engine.ask("isready", "readyok")
    elapsed = time.perf_counter() - started
    engine.close()
    return elapsed


def measure_searches(command: list[str], mode: str, samples: int) -> None:
    engine = Engine(command)
    solving = mode == "solve"
    engine.send("setoption name OwnBook value false")
    engine.send(f"setoption name Strategy value {'auto' if solving else mode}")
    stops, overruns = [], []
    for _ in range(samples):
        milliseconds = random.randint(1, 20)
        engine.ask(f"ucinewgame\ngo {'solve' if solving else 'infinite'}\nisready", "readyok")
        time.sleep(milliseconds / 1e3)
        stops.append(engine.ask("stop", "bestmove"))
        go = f"go {'solve' if solving else ''} movetime {milliseconds}"
        overruns.append(engine.ask(go, "bestmove") - milliseconds / 1e3)
    report(f"{mode}: after stop", stops)
    report(f"{mode}: after movetime", overruns)
    engine.close()


def measure_memory(command: list[str], modes: list[str], hash_mib: int) -> None:
    engine = Engine(command)
    engine.send(f"setoption name Hash value {hash_mib}")
    engine.send("setoption name OwnBook value false")
    for mode in modes:
        setup = "go solve" if mode == "solve" else f"setoption name Strategy value {mode}\ngo"
        engine.ask(f"{setup} movetime 1500", "bestmove")
    print(f"peak memory with Hash {hash_mib}: {engine.peak_mib():.1f} MiB")
    engine.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--anyply", default="target/release/anyply", metavar="PATH")
    parser.add_argument("--game", default="connect4", metavar="SPEC")
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--modes", default="auto,solve,mcts", help="strategies, and solve")
    arguments = parser.parse_args()

    random.seed(0)
    command, modes = [arguments.anyply, "--game", arguments.game], arguments.modes.split(",")
    report("start to readyok", [time_to_ready(command) for _ in range(arguments.samples)])
    for mode in modes:
        measure_searches(command, mode, arguments.samples)
    measure_memory(command, modes, 64)


if __name__ == "__main__":
    main()
