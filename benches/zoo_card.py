"""What a zoo agent's card says: how it was trained, and how it plays."""

import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomllib
from command import Tavola
from zoo_plan import CORES

Card = dict[str, Any]
SEED = 1
# The time for a step, where both sides have the same.
MS = 5
# A match of the few games stands if it settles its question. Otherwise the many are played, from other openings.
FEW_GAMES, MANY_GAMES = 60, 200
AGAINST_MCTS = 0.8
RESULTS = ("games", "wins", "draws", "losses", "score", "score_low", "score_high", "score_by_side")


def measure(tavola: Tavola, game: str, run: Path, model: Path, facts: Card) -> Card:
    """A card with the facts of the training, and all that is quick to measure."""
    return {
        "version": 1,
        "config": tomllib.loads((run / "config.toml").read_text()),
        **{key: facts[key] for key in ("start", "cpu", "kernels", "threads", "seconds", "games", "samples")},
        "bare_against_random": match(tavola, game, f"{model}:sims=0", "random", 1000)[0],
        "solved": against_truth(tavola, game, model),
        "self_play": self_play(tavola, game, f"{model}:sims=32"),
        "variants": {},
        "rivals": {},
    }


def balance(tavola: Tavola, game: str, runs: Path) -> Card:
    found = tavola("balance", game, "--minutes", 0.5, "--seed", SEED, "--out", runs / "balance")["specs"][0]
    return {key: found[key] for key in ("first_side_score", "low", "high", "draws", "exact", "settled")}


def training_of(model: Path) -> Card:
    """The counts in a model's own header. They are below its run's where an earlier checkpoint is the best."""
    with model.open("rb") as file:
        metadata = json.loads(file.read(int.from_bytes(file.read(8), "little")))["__metadata__"]
    counts: Card = json.loads(metadata["tavola"])["header"]["card"]
    return counts


def against_the_last(tavola: Tavola, spec: str, model: Path, last: Path) -> Card:
    return until_clear(tavola, spec, model, f"{last}:ms={MS}", lambda result: result["low"] > 0)


def against_mcts(tavola: Tavola, spec: str, model: Path) -> Card:
    return until_clear(tavola, spec, model, f"mcts:ms={MS}", lambda result: result["score_low"] >= AGAINST_MCTS)


def against_rival(tavola: Tavola, spec: str, model: Path, agent: str) -> Card:
    """An agent with `{ms}` in its name gets the usual time. Against any other, the network gets what that one takes."""
    if "{ms}" in agent:
        return timed(tavola, spec, f"{model}:ms={MS}", agent.replace("{ms}", str(MS)), MANY_GAMES)
    theirs = timed(tavola, spec, f"{model}:ms={MS}", agent, 4)["ms_per_step"][1]
    return timed(tavola, spec, f"{model}:ms={max(1, round(theirs))}", agent, FEW_GAMES)


def until_clear(tavola: Tavola, spec: str, model: Path, opponent: str, is_clear: Callable[[Card], bool]) -> Card:
    result = timed(tavola, spec, f"{model}:ms={MS}", opponent, FEW_GAMES)
    return result if is_clear(result) else timed(tavola, spec, f"{model}:ms={MS}", opponent, MANY_GAMES, SEED + 1)


def timed(tavola: Tavola, spec: str, agent: str, opponent: str, games: int, seed: int = SEED) -> Card:
    result = tavola("match", spec, agent, opponent, "--games", games, "--seed", seed, "--threads", CORES)
    return {key: result[key] for key in (*RESULTS, "elo", "low", "high", "ms_per_step")}


def match(tavola: Tavola, game: str, agent: str, opponent: str, games: int) -> tuple[Card, list[Any]]:
    """The agent's results, and the records."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "games.jsonl"
        flags = ("--games", games, "--seed", SEED, "--threads", CORES, "--records", file)
        result = tavola("match", game, agent, opponent, *flags)
        return {key: result[key] for key in RESULTS}, [json.loads(line) for line in file.read_text().splitlines()]


def against_truth(tavola: Tavola, game: str, model: Path) -> Card | None:
    if tavola.refuses("solve", game):
        return None
    mistakes = tavola("solve", game, "--agent", f"{model}:sims=200", "--seed", SEED, "--positions", 5000)
    return {"mistakes": {key: mistakes[key] for key in ("rate", "low", "high", "positions")}}


def self_play(tavola: Tavola, game: str, agent: str) -> Card:
    records = match(tavola, game, agent, agent, 300)[1]
    games = tavola.lines("replay", "-", stdin="\n".join(map(json.dumps, records)))
    return {
        "games": len(games),
        "player_0_wins": sum(played["result"] == "0" for played in games),
        "draws": sum(played["result"] == "draw" for played in games),
        "ended_by_limit": sum(played["cause"] == "turn_limit" for played in games),
        "quartiles_of_steps": statistics.quantiles(len(played["steps"]) for played in games),
    }
