"""Finds a network's levels, about 200 Elo apart, and rates them.

All levels lie on one path, which a `skill` counts along: the bare network with ever less noise, then ever more search.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from command import Tavola

GAP, NEAR, FEWEST = 200, 45, 100
# A last step up is kept if it is at least this, and otherwise joins the one before.
LEAST_GAP = 140
MOST_NOISE, LEAST_NOISE = 64, 0.25
BARE = math.log2(MOST_NOISE / LEAST_NOISE)
MOST_SIMS = 4096
TOP = BARE + math.log2(MOST_SIMS)
TRIES = 4
YARDSTICK = "mcts:sims=100"


def effort(skill: float) -> dict[str, Any]:
    if skill <= BARE:
        return {"sims": 0, "noise": float(f"{MOST_NOISE / 2**skill:.3g}")}
    return {"sims": round(2 ** (skill - BARE)), "noise": LEAST_NOISE}


@dataclass
class Calibration:
    tavola: Tavola
    spec: str
    model: Path
    seed: int = 0

    def agent(self, skill: float) -> str:
        return "{model}:sims={sims},noise={noise}".format(model=self.model, **effort(skill))

    def lead(self, skill: float, opponent: str, care: int = 1) -> dict[str, Any]:
        """In games of their own. The dear levels play fewer."""
        self.seed += 1
        games = care * 2 * max(30, min(100, 5000 // max(1, effort(skill)["sims"])))
        match = self.tavola("match", self.spec, self.agent(skill), opponent, "--games", games, "--seed", self.seed)
        return {key: match[key] for key in ("elo", "low", "high", "games")}

    def levels(self) -> list[dict[str, Any]]:
        """Each has its lead over the one before in fresh games, and the first its lead over `random`."""
        skills = self.skills()
        levels: list[dict[str, Any]] = []
        below, elo = "random", 0.0
        for skill in skills:
            lead = self.lead(skill, below, care=2)
            # The search was misled by luck, and the next level is near enough without this one.
            if levels and lead["elo"] < FEWEST:
                continue
            below, elo = self.agent(skill), elo + lead["elo"]
            levels.append({**effort(skill), "elo": round(elo), "lead": lead})
        levels[0]["against_mcts"] = self.lead(skills[0], YARDSTICK, care=2)
        return levels

    def skills(self) -> list[float]:
        """The first is the strongest that clearly loses to the yardstick, so that it is as little random as can be."""
        skills = [search(lambda skill: self.lead(skill, YARDSTICK)["elo"], -GAP, 0, 3.5)[0]]
        stride = 1.0
        while skills[-1] < TOP:
            last = skills[-1]
            skill, gap = search(self.lead_over(last), GAP, last, min(TOP, last + stride))
            if skill == TOP and gap < LEAST_GAP:
                return [*skills[:-1], TOP] if len(skills) > 1 else skills
            skills.append(skill)
            stride = skill - last
        return skills

    def lead_over(self, lower: float) -> Callable[[float], float]:
        return lambda skill: self.lead(skill, self.agent(lower))["elo"]


def search(elo_of: Callable[[float], float], wanted: float, least: float, guess: float) -> tuple[float, float]:
    """The skill above `least` whose Elo is as wanted, or else the top; and the Elo that it is thought to have."""
    low = (least, min(0.0, 2 * wanted))
    high: tuple[float, float] | None = None
    tries = 0
    while True:
        elo = elo_of(guess)
        if abs(elo - wanted) <= NEAR or (guess == TOP and elo < wanted):
            return guess, elo
        low, high = ((guess, elo), high) if elo < wanted else (low, (guess, elo))
        if high is None:
            guess = min(TOP, least + (guess - least) * (min(2.0, wanted / elo) if wanted > 0 and elo > 0 else 1.5))
            continue
        guess = low[0] + (high[0] - low[0]) * (wanted - low[1]) / (high[1] - low[1])
        tries += 1
        if tries == TRIES:
            return guess, wanted
