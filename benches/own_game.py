"""Samples a second in default training on every core: Connect Four in Python against the same in Rust, in turn.

cargo build --release --example connect_four && python benches/own_game.py
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from command import Tavola

CHECKOUT = Path(__file__).parents[1]


def rate(program: list[str], seconds: float, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        binary, *script = program
        flags = ["--minutes", seconds / 60, "--seed", seed, "--out", folder]
        run = Tavola(binary)(*script, "train", "connect-four", *flags)
        return float(run["samples"] / run["seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default=str(CHECKOUT / "target/release/examples/connect_four"))
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    programs = [sys.executable, str(CHECKOUT / "examples/own_game.py")], [options.binary]
    rounds = [[rate(program, options.seconds, seed) for program in programs] for seed in range(options.rounds)]
    python, rust = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    ratios = sorted(python / rust for python, rust in rounds)
    print(
        f"Python {python:,.0f}, Rust {rust:,.0f}: {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


if __name__ == "__main__":
    main()
