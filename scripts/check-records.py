#!/usr/bin/env python3
"""Checks of anyply's records against outside references.

kept DIRECTORY COPIES     each SGF file must have the same trees as its copy, as sgfmill reads them
gtp ANYPLY DIRECTORY      the same for copies that `loadsgf` and `printsgf` make
reviews DIRECTORY REVIEWS sgfmill must read each saved review and replay all its lines, and find
                          in it all that the file of that name in DIRECTORY has, if there is one
scores ANYPLY GNUGO N     N finished games must score as in GNU Go, given its dead stones;
                          also counts those that do so by anyply's own judgement
"""

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path

from sgfmill import boards, sgf, sgf_grammar

Tree = tuple[list[dict[str, list[str]]], list["Tree"]]

# sgfmill reads bytes, and these files do not name their encoding.
ENCODINGS = {
    "sabakihq_utf16le.sgf": "utf-16",
    "sabakihq_no-ca.sgf": "gb18030",
    "sabakihq_nihon-kiin.sgf": "shift_jis",
}
# GNU Go's flag, and SGF's name.
RULES = [("--japanese-rules", "Japanese"), ("--chinese-rules", "Chinese")]


def plain(tree: sgf_grammar.Coarse_game_tree) -> Tree:
    """Without `CA`, as copies are in UTF-8, and with an only child as part of its parent's line."""
    nodes = [
        {
            name: [value.decode() for value in values]
            for name, values in node.items()
            if name != "CA"
        }
        for node in tree.sequence
    ]
    children = [plain(child) for child in tree.children]
    return (nodes + children[0][0], children[0][1]) if len(children) == 1 else (nodes, children)


def trees(path: Path, encoding: str | None = None) -> list[Tree]:
    data = path.read_bytes()
    named = re.search(rb"CA\[([^\]]+)", data)
    text = data.decode(encoding or (named[1].decode() if named else "utf-8"))
    # In SGF, each of these is one line break.
    text = text.replace("\r\n", "\n").replace("\n\r", "\n").replace("\r", "\n")
    # sgfmill needs the semicolon that one server leaves out.
    text = re.sub(r"^\s*\(\s*(?=[A-Z]+\[)", "(;", text)
    return [plain(tree) for tree in sgf_grammar.parse_sgf_collection(text.encode())]


def check_kept(directory: Path, copies: Path) -> None:
    originals = sorted(directory.glob("*.sgf"))
    for path in originals:
        if trees(path, ENCODINGS.get(path.name)) != trees(copies / path.name):
            sys.exit(f"{path.name} has changed")
    if not originals:
        sys.exit(f"{directory} holds no SGF file")
    print(f"{len(originals)} records have the same trees and properties as their copies")


def with_bare_root(tree: Tree) -> Tree:
    """A review gives a move that stands in the root a node of its own."""
    (root, *line), children = tree
    move = {name: values for name, values in root.items() if name in ("B", "W")}
    rest = {name: values for name, values in root.items() if name not in move}
    return [rest, *([move] if move else []), *line], children


def holds(review: Tree, original: Tree) -> bool:
    """Whether a review only adds properties, the ends of comments, and later variations."""
    pairs = [(review, with_bare_root(original))]
    while pairs:
        ((node, *line), children), ((old, *old_line), old_children) = pairs.pop()
        for name, values in old.items():
            found = node.get(name, [])
            if found != values and not (name == "C" and "".join(found).startswith("".join(values))):
                return False
        sequels = [(line, children)] if line else children
        old_sequels = [(old_line, old_children)] if old_line else old_children
        if len(sequels) < len(old_sequels):
            return False
        pairs += zip(sequels, old_sequels, strict=False)
    return True


def replay(game: sgf.Sgf_game) -> int:
    """Plays every line and reads every figure, and gives the number of reviewed moves."""
    reviewed = 0
    lines = [(game.get_root(), boards.Board(game.get_size()))]
    while lines:
        node, board = lines.pop()
        board.apply_setup(*node.get_setup_stones())
        colour, point = node.get_move()
        if point:
            board.play(*point, colour)
        signs = [node.get(name) for name in ("BM", "DO", "TE") if node.has_property(name)]
        if colour and node.has_property("XA"):
            reviewed += 1
            if len(signs) > 1 or not 0 <= float(node.get("SBKV")) <= 100 or node.get("V") is None:
                sys.exit(f"a reviewed move has {node.get_raw_property_map()}")
        lines += [(child, board.copy()) for child in node]
    return reviewed


def check_reviews(directory: Path, reviews: Path) -> None:
    paths = sorted(reviews.glob("*.sgf"))
    moves = 0
    for path in paths:
        games = sgf_grammar.parse_sgf_collection(path.read_bytes())
        moves += sum(replay(sgf.Sgf_game.from_coarse_game_tree(game)) for game in games)
        original = directory / path.name
        if original.exists():
            pairs = zip(trees(path), trees(original, ENCODINGS.get(path.name)), strict=True)
            if not all(holds(*pair) for pair in pairs):
                sys.exit(f"the review of {path.name} has lost something")
    if not moves:
        sys.exit(f"{reviews} holds no review")
    print(f"sgfmill reads {len(paths)} saved reviews, with {moves} reviewed moves")


