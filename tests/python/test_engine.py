"""The class `Engine` of the installed package."""

import copy
import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import anyply
import pytest
from anyply import Engine

SPECS = [
    "connect4",
    "connect4:notation=drop",
    "quoridor",
    "quoridor8",
    "othello",
    "hexreversi",
    "go:size=5",
    "maze",
    "mazerace",
]
AN_HOUR = 3_600_000


@pytest.mark.parametrize("spec", SPECS)
def test_a_game_is_played_to_its_end_and_taken_back(spec):
    engine = Engine(spec, options={"OwnBook": False, "Hash": 4})
    fens = []
    while engine.outcome is None:
        fens.append(engine.fen)
        result = engine.search(nodes=30 if spec.startswith("go") else 2000)
        assert result.best == result.line[0]
        engine.play(engine.legal_moves()[engine.legal_moves().index(result.best)])
    assert engine.legal_moves() == []
    assert engine.search(depth=1).best is None
    assert ElementTree.fromstring(engine._repr_svg_()).tag.endswith("svg")
    assert len(engine.history) == len(fens)
    for fen in reversed(fens):
        engine.undo()
        assert engine.fen == fen


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(
    "clone", [Engine.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_a_copy_has_the_moves_and_the_options_and_goes_its_own_way(spec, clone):
    engine = Engine(spec, options={"MultiPV": 2, "OwnBook": False})
    assert clone(engine).fen == engine.fen
    engine.play(engine.legal_moves()[0])
    twin = clone(engine)
    assert (twin.fen, twin.history) == (engine.fen, engine.history)
    assert twin.search(nodes=50) == engine.search(nodes=50)
    twin.undo()
    assert twin.fen != engine.fen


def test_scores_are_exact_or_marked_as_estimates():
    engine = Engine("connect4", "d d e e")
    solved = engine.solve(multipv=7)
    assert (solved.score, solved.proven) == (18, True)
    assert {line.move for line in solved.variations if line.score == 18} == {"c", "f"}
    assert len(solved.variations) == 7

    guess = Engine("othello").solve(nodes=1000)
    assert not guess.proven
    assert guess.best in ("d3", "c4", "f5", "e6")
    assert Engine("connect4", "a b a b a b a").solve().score == -18


def test_a_list_is_solved_in_order():
    engine = Engine("connect4:size=4x4")
    solved = engine.solve_all(iter(["startpos", "a b a b a b", "a b a b a b a"]))
    assert [result.score for result in solved] == [0, 5, -5]
    assert engine.solve_all([]) == []


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda e: Engine("chess"), anyply.SpecError, "chess"),
        (lambda e: e.play("z"), anyply.MoveError, "'z'"),
        (lambda e: e.play("\ud800"), UnicodeError, "surrogate"),
        (lambda e: e.play(3), TypeError, "str"),
        (lambda e: e.set_position("d d z"), anyply.PositionError, "'z'"),
        (lambda e: e.set_option("Hash", -1), anyply.OptionError, "Hash"),
        (lambda e: e.set_option("Hash", 1.5), TypeError, "Hash"),
        (lambda e: e.set_option("EvalFile", "missing.weights"), anyply.OptionError, "missing"),
        (lambda e: e.search(), ValueError, "nodes"),
        (lambda e: e.search(depth=0), ValueError, "depth"),
        (lambda e: e.solve_all("4455"), TypeError, "list"),
        (lambda e: e.solve_all(["a", "z"]), anyply.PositionError, "index 1"),
    ],
)
def test_a_bad_call_raises_and_changes_nothing(call, error, words):
    engine = Engine("connect4", "d")
    with pytest.raises(error, match=words):
        call(engine)
    assert engine.history == ["d"]


def test_a_name_from_an_earlier_position_is_checked_again():
    engine = Engine("connect4")
    first = engine.legal_moves()[0]
    for _ in range(6):
        engine.play(first)
    with pytest.raises(anyply.MoveError, match="full"):
        engine.play(first)


def await_search(engine):
    """Python can only get this far if the search has released the interpreter's lock."""
    while "in use" not in repr(engine):
        time.sleep(0.001)


def test_another_thread_runs_during_a_search_and_stops_it():
    engine = Engine("quoridor", options={"OwnBook": False})
    with ThreadPoolExecutor() as pool:
        search = pool.submit(engine.search, movetime=AN_HOUR)
        await_search(engine)
        with pytest.raises(anyply.BusyError):
            engine.play("e2")
        engine.stop()
        assert search.result().best in engine.legal_moves()


@pytest.mark.parametrize(
    "call",
    [
        lambda e: e.search(movetime=AN_HOUR),
        lambda e: e.solve(),
        lambda e: e.solve_all(["startpos"] * 100),
    ],
)
def test_ctrl_c_ends_a_search_and_the_engine_goes_on(call):
    engine = Engine("othello", options={"OwnBook": False})

    def interrupt():
        await_search(engine)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        call(engine)
    assert engine.search(depth=2).best in engine.legal_moves()
