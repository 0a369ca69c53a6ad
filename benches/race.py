"""Race training settings: train each for the same time from a few seeds, then rate all the runs on one ladder.

    python benches/race.py othello "" "self_play.sims=16" "network.channels=16 learner.rate=0.002"

A variant is a config file, or changes to the game's shipped config. Runs that are done are not repeated.
"""

import argparse
import hashlib
import json
import statistics
from pathlib import Path

from command import Tavola


def train(tavola: Tavola, options: argparse.Namespace, variant: str, seed: int) -> Path:
    changes = "\n".join([f"spec = {json.dumps(options.spec)}", *variant.split()])
    config = Path(variant).read_text() if variant.endswith(".toml") else changes
    name = hashlib.sha256(repr((config, seed, options.seconds, options.threads)).encode()).hexdigest()[:12]
    folder: Path = options.out / name
    config_file, summary_file = folder.with_suffix(".toml"), folder.with_suffix(".json")
    if not summary_file.exists():
        if folder.exists():
            raise SystemExit(f"{folder} was cut short, and going on would give it extra time; remove it")
        config_file.write_text(config)
        budget = ("--minutes", options.seconds / 60, "--threads", options.threads)
        summary_file.write_text(json.dumps(tavola("train", config_file, "--out", folder, "--seed", seed, *budget)))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec")
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=60, help="of training, for each run")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2, help="for each run")
    parser.add_argument("--games", type=int, default=400, help="on the ladder, for each run")
    parser.add_argument("--budget", default="sims=32", help="of the agents in those games")
    parser.add_argument("--out", type=Path, default=Path("runs/race"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    tavola = Tavola(options.binary)

    seeds = range(options.seeds)
    agents = {v: [f"{train(tavola, options, v, seed)}:{options.budget}" for seed in seeds] for v in options.variants}
    everyone = [agent for of_variant in agents.values() for agent in of_variant]
    # The runs are compared with each other, so no games are spent on strong levels of `mcts`.
    ladder = tavola("ladder", options.spec, *everyone, "--games", options.games * len(everyone), "--top", 10)
    elo = {rating["agent"]: rating["elo"] for rating in ladder["ratings"]}
    baseline = statistics.fmean(elo[agent] for agent in agents[options.variants[0]])
    print(f"{options.spec}: Elo against the first variant's mean, with the standard error over the seeds")
    for variant, of_variant in agents.items():
        gains = [elo[agent] - baseline for agent in of_variant]
        error = f" ± {statistics.stdev(gains) / len(gains) ** 0.5:.0f}" if len(gains) > 1 else ""
        each = ", ".join(f"{gain:+.0f}" for gain in gains)
        print(f"  {statistics.fmean(gains):+5.0f}{error}  {variant or 'shipped'}  ({each})")


if __name__ == "__main__":
    main()
