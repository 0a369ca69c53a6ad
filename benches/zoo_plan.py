"""Which networks the zoo has, and what each is trained on."""

from dataclasses import dataclass
from typing import Any

# These options change the board, so each value needs a network of its own.
BOARD = {"size", "files", "ranks", "track"}
# Each row begins from the usual board's network, and each further size in it from the one before.
SIZES = {"hex": [[9, 7], [13, 14, 19]], "gomoku": [[13, 15, 19]]}
# A network also plays the numbers between those that it has learnt.
NUMBERS = {
    "l-game": ["points=3", "points=10"],
    "puluc": ["pieces=1", "pieces=2", "pieces=10"],
    "carrom": ["slip=0", "slip=3", "points=25"],
}
# An outside engine sets the mark in these.
LONG_RUNS = {"othello", "hex", "gomoku"}
# Small, drawn or left to the dice: each gets one core, and two are trained at once.
ONE_CORE = {"columns-and-rows", "bridg-it", "quarto", "tiko", "l-game", "trippples", "tonkin", "kolowis", "puluc"}
# The mean over the release leaves these out; docs/zoo.md has the evidence.
SOLVED = {"columns-and-rows", "l-game", "tiko", "trippples", "bridg-it", "three-musketeers", "quarto", "fanorona"}
DRAWN_OR_SOLVED = SOLVED | {"gomoku", "tonkin", "alquerque", "kolowis"}
CORES = 2


@dataclass(frozen=True)
class Plan:
    name: str
    """Of its files."""
    spec: str
    mix: list[str]
    minutes: float
    parent: str | None = None
    """The network that it starts from."""

    @property
    def threads(self) -> int:
        return 1 if self.name in ONE_CORE else CORES


def plans(games: list[dict[str, Any]]) -> list[Plan]:
    """For the games as `tavola games` lists them. A parent comes before its other boards."""
    found = []
    for game in games:
        name, mix = game["name"], mix_of(game)
        found.append(Plan(name, name, mix, 60 if name in LONG_RUNS else 10))
        for sizes in SIZES.get(name, []):
            parent = name
            for size in sizes:
                found.append(Plan(f"{name}.{size}", f"{name}:size={size}", mix, 10, parent))
                parent = found[-1].name
    return found


def batches(chosen: list[Plan]) -> list[list[Plan]]:
    """Those of a batch share the cores."""
    small = [plan for plan in chosen if plan.threads == 1]
    shared = [small[first : first + CORES] for first in range(0, len(small), CORES)]
    return shared + [[plan] for plan in chosen if plan.threads > 1]


def mix_of(game: dict[str, Any]) -> list[str]:
    options = [option for option in game["options"] if option["name"] not in BOARD and "|" in option["accepts"]]
    choices = [(option, choice) for option in options for choice in option["accepts"].split("|")]
    changes = [f"{option['name']}={choice}" for option, choice in choices if choice != option["default"]]
    return changes + NUMBERS.get(game["name"], [])
