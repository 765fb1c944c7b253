#!/usr/bin/env python3
"""Has two clients of KataGo review a whole game through `anyply analysis`.

Usage: scripts/check-analysis.py ANYPLY [NETWORK]

It needs the packages katrain, kivy, pysgf and katagoanal. Each client starts the engine with its
own command line and its own config file.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

OWN_NETWORK = Path(__file__).resolve().parent.parent / "src/games/go/network/go.network"
VISITS = 20
PATIENCE = 300


def play_game(anyply: str, path: Path) -> int:
    """Writes a game in which a weak Black loses to White, and gives the number of its moves."""
    black = ["--engine", "name=weak", "nodes=2", "option.Skill Level=0"]
    white = ["--engine", "name=strong", "nodes=100"]
    game = ["--game", "go:size=9,rules=chinese", "--rounds", "1", "--seed", "1"]
    command = [anyply, "match", *black, *white, *game, "--pgnout", str(path)]
    subprocess.run(command, check=True, capture_output=True)
    # A round has a second game, with the colours swapped.
    text = path.read_text().split("\n(;")[0]
    path.write_text(text)
    return text.count(";B[") + text.count(";W[")


def review_in_katrain(anyply: str, network: str, path: Path, moves: int) -> None:
    from katrain.core.ai import game_report
    from katrain.core.base_katrain import KaTrainBase
    from katrain.core.constants import OUTPUT_ERROR, OUTPUT_KATAGO_STDERR
    from katrain.core.engine import KataGoEngine
    from katrain.core.game import Game, KaTrainSGF

    faults: list[str] = []

    def log(message: str, level: int = 0) -> None:
        # These are the lines that KaTrain shows as errors.
        if level == OUTPUT_ERROR or (level == OUTPUT_KATAGO_STDERR and "error" in message.lower()):
            faults.append(message)

    def wait_until(is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not is_done():
            assert not faults and time.monotonic() < deadline, faults
            time.sleep(0.05)

    app = KaTrainBase(force_package_config=True)
    app.log = log
    settings = {"katago": anyply, "model": network, "max_visits": VISITS, "allow_recovery": False}
    engine = KataGoEngine(app, {**app.config("engine"), **settings})
    try:
        game = Game(app, engine, move_tree=KaTrainSGF.parse_file(str(path)))
        nodes = game.root.nodes_in_tree
        wait_until(lambda: all(node.analysis_complete for node in nodes))
        assert len(nodes) == moves + 1
        for node in nodes:
            assert len(node.ownership) == 81 and len(node.policy) == 82 and node.candidate_moves
        assert nodes[-1].score < 0 and nodes[-1].winrate < 0.1, "White has won"
        _, _, lost = game_report(game, app.config("trainer/eval_thresholds"))
        assert sum(lost["B"]) > sum(lost["W"]), lost

        # Pondering has no limit, so it lives on partial reports and ends by `terminate`.
        before = game.root.root_visits
        game.root.analyze(engine, ponder=True, time_limit=False)
        wait_until(lambda: game.root.root_visits > before)
        engine.stop_pondering()
        wait_until(engine.is_idle)
        assert not faults, faults
    finally:
        engine.shutdown()
    black, white = (sum(lost[colour]) for colour in "BW")
    print(f"KaTrain: in {moves} moves Black lost {black:.0f} points, and White {white:.0f}")


def review_in_katagoanal(anyply: str, network: str, path: Path, moves: int) -> None:
    from KataGoAnal import cli, paths

    paths.config_dir().mkdir(parents=True)
    saved = {"binary": anyply, "model": network, "config": str(paths.bundled_config_path())}
    paths.paths_path().write_text(json.dumps(saved))
    assert cli.engine_version(anyply)
    assert cli.main([str(path), "--visits", str(VISITS), "-o", str(path.parent)]) == 0
    assert path.with_suffix(".injected.sgf").read_text().count("C[") >= moves


def main() -> None:
    anyply = os.path.abspath(sys.argv[1])
    network = os.path.abspath(sys.argv[2]) if len(sys.argv) > 2 else str(OWN_NETWORK)
    with tempfile.TemporaryDirectory() as home:
        # The clients keep their settings in the home folder.
        os.environ.update(HOME=home, XDG_CONFIG_HOME=home, KIVY_NO_ARGS="1", KIVY_LOG_MODE="PYTHON")
        path = Path(home) / "game.sgf"
        moves = play_game(anyply, path)
        review_in_katrain(anyply, network, path, moves)
        review_in_katagoanal(anyply, network, path, moves)


if __name__ == "__main__":
    main()
