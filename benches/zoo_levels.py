"""Finds a network's levels, about 200 Elo apart, and rates them.

All levels lie on one path, which a `skill` counts along: the bare network with ever less noise, then ever more search.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from command import Tavola

GAP, NEAR, FEWEST, MOST = 200, 45, 100, 400
# A last step up is kept if it is at least this, and otherwise joins the one before.
LEAST_GAP = 140
MOST_NOISE, LEAST_NOISE = 256, 0.25
BARE = math.log2(MOST_NOISE / LEAST_NOISE)
# The top level has the most simulations, within these, at which its game against itself takes GAME_SECONDS of a core.
TOP_SIMS, GAME_SECONDS = (256, 4096), 1.5
# A trial match is to take about this long on a core, within these pairs.
MATCH_SECONDS, PAIRS = 10, (20, 100)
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

    @cached_property
    def seconds_per_sim(self) -> float:
        """Over a whole game."""
        games, sims, started = 8, 64, time.monotonic()
        self.tavola("match", self.spec, *[self.agent(BARE + math.log2(sims))] * 2, "--games", games, "--threads", 1)
        return (time.monotonic() - started) / games / sims

    @cached_property
    def top(self) -> float:
        return BARE + round(math.log2(within(GAME_SECONDS / self.seconds_per_sim, TOP_SIMS)))

    def agent(self, skill: float) -> str:
        return "{model}:sims={sims},noise={noise}".format(model=self.model, **effort(skill))

    def lead(self, skill: float, opponent: str, care: int = 1) -> dict[str, Any]:
        """In games of their own. The dear levels play fewer."""
        self.seed += 1
        pair_seconds = 2 * self.seconds_per_sim * (effort(skill)["sims"] + 1)
        games = care * 2 * round(within(MATCH_SECONDS / pair_seconds, PAIRS))
        match = self.tavola("match", self.spec, self.agent(skill), opponent, "--games", games, "--seed", self.seed)
        return {key: match[key] for key in ("elo", "low", "high", "games")}

    def levels(self) -> list[dict[str, Any]]:
        """Each has its lead over the one before in fresh games, and the first its lead over `random`."""
        skills = self.skills()
        levels: list[dict[str, Any]] = []
        below, elo, tried = "random", 0.0, 0.0
        ahead = skills[::-1]
        while ahead:
            skill = ahead.pop()
            lead = self.lead(skill, below, care=2)
            # Luck misleads the search both ways. A wide gap gets a level in its middle, and a narrow one is left out.
            if levels and lead["elo"] > MOST and effort(middle := (tried + skill) / 2) != effort(tried):
                ahead += [skill, middle]
                continue
            tried = skill
            if levels and lead["elo"] < FEWEST:
                continue
            below, elo = self.agent(skill), elo + lead["elo"]
            levels.append({**effort(skill), "elo": round(elo), "lead": lead})
        levels[0]["against_mcts"] = self.lead(skills[0], YARDSTICK, care=2)
        return levels

    def skills(self) -> list[float]:
        """The first is the strongest that clearly loses to the yardstick, so that it is as little random as can be."""
        top = self.top
        skills = [search(lambda skill: self.lead(skill, YARDSTICK)["elo"], -GAP, (0, top), BARE / 2)[0]]
        stride = 1.0
        while skills[-1] < top:
            last = skills[-1]
            skill, gap = search(self.lead_over(last), GAP, (last, top), min(top, last + stride))
            if skill == top and gap < LEAST_GAP:
                return [*skills[:-1], top] if len(skills) > 1 else skills
            skills.append(skill)
            stride = skill - last
        return skills

    def lead_over(self, lower: float) -> Callable[[float], float]:
        return lambda skill: self.lead(skill, self.agent(lower))["elo"]


def within(value: float, limits: tuple[int, int]) -> float:
    return max(limits[0], min(limits[1], value))


def search(
    elo_of: Callable[[float], float], wanted: float, skills: tuple[float, float], guess: float
) -> tuple[float, float]:
    """The skill between these whose Elo is as wanted, or else the top; and the Elo that it is thought to have."""
    least, top = skills
    low = (least, min(0.0, 2 * wanted))
    high: tuple[float, float] | None = None
    tries = 0
    while True:
        elo = elo_of(guess)
        if abs(elo - wanted) <= NEAR or (guess == top and elo < wanted):
            return guess, elo
        low, high = ((guess, elo), high) if elo < wanted else (low, (guess, elo))
        if high is None:
            guess = min(top, least + (guess - least) * (min(2.0, wanted / elo) if wanted > 0 and elo > 0 else 1.5))
            continue
        guess = low[0] + (high[0] - low[0]) * (wanted - low[1]) / (high[1] - low[1])
        tries += 1
        if tries == TRIES:
            return guess, wanted
