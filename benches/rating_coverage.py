"""Whether the Elo that `train` reports can be compared between runs.

    python benches/rating_coverage.py target/release/tavola othello:size=6 hex:size=7 konane --runs 20

Each game gets so many short runs, of several lengths. Each run then plays a match against the next. The difference of
two reported ratings should lie within its interval of that match's result. It fails if under 90% do, in any game.
"""

import argparse
import math
import statistics
import sys
import tempfile
from pathlib import Path

from command import Tavola

LENGTHS = [1.0, 0.5, 1.0, 0.25]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("specs", nargs="+")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=0.2, help="of the longest runs")
    parser.add_argument("--games", type=int, default=400, help="in each match")
    arguments = parser.parse_args()
    print("| game | differences covered | median interval of a run | root mean square error of a difference |")
    print("| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        coverages = [measure(arguments, spec, Path(folder, str(number))) for number, spec in enumerate(arguments.specs)]
    sys.exit(min(coverages) < 0.9)


def measure(arguments: argparse.Namespace, spec: str, folder: Path) -> float:
    tavola = Tavola(arguments.binary)
    runs = [folder / str(seed) for seed in range(arguments.runs)]
    ratings = []
    for seed, run in enumerate(runs):
        minutes = arguments.minutes * LENGTHS[seed % len(LENGTHS)]
        trained = tavola("train", spec, "--minutes", minutes, "--seed", seed, "--out", run, "--threads", 1)
        ratings.append(trained["strength"])
    reaches = [(rating["high"] - rating["low"]) / 2 for rating in ratings]
    errors, covered = [], 0
    for one in range(len(runs)):
        other = (one + 1) % len(runs)
        agents = [f"{runs[one]}:sims=32", f"{runs[other]}:sims=32"]
        played = tavola("match", spec, *agents, "--games", arguments.games, "--seed", one)["elo"]
        errors.append(ratings[one]["elo"] - ratings[other]["elo"] - played)
        covered += abs(errors[-1]) <= math.hypot(reaches[one], reaches[other])
        print(spec, *(round(ratings[one][key]) for key in ("elo", "low", "high")), round(played), file=sys.stderr)
    typical = math.sqrt(statistics.fmean(error**2 for error in errors))
    print(f"| `{spec}` | {covered} of {len(runs)} | ±{statistics.median(reaches):.0f} | {typical:.0f} |", flush=True)
    return covered / len(runs)


if __name__ == "__main__":
    main()
