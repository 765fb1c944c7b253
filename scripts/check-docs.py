#!/usr/bin/env python3
"""Checks the links and the flags of every Markdown file that git tracks.

Usage: scripts/check-docs.py ANYPLY

A relative link must lead to a tracked file or folder, and its anchor to a heading.

A flag is checked against the program that stands before it in the same command:
  anyply COMMAND, cargo run --    the help of that command
  scripts/NAME                    the source of that script
  one of OTHER_PROGRAMS           nothing, as its flags are not ours
  none of these, as in prose      the help of any command of anyply
So write another program's flag after that program's name, as in `cargo build --release`.
"""

import posixpath
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent

OTHER_PROGRAMS = {
    *("cargo", "rustup", "git", "hyperfine", "pip", "python3", "parallel", "sbatch"),
    *("cutegames", "fastchess", "gnugo", "gtp2ogs", "katago", "titanium"),
}
# Scripts that hand their flags to another program, and what follows `--` to anyply.
WRAPPERS = {"scripts/slurm-match"}

FENCE = re.compile(r"^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.DOTALL | re.MULTILINE)
CODE_SPAN = re.compile(r"`((?:[^`\n]|\n(?!\n))+)`")
HEADING = re.compile(r"^#{1,6} +(.+)$", re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)", re.MULTILINE)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
SHELL_TOKEN = re.compile(
    r"""(?P<skipped>\\\n|\#[^\n]*)
      | (?P<operator>[\n|;&()])
      | (?P<word>(?:'[^']*'|"[^"]*"|\\.|[^\s|;&()\\])+)""",
    re.VERBOSE,
)

# An offset in a file's text, and what is wrong there.
Problem = tuple[int, str]


@dataclass
class Program:
    """A program or subcommand. Its `flags` are None if they cannot be checked."""

    name: str
    flags: set[str] | None
    commands: dict[str, "Program"] = field(default_factory=dict)

    def all_flags(self) -> set[str]:
        below = (command.all_flags() for command in self.commands.values())
        return (self.flags or set()).union(*below)


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_help(binary: str, *words: str) -> Program:
    """The command `anyply WORDS`, with all of its subcommands."""
    text = output_of(binary, *words, "--help")
    flags = re.findall(r"^  (?:-\w, |    )(--[a-z0-9-]+)", text, re.MULTILINE)
    listing = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    names = re.findall(r"^  ([a-z]+)", listing, re.MULTILINE)
    commands = {name: read_help(binary, *words, name) for name in names if name != "help"}
    return Program(" ".join(["anyply", *words]), set(flags), commands)


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """`text` with spaces in place of each match, so that offsets keep their meaning."""
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def anchors_of(path: str) -> set[str]:
    """The anchors of a file's headings, by GitHub's rules."""
    text = blank_out(FENCE, (ROOT / path).read_text(encoding="utf-8"))
    counts: Counter[str] = Counter()
    for heading in HEADING.findall(text):
        words = re.sub(r"\]\([^)]*\)", "", heading).strip().lower()
        counts[re.sub(r"[^\w -]", "", words).replace(" ", "-")] += 1
    repeats = {f"{name}-{n}" for name, count in counts.items() for n in range(1, count)}
    return set(counts) | repeats


class Checker:
    def __init__(self, binary: str, tracked: list[str]) -> None:
        self.anyply = read_help(binary)
        self.any_command = Program("any command of anyply", self.anyply.all_flags())
        self.paths = {*tracked, *(str(up) for path in tracked for up in Path(path).parents)}

    def check_file(self, path: str, text: str) -> Iterator[Problem]:
        for block in FENCE.finditer(text):
            if block["language"] in ("sh", "bash"):
                yield from self.check_commands(block["code"], block.start("code"))
            else:
                # Outside the shell, an apostrophe opens no quotation that spans lines.
                for line in re.finditer(r".+", block["code"]):
                    yield from self.check_commands(line[0], block.start("code") + line.start())
        text = blank_out(FENCE, text)
        for span in CODE_SPAN.finditer(text):
            yield from self.check_commands(span[1].replace("\n", " "), span.start(1))
        prose = blank_out(CODE_SPAN, text)
        for link in LINK.finditer(prose):
            if fault := self.fault_of_link(path, link[1] or link[2]):
                yield link.start(), fault
        yield from check_flags(self.any_command, blank_out(LINK, prose), 0)

    def fault_of_link(self, source: str, link: str) -> str | None:
        if re.match(r"[a-z]+:", link):
            return None
        name, _, anchor = unquote(link).partition("#")
        beside = posixpath.join(posixpath.dirname(source), name)
        target = posixpath.normpath(beside) if name else source
        if target not in self.paths:
            return f"the link {link} leads to no tracked file"
        if anchor and target.endswith(".md") and anchor not in anchors_of(target):
            return f"the link {link} leads to no heading of {target}"
        return None

    def check_commands(self, code: str, offset: int) -> Iterator[Problem]:
        """Follows shell code word by word, keeping track of whose flags they are."""
        program = self.any_command
        outside_brackets: list[Program] = []
        previous = ""
        for token in SHELL_TOKEN.finditer(code):
            word = token[0]
            start = offset + token.start()
            if token["skipped"] or (word == "\n" and outside_brackets):
                continue
            if word == "(":
                outside_brackets.append(program)
                program = self.any_command
            elif word == ")" and outside_brackets:
                program = outside_brackets.pop()
            elif token["operator"]:
                program = self.any_command
            elif word.lstrip("[").startswith("--") and word != "--":
                yield from check_flags(program, word.partition("=")[0], start)
            elif word[0] in "'\"" and word[1:].startswith("anyply "):
                yield from self.check_commands(word[1:-1].replace("\n", " "), start + 1)
            else:
                program = self.program_after(program, previous, word)
            previous = word

    def program_after(self, program: Program, previous: str, word: str) -> Program:
        """Whose flags follow `word`, if those before it were the flags of `program`."""
        if program.name.startswith("anyply"):
            if "$" in word and program.commands:
                return self.any_command  # The variable may hold the subcommand.
            is_value = previous.startswith("--") and previous != "--"
            return program if is_value else program.commands.get(word, program)
        if program.name == "cargo" and word == "run":
            return Program("cargo run" if previous == "cargo" else "cargo", None)
        if word == "--":
            passes_on = {"cargo run": self.anyply, **dict.fromkeys(WRAPPERS, self.any_command)}
            return passes_on.get(program.name, program)
        if re.fullmatch(r"([\w./]*/)?anyply", word):
            # Our scripts take anyply's path as an argument, and their own flags after it.
            return program if program.name.startswith("scripts/") else self.anyply
        if word in OTHER_PROGRAMS or word in WRAPPERS:
            return Program(word, None)
        if word.startswith("scripts/") and (ROOT / word).is_file():
            source = (ROOT / word).read_text(encoding="utf-8")
            return Program(word, {"--help", *FLAG.findall(source)})
        return program


def check_flags(program: Program, text: str, offset: int) -> Iterator[Problem]:
    for flag in FLAG.finditer(text):
        if program.flags is not None and flag[0] not in program.flags:
            yield offset + flag.start(), f"{flag[0]} is not a flag of {program.name}"


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    tracked = output_of("git", "-C", str(ROOT), "ls-files", "-z").split("\0")
    tracked = [path for path in tracked if (ROOT / path).is_file()]
    checker = Checker(sys.argv[1], tracked)
    pages = [path for path in tracked if path.endswith(".md")]
    problems = 0
    for path in pages:
        text = (ROOT / path).read_text(encoding="utf-8")
        for offset, message in sorted(checker.check_file(path, text)):
            line = text.count("\n", 0, offset) + 1
            print(f"{path}:{line}: {message}")
            problems += 1
    if problems:
        sys.exit(f"problems in the manual: {problems}")
    print(f"the links and flags of {len(pages)} pages are right")


if __name__ == "__main__":
    main()
