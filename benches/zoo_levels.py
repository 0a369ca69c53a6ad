"""Finds a network's levels, about 200 Elo apart, and rates them.

All levels lie on one path, which a `skill` counts along: the bare network with ever less noise, then ever more search.
"""

import math
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from command import Tavola

# A lead that is within NEAR of the GAP is taken. So is a smaller one, down to FEWEST, where the path ends.
GAP, NEAR, FEWEST = 200, 70, 100
MOST_NOISE, LEAST_NOISE = 256, 0.25
BARE = math.log2(MOST_NOISE / LEAST_NOISE)
# The top level has the most simulations, within these, at which its game against itself takes GAME_SECONDS of a core.
TOP_SIMS, GAME_SECONDS = (256, 4096), 1.5
# A match is to take about this long on a core, within these pairs.
MATCH_SECONDS, PAIRS = 20, (40, 200)
TRIES = 6
YARDSTICK = "mcts:sims=100"

Lead = dict[str, Any]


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

    def lead(self, skill: float, opponent: str) -> Lead:
        """In games of their own. The dear levels play fewer."""
        self.seed += 1
        pair_seconds = 2 * self.seconds_per_sim * (effort(skill)["sims"] + 1)
        games = 2 * round(within(MATCH_SECONDS / pair_seconds, PAIRS))
        match = self.tavola("match", self.spec, self.agent(skill), opponent, "--games", games, "--seed", self.seed)
        return {key: match[key] for key in ("elo", "low", "high", "games")}

    def levels(self) -> list[dict[str, Any]]:
        """Each has its lead over the one before, and the first its lead over `random`.

        The first is the strongest that clearly loses to the yardstick, so that it is as little random as can be.
        """
        skill, against_mcts = self.search(YARDSTICK, -GAP, 0, BARE / 2)
        lead = self.lead(skill, "random")
        elo, stride = lead["elo"], 1.0
        levels = [{**effort(skill), "elo": round(elo), "lead": lead, "against_mcts": against_mcts}]
        while skill < self.top:
            below = skill
            skill, lead = self.search(self.agent(below), GAP, below, below + stride)
            if skill == self.top and lead["elo"] < FEWEST:
                break
            elo += lead["elo"]
            stride = (skill - below) * GAP / max(FEWEST, lead["elo"])
            levels.append({**effort(skill), "elo": round(elo), "lead": lead})
        return levels

    def search(self, opponent: str, wanted: float, least: float, guess: float) -> tuple[float, Lead]:
        """The skill above the least whose lead came nearest to what is wanted, and that lead."""
        low = (least, min(0.0, 2 * wanted))
        high: tuple[float, float] | None = None
        tried: dict[float, Lead] = {}
        while high is None or len(tried) < TRIES:
            # Less than half a stride would leave no room for the top as a level of its own.
            if high is None and guess + (guess - least) / 2 > self.top:
                guess = self.top
            tried[guess] = self.lead(guess, opponent)
            elo = tried[guess]["elo"]
            if abs(elo - wanted) <= NEAR or (guess == self.top and elo < wanted):
                return guess, tried[guess]
            low, high = ((guess, elo), high) if elo < wanted else (low, (guess, elo))
            if high is None:
                guess = least + (guess - least) * (min(2.0, wanted / elo) if wanted > 0 and elo > 0 else 1.5)
            else:
                guess = low[0] + (high[0] - low[0]) * (wanted - low[1]) / (high[1] - low[1])
        # Half the lead is as far off as twice the lead.
        return min(tried.items(), key=lambda found: abs(math.log(max(found[1]["elo"] / wanted, 1e-3))))


def within(value: float, limits: tuple[int, int]) -> float:
    return max(limits[0], min(limits[1], value))
