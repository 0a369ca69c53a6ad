"""Tunes the search's settings on several games at once.

    python benches/tune_search.py --binary target/release/tavola --minutes 15 cpuct=0.5,1,2 fpu=0,0.2,0.4

Each setting has a low, a middle and a high value. Two agents that draw theirs at random play a pair of games, again
and again, so every game says something of every setting. A least-squares fit then gives what the low and the high
value of each are worth against the middle. With `--log`, the games are kept, and a later run adds to them.
"""

import argparse
import json
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from command import Tavola

GAMES = "othello,hex,gomoku,konane,pylos,tablut,fanorona,chinese-checkers"
ELO_OF_A_SCORE = 1600 / np.log(10)
"""The slope of the Elo scale at 50%."""

Levels = dict[str, list[str]]


def trial(tavola: Tavola, game: str, budget: str, levels: Levels) -> dict[str, Any]:
    drawn = [{key: random.choice(values) for key, values in levels.items()} for _ in range(2)]
    agents = [f"zoo:{budget}," + ",".join(f"{key}={value}" for key, value in own.items()) for own in drawn]
    started = time.monotonic()
    score = tavola("match", game, *agents, "--games", 2, "--threads", 1)["score"]
    return {"game": game, "settings": drawn, "score": score, "seconds": time.monotonic() - started}


def report(trials: list[dict[str, Any]], levels: Levels) -> None:
    columns = [(key, value) for key, values in levels.items() for value in (values[0], values[-1])]
    drawn = np.array([[[own[key] == value for key, value in columns] for own in t["settings"]] for t in trials], float)
    design = drawn[:, 0] - drawn[:, 1]
    elo = ELO_OF_A_SCORE * (np.array([t["score"] for t in trials]) - 0.5)
    inverse = np.linalg.pinv(design.T @ design)
    worth = inverse @ design.T @ elo
    errors = 1.96 * np.std(elo - design @ worth) * np.sqrt(np.diag(inverse))
    print(f"{2 * len(trials)} games; Elo against the middle value, with 95% intervals")
    for number, (key, values) in enumerate(levels.items()):
        ends = [f"{columns[i][1]:>6}: {worth[i]:+4.0f} ±{errors[i]:.0f}" for i in (2 * number, 2 * number + 1)]
        print(f"{key:>12} {ends[0]}   {values[len(values) // 2]:>6}   {ends[1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("settings", nargs="+", metavar="KEY=LOW,MIDDLE,HIGH")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--games", default=GAMES, help="each gets an equal share of the time")
    parser.add_argument("--budget", default="sims=600")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--log", type=Path, default=Path(os.devnull))
    arguments = parser.parse_args()
    levels = {key: values.split(",") for key, values in (setting.split("=") for setting in arguments.settings)}
    spent = dict.fromkeys(arguments.games.split(","), 0.0)
    deadline = time.monotonic() + 60 * arguments.minutes
    with arguments.log.open("a+", buffering=1) as log:
        log.seek(0)
        trials = [json.loads(line) for line in log]

        def work(_: int) -> None:
            while time.monotonic() < deadline:
                game = min(spent, key=spent.__getitem__)
                played = trial(Tavola(arguments.binary), game, arguments.budget, levels)
                spent[game] += played["seconds"]
                trials.append(played)
                log.write(json.dumps(played) + "\n")

        with ThreadPoolExecutor() as pool:
            list(pool.map(work, range(os.cpu_count() or 1)))
    report([played for played in trials if played["game"] in spent], levels)


if __name__ == "__main__":
    main()
