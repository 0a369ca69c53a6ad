"""Race training settings: train each for the same time from a few seeds, then play each against the first.

    python benches/race.py othello "" "self_play.sims=16" "network.channels=32 learner.rate=0.002"

A variant is a config file, or changes to the game's shipped config. Runs that are done are not repeated.
"""

import argparse
import hashlib
import json
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any


def tavola(options: argparse.Namespace, *arguments: object) -> dict[str, Any]:
    command = [options.binary, *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def train(options: argparse.Namespace, variant: str, seed: int) -> dict[str, Any]:
    is_file = variant.endswith(".toml")
    config = Path(variant).read_text() if is_file else "\n".join([f"spec = {json.dumps(options.spec)}", *variant.split()])
    name = hashlib.sha256(repr((config, seed, options.seconds, options.threads)).encode()).hexdigest()[:12]
    folder = options.out / name
    config_file, summary_file = folder.with_suffix(".toml"), folder.with_suffix(".json")
    if not summary_file.exists():
        if folder.exists():
            raise SystemExit(f"{folder} was cut short, and going on would give it extra time; remove it")
        config_file.write_text(config)
        budget = ("--minutes", options.seconds / 60, "--threads", options.threads)
        summary_file.write_text(json.dumps(tavola(options, "train", config_file, "--out", folder, "--seed", seed, *budget)))
    summary: dict[str, Any] = json.loads(summary_file.read_text())
    return summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec")
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=60, help="of training, for each run")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2, help="for each run")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    parser.add_argument("--games", type=int, default=400, help="for each seed of each variant")
    parser.add_argument("--budget", default="sims=32", help="of both agents in those games")
    parser.add_argument("--out", type=Path, default=Path("runs/race"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        runs = [[pool.submit(train, options, v, seed) for seed in range(options.seeds)] for v in options.variants]
    for variant, of_variant in zip(options.variants, runs, strict=True):
        results = []
        for seed, pair in enumerate(zip(of_variant, runs[0], strict=True)):
            if of_variant is not runs[0]:
                agents = [f"{run.result()['model']}:{options.budget}" for run in pair]
                results.append(tavola(options, "match", options.spec, *agents, "--games", options.games, "--seed", seed))
        samples = math.fsum(run.result()["samples"] for run in of_variant) / options.seeds
        elos = ", ".join(f"{r['elo']:+.0f} ({r['low']:+.0f} to {r['high']:+.0f})" for r in results) or "baseline"
        print(f"{options.spec}  {variant or 'shipped'}: {samples:,.0f} samples, Elo {elos}", flush=True)


if __name__ == "__main__":
    main()
