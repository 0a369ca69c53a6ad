"""Plays the zoo against another build or engine at equal time, on one thread each, from paired openings.

    python benches/against_engine.py --ms 20 200 'gtp:old/tavola engine {game} --agent zoo:ms={ms} --threads 1'
    python benches/against_engine.py --specs gomoku --ms 100 'gomocup:ms={ms} ./pbrain-engine'

The opponent is any agent's name, in which `{game}` and `{ms}` are filled in. Each row shows the time that both sides
really took over a step. If the opponent goes by depth, read its time there, and give that as `--ms`.
"""

import argparse
import math
import statistics
from typing import Any

from command import Tavola

SPECS = ["othello", "hex", "konane", "pylos", "tablut", "chinese-checkers"]


def mean_elo(matches: list[dict[str, Any]]) -> str:
    """The matches are independent, so their errors add in quadrature."""
    mean = statistics.mean(match["elo"] for match in matches)
    below, above = (
        math.hypot(*(match[end] - match["elo"] for match in matches)) / len(matches) for end in ("low", "high")
    )
    return f"{mean:+.0f} ({mean - below:.0f} to {mean + above:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("opponent")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--agent", default="zoo:ms={ms}")
    parser.add_argument("--specs", nargs="+", default=SPECS)
    parser.add_argument("--ms", nargs="+", type=int, default=[20, 200])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| game | ms a step, ours and theirs | won, drawn, lost | score | Elo |\n| --- | --- | --- | --- | --- |")
    for ms in arguments.ms:
        matches = []
        for spec in arguments.specs:
            agents = [name.format(game=spec, ms=ms) for name in (arguments.agent, arguments.opponent)]
            match = Tavola(arguments.binary)(
                "match", spec, *agents, "--games", arguments.games, "--seed", arguments.seed
            )
            matches.append(match)
            times = ", ".join(f"{time:.0f}" for time in match["ms_per_step"])
            counts = "{wins}, {draws}, {losses}".format_map(match)
            forfeits = f", and {len(match['forfeits'])} forfeits" if match["forfeits"] else ""
            print(
                f"| `{spec}` | {times} | {counts}{forfeits} | {match['score']:.0%} | {mean_elo([match])} |", flush=True
            )
        if len(matches) > 1:
            print(f"| mean at {ms} ms | | | | {mean_elo(matches)} |", flush=True)


if __name__ == "__main__":
    main()
