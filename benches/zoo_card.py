"""What a zoo agent's card says: how it was trained, and how it plays."""

import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import tomllib
from command import Tavola

Card = dict[str, Any]
SEED, THREADS = 1, 2
# The time for a step, where both sides have the same.
MS = 5
RESULTS = ("games", "wins", "draws", "losses", "score", "score_low", "score_high", "score_by_side")


def measure(tavola: Tavola, game: str, run: Path, model: Path, rivals: dict[str, str]) -> Card:
    config = tomllib.loads((run / "config.toml").read_text())
    summary = tavola("train", game, "--out", run, "--games", 1)
    own_games = self_play(tavola, game, f"{model}:sims=32")
    agents = (f"{model}:ms=50", "mcts:ms=50")
    against_mcts, records = match(tavola, game, *agents, 100)
    if own_games["has_chance"] and against_mcts["score_low"] <= 0.5:
        # Dice hide a small edge. The games are new ones, so the first result does not bias them.
        against_mcts, records = match(tavola, game, *agents, 1000, SEED + 1)
    return {
        "version": 1,
        "config": config,
        "cpu": (bench := tavola("bench", game, "--seconds", 0.01))["cpu"],
        "kernels": bench["kernels"],
        "threads": THREADS,
        **{key: summary[key] for key in ("seconds", "strength")},
        **{key: training_of(model)[key] for key in ("games", "samples")},
        "against_mcts": against_mcts,
        "bare_against_random": match(tavola, game, f"{model}:sims=0", "random", 1000)[0],
        "solved": against_truth(tavola, game, model, records),
        "self_play": own_games,
        "balance": balance(tavola, game, run),
        "rivals": {title: at_equal_time(tavola, game, model, agent) for title, agent in rivals.items()},
        "variants": {spec: at_equal_time(tavola, spec, model, "mcts:ms={ms}", 100) for spec in config.get("mix", [])},
    }


def balance(tavola: Tavola, game: str, run: Path) -> Card:
    found = tavola("balance", game, "--minutes", 0.5, "--seed", SEED, "--out", run.with_name("balance"))["specs"][0]
    return {key: found[key] for key in ("first_side_score", "low", "high", "draws", "exact", "settled")}


def training_of(model: Path) -> Card:
    """The counts in a model's own header. They are below its run's where an earlier checkpoint is the best."""
    with model.open("rb") as file:
        metadata = json.loads(file.read(int.from_bytes(file.read(8), "little")))["__metadata__"]
    counts: Card = json.loads(metadata["tavola"])["header"]["card"]
    return counts


def at_equal_time(tavola: Tavola, spec: str, model: Path, opponent: str, games: int = 200) -> Card:
    """The opponent's name has `{ms}` for its time."""
    flags = ("--games", games, "--seed", SEED, "--threads", THREADS)
    result = tavola("match", spec, f"{model}:ms={MS}", opponent.replace("{ms}", str(MS)), *flags)
    return {key: result[key] for key in (*RESULTS, "elo", "low", "high", "ms_per_step")}


def match(tavola: Tavola, game: str, agent: str, opponent: str, games: int, seed: int = SEED) -> tuple[Card, list[Any]]:
    """The agent's results, and the records."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "games.jsonl"
        flags = ("--games", games, "--seed", seed, "--threads", THREADS, "--records", file)
        result = tavola("match", game, agent, opponent, *flags)
        return {key: result[key] for key in RESULTS}, [json.loads(line) for line in file.read_text().splitlines()]


def against_truth(tavola: Tavola, game: str, model: Path, records: list[Any]) -> Card | None:
    if tavola.refuses("solve", game):
        return None
    mistakes = tavola("solve", game, "--agent", f"{model}:sims=200", "--seed", SEED, "--positions", 5000)
    return {
        "value": tavola("solve", game)["value"],
        "mistakes": {key: mistakes[key] for key in ("rate", "low", "high", "positions")},
        "needless_losses": sum(is_needless_loss(tavola, record) for record in records),
    }


def is_needless_loss(tavola: Tavola, record: Any) -> bool:
    """Whether `mcts` won, though at some point after the opening perfect play would have denied it."""
    if record["result"] == "draw" or not record["players"][int(record["result"])].startswith("mcts"):
        return False
    steps = record["steps"]
    positions = (" ".join([record["spec"], *steps[:length]]) for length in range(record["opening"], len(steps)))
    truths = tavola.lines("solve", "-", stdin="\n".join(positions))
    return any(truth["result"] != record["result"] for truth in truths)


def self_play(tavola: Tavola, game: str, agent: str) -> Card:
    # An agent against itself plays the same game twice in a pair.
    records = match(tavola, game, agent, agent, 600)[1][::2]
    games = tavola.lines("replay", "-", stdin="\n".join(map(json.dumps, records)))
    return {
        "games": len(games),
        "has_chance": any("chance" in played["actors"] for played in games),
        "player_0_wins": sum(played["result"] == "0" for played in games),
        "draws": sum(played["result"] == "draw" for played in games),
        "ended_by_limit": sum(played["cause"] == "turn_limit" for played in games),
        "quartiles_of_steps": statistics.quantiles(len(played["steps"]) for played in games),
    }
