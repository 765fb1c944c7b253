#!/usr/bin/env python3
"""A stand-in for KataGo as a teacher. White always has 75%, a lead of 3, and the top row."""

import sys

COMMANDS = "boardsize komi clear_board play set_free_handicap kata-set-rules kata-raw-nn quit"
width = height = 19
for line in sys.stdin:
    name, *words = line.split()
    reply = ""
    if name == "list_commands":
        reply = "\n".join(COMMANDS.split())
    elif name == "boardsize":
        width, height = int(words[0]), int(words[-1])
    elif name == "kata-raw-nn":
        policy = " ".join(["0.5"] + ["NAN"] * (width * height - 1 - (sys.argv[1:] == ["short"])))
        owners = " ".join(["0.9"] * width + ["-0.2"] * (width * height - width))
        reply = "whiteWin 0.75\nwhiteLoss 0.25\nwhiteLead 3\n"
        reply += f"policy\n{policy}\npolicyPass 0.5\nwhiteOwnership\n{owners}"
    print(f"= {reply}\n", flush=True)
