"""How long does Tavola take to match an agent of the peer's? Both play at 32 simulations.

    python benches/peer.py train othello --out runs/peer.npz
    python benches/against_peer.py othello runs/peer.npz --plot othello.svg

One run goes on in stages, each of which doubles its time. That time is the whole command's, with loading, saving and
rating. A ladder of these agents and the peer's snapshots gives the plot, and matches then test where the curves cross.
"""

import argparse
import json
import shlex
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from command import Tavola

SIMS = 32
FIRST_SECONDS = 1.8


def train(tavola: Tavola, options: argparse.Namespace) -> dict[str, float]:
    """Gives each agent's training time in seconds. Stages that are done are not repeated."""
    log = options.out / "agents.json"
    agents: dict[str, float] = json.loads(log.read_text()) if log.exists() else {}
    for stage in range(len(agents), options.stages):
        spent, started = max(agents.values(), default=0.0), time.monotonic()
        budget = ("--minutes", (FIRST_SECONDS * 2**stage - spent) / 60, "--threads", options.threads)
        run = tavola("train", options.spec, "--out", options.out / "run", "--seed", options.seed, *budget)
        model = shutil.copy(run["model"], options.out / f"{stage}.safetensors")
        agents[f"{model}:sims={SIMS}"] = spent + time.monotonic() - started
        log.write_text(json.dumps(agents))
    return agents


def peers(file: Path) -> dict[str, float]:
    engine = [sys.executable, str(Path(__file__).with_name("peer.py")), "engine", "--sims", str(SIMS)]
    snapshots = json.loads(file.with_suffix(".json").read_text())["seconds"]
    return {f"gtp:timeout=120 {shlex.join([*engine, str(file.with_name(name))])}": t for name, t in snapshots.items()}


def plot(options: argparse.Namespace, labs: dict[str, dict[str, float]], ratings: dict[str, Any]) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(5, 3.4), layout="constrained")
    for lab, agents in labs.items():
        elo, low, high = ([ratings[agent][key] for agent in agents] for key in ("elo", "low", "high"))
        (line,) = axes.semilogx(list(agents.values()), elo, marker="o", label=lab)
        axes.fill_between(list(agents.values()), low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.axhline(elo[-1], color=line.get_color(), linestyle=":")
    axes.set_xticks([2, 10, 60, 300, 1800], ["2 s", "10 s", "1 min", "5 min", "30 min"])
    axes.set(title=options.spec, xlabel="training time", ylabel="Elo, with random play at 0")
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(options.plot, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec")
    parser.add_argument("peer", type=Path, help="the file that peer.py wrote")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--stages", type=int, default=7)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ladder", type=int, default=2000, help="its games in all")
    parser.add_argument("--games", type=int, default=200, help="in each match")
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/against-peer"))
    options = parser.parse_args()
    options.out /= options.spec.partition(":")[0]
    options.out.mkdir(parents=True, exist_ok=True)
    tavola, theirs = Tavola(options.binary), peers(options.peer)
    ours, shared = train(tavola, options), ("--seed", options.seed, "--threads", options.threads)

    ladder = ("ladder", options.spec, *ours, *theirs, "--out", options.out / "ladder", *shared)
    played = tavola(*ladder, "--games", 0)["games"] if (options.out / "ladder").exists() else 0
    standings = tavola(*ladder, "--games", max(options.ladder - played, 0))
    ratings = {rating["agent"]: rating for rating in standings["ratings"]}
    if options.plot:
        plot(options, {"Tavola": ours, "Pgx with mctx": theirs}, ratings)

    *_, (best, its_seconds) = theirs.items()
    for agent, seconds in ours.items():
        if ratings[agent]["elo"] < ratings[best]["elo"] - 100:
            continue
        match = tavola("match", options.spec, agent, best, "--games", options.games, *shared)
        interval = f"{match['score']:.1%} ({match['score_low']:.1%} to {match['score_high']:.1%})"
        print(f"after {seconds:.1f} s, 1/{its_seconds / seconds:.0f} of the peer's time: {interval}", flush=True)
        if match["score_low"] > 0.5:
            break


if __name__ == "__main__":
    main()