def talk(command: list[str], *lines: str) -> str:
    script = "\n".join(lines) + "\n"
    return subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout


def gtp(command: list[str], *lines: str) -> list[str]:
    replies = talk(command, *lines).strip().split("\n\n")
    if len(replies) != len(lines) or not all(reply.startswith("=") for reply in replies):
        sys.exit(f"{command[0]}: {replies}")
    return [reply[1:].strip() for reply in replies]


def check_gtp(anyply: str, directory: Path, scratch: Path) -> None:
    for path in directory.glob("*.sgf"):
        gtp([anyply, "gtp"], f"loadsgf {path}", f"printsgf {scratch / path.name}")
    check_kept(directory, scratch)


def lead(score: str) -> float:
    """Black's lead in `B+3.5`, `White wins by 2` or a draw."""
    points = re.search(r"(?:\+| by )([\d.]+)", score)
    return float(points[1]) * (1 if score.startswith("B") else -1) if points else 0


def play_out(gnugo: list[str], size: int, handicap: int, record: Path) -> tuple[list[str], str]:
    """Writes the record of a game of GNU Go against itself, and gives its dead stones and score."""
    with subprocess.Popen(gnugo, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def ask(line: str) -> str:
            assert peer.stdin and peer.stdout
            print(line, file=peer.stdin, flush=True)
            return "".join(takewhile(str.strip, peer.stdout))[1:].strip()

        def point(vertex: str) -> str:
            column, row = "ABCDEFGHJKLMNOPQRST".index(vertex[0]), size - int(vertex[1:])
            return chr(97 + column) + chr(97 + row)

        ask(f"boardsize {size}")
        stones = ask(f"fixed_handicap {handicap}").split() if handicap else []
        rules = next(name for flag, name in RULES if flag in gnugo)
        komi = 0.5 if stones else 6.5
        ask(f"komi {komi}")
        text = f"(;GM[1]FF[4]SZ[{size}]RU[{rules}]HA[{handicap}]KM[{komi}]"
        text += "AB" * bool(stones) + "".join(f"[{point(stone)}]" for stone in stones)
        colour, passes = "BW"[bool(stones)], 0
        while passes < 2:
            move = ask(f"genmove {colour}")
            passes = passes + 1 if move == "PASS" else 0
            text += f";{colour}[{'' if passes else point(move)}]"
            colour = "W" if colour == "B" else "B"
        record.write_text(text + ")")
        # Asked of the one that played, since `loadsgf` makes GNU Go forget the handicap.
        return ask("final_status_list dead").split(), ask("final_score")


def our_lead(anyply: str, record: Path, dead: list[str]) -> float:
    """Black's lead in the record as anyply opens it, with these stones dead."""
    copy = record.with_suffix(".pgn")
    talk([anyply, "play", str(record), "--second", "human"], f"save! {copy}")
    heading, moves = copy.read_text().split("\n\n", 1)
    tags = dict(re.findall(r'\[(\w+) "(.*)"', heading))
    start = f"fen {tags['FEN']}" if "FEN" in tags else "startpos"
    position = f"position {start} moves {' '.join(moves.split()[:-1])}"
    scene = talk([anyply, "--game", tags["Game"]], position, f"scene marked={','.join(dead)}")
    return lead(json.loads(scene)["result"]["text"])


def compare(anyply: str, program: str, scratch: Path, game: int) -> tuple[bool, bool, int]:
    """Whether the score is the same with their dead stones and with ours, and their number."""
    flag, name = RULES[game % 2]
    size, handicap = 13 if game % 20 > 17 else 9, [0, 2, 0, 3, 0, 4][game // 2 % 6]
    gnugo = [program, "--mode", "gtp", "--level", "1", "--never-resign", flag]
    record = scratch / f"{game}.sgf"
    dead, score = play_out([*gnugo, "--seed", str(game + 1)], size, handicap, record)
    ours = our_lead(anyply, record, dead)
    if ours != lead(score):
        print(f"game {game}, {name}: {ours:+}, not {score}; dead {dead}")
        print(record.read_text(), flush=True)
    judged = talk([anyply, "gtp"], f"loadsgf {record}", "final_score").split()[-1]
    return ours == lead(score), lead(judged) == lead(score), len(dead)


def check_scores(anyply: str, program: str, games: int, scratch: Path) -> None:
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(partial(compare, anyply, program, scratch), range(games)))
    same, judged, dead = (sum(column) for column in zip(*found, strict=True))
    print(f"{same} of {games} games score the same, with {dead} dead stones")
    print(f"{judged} do so when anyply judges the dead stones itself")
    sys.exit(same < games)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case ["kept", directory, copies]:
                check_kept(Path(directory), Path(copies))
            case ["reviews", directory, reviews]:
                check_reviews(Path(directory), Path(reviews))
            case ["gtp", anyply, directory]:
                check_gtp(anyply, Path(directory), Path(scratch))
            case ["scores", anyply, gnugo, games]:
                check_scores(anyply, gnugo, int(games), Path(scratch))
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
