"""A self-play reinforcement-learning lab for traditional board games.

>>> import tavola
>>> position = tavola.Position("hex:size=3 b2")
>>> tavola.Agent("mcts", position.game)(position) in position.legal
True

Bad input raises `ValueError` or `TypeError`, and any other failure `RuntimeError`.
"""

import dataclasses
from typing import TYPE_CHECKING

import gymnasium

from . import _gymnasium, _native
from ._agent import Agent, AgentLike, AnalysedStep, Analysis
from ._arguments import GameLike
from ._balance import Balance, BalanceStage, Fairness, balance
from ._command import main
from ._compare import Findings, compare
from ._export import Exported, export
from ._gymnasium import GymEnv
from ._native import Game, Position, games
from ._network import Network
from ._rating import Estimate, MatchResult, Rating, Standings, ladder, match
from ._records import Review, ReviewedStep, read, review, write
from ._rules import Rules, check, register
from ._samples import SampleArrays, Samples, read_replay, self_play
from ._solve import Solution, solve
from ._symmetry import Symmetry
from ._train import Checkpoint, Run, train
from ._vector import TimeSteps, VecEnv

if TYPE_CHECKING:
    from ._pettingzoo import Env

__version__ = _native.VERSION
__all__ = [
    "Agent",
    "AnalysedStep",
    "Analysis",
    "Balance",
    "BalanceStage",
    "Checkpoint",
    "Estimate",
    "Exported",
    "Fairness",
    "Findings",
    "Game",
    "GymEnv",
    "MatchResult",
    "Network",
    "Position",
    "Rating",
    "Review",
    "ReviewedStep",
    "Rules",
    "Run",
    "SampleArrays",
    "Samples",
    "Solution",
    "Standings",
    "Symmetry",
    "TimeSteps",
    "VecEnv",
    "balance",
    "check",
    "compare",
    "env",
    "export",
    "games",
    "gym_env",
    "ladder",
    "main",
    "match",
    "read",
    "read_replay",
    "register",
    "review",
    "self_play",
    "solve",
    "train",
    "write",
]


def env(game: GameLike, *, continuous: bool = False, render_mode: str | None = None) -> "Env":
    """A PettingZoo AEC environment, whose agents are `player_0` and `player_1`. It throws the dice itself."""
    # Importing PettingZoo changes the process's sound driver, so only those who use it do.
    from ._pettingzoo import Env

    return Env(game, continuous=continuous, render_mode=render_mode)


def gym_env(
    game: GameLike,
    opponent: AgentLike | None = None,
    *,
    side: int | None = None,
    continuous: bool = False,
    render_mode: str | None = None,
) -> GymEnv:
    """A Gymnasium environment against `opponent`: by default the zoo's agent, or `mcts` with a warning if it has none.

    The caller plays `side`, 0 or 1. By default each `reset` draws it.
    """
    made = GymEnv(game, opponent, side=side, continuous=continuous, render_mode=render_mode)
    arguments = {"game": made.game.spec, "opponent": opponent, "side": side, "continuous": continuous}
    registered = gymnasium.spec(_gymnasium.env_id(made.game.spec))
    made.spec = dataclasses.replace(registered, kwargs={**arguments, "render_mode": render_mode})
    return made


for _name in games():
    _gymnasium.register(_name)
