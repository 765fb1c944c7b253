"""student.py TRAIT: the starter bot, as a student might have changed it."""

import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "docs/examples"))
import bot  # noqa: E402

trait, starter = sys.argv[1], bot.choose


def seals(board, wall):
    try:
        board.result_after(wall)
    except ValueError as error:
        return "seal off" in str(error)
    finally:
        board.ask(board.position)
    return False


def choose(board, moves, seconds):
    plies = len(board.position.split()) - 3
    if trait == "crash" and plies > 9:
        print("thinking about </script><img src=x onerror=alert(1)>", file=sys.stderr)
        return moves[len(moves)]
    if trait == "cheat" and plies > 11:
        return "<b>z9</b>"
    if trait == "sealer":
        wall = random.choice("abcdefgh") + random.choice("12345678") + random.choice("hv")
        return wall if seals(board, wall) else random.choice(moves)
    if trait == "searcher":
        total = board.ask("eval")[-1].split()[1]
        bot.say(f"info depth 1 score cp {total}")
        return starter(board, moves, seconds)
    return moves[0] if trait == "first" else starter(board, moves, seconds)


if trait == "broken":
    __import__("a_module_that_is_not_installed")
if trait == "unflushed":
    sys.stdout.reconfigure(write_through=False)
    bot.say = print
bot.choose = choose
sys.exit(bot.main())
