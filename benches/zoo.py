"""Train the zoo's agents, rate them, and write their cards and the table in docs/zoo.md.

    python benches/zoo.py --binary target/release/tavola [GAME...]

With no game named it does all that have no model yet. Naming a game redoes it. A run that was cut short goes on, and
`--minutes 30` takes one further. Build again afterwards, to embed the models.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import tomllib
from command import Tavola

ROOT = Path(__file__).resolve().parents[1]
ZOO, PAGE = ROOT / "models/zoo", ROOT / "docs/zoo.md"
MARK = "<!-- The table is written by benches/zoo.py. -->\n"
SEED, THREADS = 1, 2
SOLVED = ("l-game", "trippples", "tiko", "columns-and-rows")


def train(tavola: Tavola, game: str, minutes: float, runs: Path) -> Path:
    folder = runs / game
    # A run that has its games already only reports.
    done = tavola("train", game, "--out", folder, "--games", 1)["seconds"] if folder.exists() else 0
    if done < 60 * minutes - 10:
        tavola("train", game, "--out", folder, "--minutes", minutes - done / 60, "--seed", SEED, "--threads", THREADS)
    return folder


def score(tavola: Tavola, game: str, agent: str, opponent: str, games: int) -> dict[str, Any]:
    match = tavola("match", game, agent, opponent, "--games", games, "--seed", SEED)
    return {key: match[key] for key in ("games", "wins", "draws", "losses", "score", "score_low", "score_high")}


def self_play(tavola: Tavola, game: str, agent: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "games.jsonl"
        tavola("match", game, agent, agent, "--games", 400, "--seed", SEED, "--records", file)
        games = tavola.lines("replay", file)
    return {
        "games": len(games),
        "player_0_score": statistics.fmean({"0": 1, "draw": 0.5, "1": 0}[played["result"]] for played in games),
        "draws": statistics.fmean(played["result"] == "draw" for played in games),
        "ended_by_limit": statistics.fmean(played["cause"] == "turn_limit" for played in games),
        "median_steps": statistics.median(len(played["steps"]) for played in games),
    }


def card(tavola: Tavola, game: str, folder: Path, model: Path) -> dict[str, Any]:
    summary = tavola("train", game, "--out", folder, "--games", 1)
    solved = tavola("solve", game, "--agent", f"{model}:sims=200", "--seed", SEED) if game in SOLVED else None
    return {
        "version": 1,
        "config": tomllib.loads((folder / "config.toml").read_text()),
        "cpu": tavola("bench", game, "--seconds", 0.01)["cpu"],
        "threads": THREADS,
        **{key: summary[key] for key in ("seconds", "games", "samples", "strength")},
        "against_mcts": score(tavola, game, f"{model}:ms=50", "mcts:ms=50", 100),
        "bare_against_random": score(tavola, game, f"{model}:sims=0", "random", 400),
        "mistakes": solved and {key: solved[key] for key in ("rate", "low", "high", "positions")},
        "self_play": self_play(tavola, game, f"{model}:sims=64"),
    }


def row(game: str, card: dict[str, Any]) -> str:
    def share(result: dict[str, Any], wanted: float) -> str:
        text = f"{result['score']:.1%} ({result['score_low']:.1%} to {result['score_high']:.1%})"
        return text if result["score"] >= wanted else f"**{text}, short of {wanted:.0%}**"

    mistakes, own = card["mistakes"], card["self_play"]
    cells = [f"`{game}`", f"{card['seconds'] / 60:.0f}", share(card["against_mcts"], 0.9)]
    cells += [share(card["bare_against_random"], 0.95), f"{mistakes['rate']:.1%}" if mistakes else ""]
    cells += [f"{own[key]:.0%}" for key in ("player_0_score", "draws", "ended_by_limit")]
    return f"| {' | '.join(cells)} | {own['median_steps']:.0f} |\n"


def write_table(games: list[str]) -> None:
    cards = {game: json.loads(path.read_text()) for game in games if (path := ZOO / f"{game}.json").exists()}
    table = (
        "\n| game | minutes | against `mcts` | bare, against `random` | mistakes | player 0 | draws | limit | steps |\n"
    )
    table += "| --- " * 9 + "|\n" + "".join(row(game, card) for game, card in cards.items())
    missing = ", ".join(f"`{game}`" for game in games if game not in cards)
    opening = PAGE.read_text().split(MARK)[0]
    PAGE.write_text(opening + MARK + (table if cards else "") + (f"\nNo model yet: {missing}.\n" if missing else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--minutes", type=float, default=10, help="of training in all, for each game")
    parser.add_argument("--runs", type=Path, default=Path("runs/zoo"))
    options = parser.parse_args()
    tavola = Tavola(options.binary)
    games = [game["name"] for game in tavola("games")]
    if unknown := set(options.games) - set(games):
        parser.error(f"there is no game {', '.join(unknown)}; the games are {', '.join(games)}")
    for game in options.games or [game for game in games if not (ZOO / f"{game}.json").exists()]:
        folder, model = train(tavola, game, options.minutes, options.runs), ZOO / f"{game}.safetensors"
        tavola("export", folder, "--out", model, "--half")
        finished = card(tavola, game, folder, model)
        (ZOO / f"{game}.json").write_text(json.dumps(finished, indent=2) + "\n")
        write_table(games)
        print(row(game, finished), end="", flush=True)


if __name__ == "__main__":
    main()
