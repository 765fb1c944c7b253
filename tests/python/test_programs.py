"""The installed command, the examples and the manual."""

import csv
import doctest
import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import anyply
import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
COMMANDS = [[Path(sysconfig.get_path("scripts"), "anyply")], [sys.executable, "-m", "anyply"]]


def run(*words, text=""):
    return subprocess.run(words, input=text, capture_output=True, text=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_solves_fails_and_starts_itself_in_a_match(command):
    assert run(*command, "--version").stdout == f"anyply {anyply.__version__}\n"
    assert run(*command, "solve", text="4455\n").stdout == "4455 18\n"
    assert run(*command, "solve", text="z\n").returncode == 1
    assert run(*command, "solve", "--threads", "0").returncode == 2
    match = ["match", "--engine", "--engine", "--each", "depth=2", "--rounds", "1", "--json"]
    report = json.loads(run(*command, *match).stdout)
    assert (report["games"], [engine["faults"] for engine in report["engines"]]) == (2, [{}, {}])


def test_the_labels_are_those_of_the_command():
    output = run(sys.executable, DOCS / "examples/label_positions.py", "20").stdout
    rows = list(csv.DictReader(output.splitlines()))
    solved = run(*COMMANDS[0], "solve", "--json", text="".join(f"{row['fen']}\n" for row in rows))
    scores = [json.loads(line)["score"] for line in solved.stdout.splitlines()]
    assert len(scores) == 20
    assert [float(row["score"]) for row in rows] == scores


def test_the_bot_beats_a_small_tree_search_in_open_spiel():
    played = run(sys.executable, DOCS / "examples/open_spiel_bot.py")
    assert played.stdout.count("anyply scores +1") == 3, played.stdout + played.stderr


def test_the_manual_shows_real_output():
    text = (DOCS / "python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)
