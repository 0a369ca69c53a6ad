"""Simulations a second in self-play, and the learner's samples, on one thread and on two, in alternating rounds.

    python benches/self_play.py othello 16x0 32x4

Each network is given as channels x blocks. A run either hardly learns or hardly plays, so that each is timed alone.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from command import Tavola
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

BATCH = 128


def rate(tavola: Tavola, config: str, threads: int, seconds: float, of: str = "simulations") -> float:
    with tempfile.TemporaryDirectory() as folder:
        file, run = Path(folder) / "config.toml", Path(folder) / "run"
        file.write_text(config)
        tavola("train", file, "--out", run, "--threads", threads, "--minutes", seconds / 60, "--seed", 1)
        events = EventAccumulator(str(run / "events")).Reload()
        return statistics.fmean(event.value for event in events.Scalars(f"speed/{of}_per_second"))


def summary(rounds: list[list[float]]) -> str:
    one, two = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    ratios = sorted(two / one for one, two in rounds)
    spread = f"{statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    return f"{one:,.0f} on one thread, {two:,.0f} on two, {spread}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec")
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    tavola = Tavola(options.binary)
    for network in options.networks:
        channels, blocks = map(int, network.split("x"))
        config = f"spec = '{options.spec}'\nnetwork = {{ channels = {channels}, blocks = {blocks} }}\n"
        config += f"learner.growth_steps = 0\nlearner.batch = {BATCH}\nself_play.solve = 0\n"
        playing = config + "learner.reuse = 0.1\nself_play.sims = 20"
        learning = config + "learner.reuse = 100\nself_play.sims = 2"
        rounds = [[rate(tavola, playing, count, options.seconds) for count in (1, 2)] for _ in range(options.rounds)]
        print(f"{options.spec} {network}: {summary(rounds)}")
        # Half of a run's threads learn, and here the others soon wait for them.
        rounds = [
            [BATCH * rate(tavola, learning, count, options.seconds, "batches") for count in (1, 4)]
            for _ in range(options.rounds)
        ]
        print(f"  the learner's samples: {summary(rounds)}")


if __name__ == "__main__":
    main()
