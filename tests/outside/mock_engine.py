"""A Hex engine that takes the first free cell, or misbehaves: `mock_engine.py LOG [FAULT [MOVE]]`.

The fault comes whenever it is asked for a move, or only at the move with that number, counted over all its processes.
It writes the id of each process to LOG.pids, and each command to LOG.
"""

import os
import subprocess
import sys
import time
from pathlib import Path


def note(path, text):
    with Path(path).open("a") as file:
        print(text, file=file)


def misbehave(fault, log):
    if fault == "hang":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
        note(f"{log}.pids", child.pid)
        note(log, "hanging")
        time.sleep(100)
    if fault == "die":
        sys.exit("out of cheese")
    while fault == "flood":
        sys.stdout.write("= " * 1000)
    return {"illegal": "= z99", "refuse": "? no", "babble": "hello", "resign": "= Resign", "swap": "= swap-pieces"}[
        fault
    ]


def is_due(log, move):
    return move is None or Path(log).read_text().count("genmove") == int(move)


def main(log, fault=None, move=None):
    note(f"{log}.pids", os.getpid())
    cells, taken = [], set()
    for line in sys.stdin:
        note(log, line.strip())
        reply = "="
        match line.split():
            case ["boardsize", files, ranks]:
                cells = [f"{chr(97 + file)}{rank + 1}" for file in range(int(files)) for rank in range(int(ranks))]
            case ["known_command", command]:
                reply = f"= {command == 'param_game'}".lower()
            case ["clear_board"]:
                taken.clear()
            case ["play", _, cell] if cell in cells and cell not in taken:
                taken.add(cell)
            case ["genmove", _] if fault and is_due(log, move) and (fault != "swap" or len(taken) == 1):
                reply = misbehave(fault, log)
            case ["genmove", _]:
                cell = next(cell for cell in cells if cell not in taken)
                taken.add(cell)
                reply = f"= {cell.upper()}"
            case ["time_left", _, seconds, _] if seconds.isdigit():
                pass
            case ["quit"]:
                return
            case _:
                reply = "? unknown command"
        print(reply, end="\r\n\r\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
