"""Simulations a second against another build, on one core, with the zoo's networks.

    python benches/search_speed.py target/release/tavola old/tavola

Both analyse the same positions of the zoo's own games. They are from the first half, where no proof ends a search, and
each is searched from nothing. The time includes the start of the program.
"""

import argparse
import json
import tempfile
import time
from functools import partial
from pathlib import Path

from command import Tavola
from side_by_side import compare

POSITIONS = 12


def records(tavola: Tavola, spec: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "games.jsonl")
        tavola("match", spec, "zoo", "zoo", "--games", 4 * POSITIONS, "--seed", 1, "--records", file)
        games = [json.loads(line)["steps"] for line in file.read_text().splitlines()]
    longest = sorted(games, key=len)[-POSITIONS:]
    return "".join(f"{spec} {' '.join(steps[: 4 + 2 * number])}\n" for number, steps in enumerate(longest))


def rate(tavola: Tavola, positions: str, sims: int) -> float:
    started = time.perf_counter()
    analyses = tavola.lines("analyse", "-", "--agent", f"zoo:sims={sims}", "--threads", 1, stdin=positions)
    return sum(int(analysis.get("simulations", sims)) for analysis in analyses) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("other")
    parser.add_argument("--specs", nargs="+", default=["othello", "hex", "gomoku"])
    parser.add_argument("--sims", type=int, default=10_000)
    arguments = parser.parse_args()
    builds = Tavola(arguments.binary), Tavola(arguments.other)
    for spec in arguments.specs:
        positions = records(builds[0], spec)
        ours, theirs = (partial(rate, build, positions, arguments.sims) for build in builds)
        compare(spec, ours, "the other build", theirs)


if __name__ == "__main__":
    main()
