"""How fair rules are under strong play."""

import os
from typing import Literal, TypedDict

from . import _native
from ._arguments import flattened, position_of, seconds_of, unsigned
from ._native import Game, Position
from ._train import print_notice, require_training

Start = str | Game | Position


class SideResults(TypedDict):
    """Games of an agent against itself. Shares are from 0 to 1, and intervals are 95%."""

    first_side_score: float
    """Player 0's share of the points."""
    low: float
    high: float
    draws: float
    draws_low: float
    draws_high: float
    cut_off: float
    """The share that the turn limit ended."""
    length: list[int]
    """The lower quartile, the median and the upper quartile of their steps."""
    games: int
    distinct: int


class BalanceStage(SideResults):
    agent: Literal["random", "network", "perfect"]
    seconds: float | None
    sims: int | None


class FirstStep(TypedDict):
    step: str
    score: float
    """What the player who makes it can expect."""


class Fairness(SideResults):
    """One set of rules. Its own figures are those of the last stage of its `trend`."""

    spec: str
    name: str
    """The spec, with any position or steps that the games start from."""
    sides: list[str]
    exact: bool
    settled: bool
    doubt: str | None
    """Why it has not settled."""
    from_zoo: bool
    trend: list[BalanceStage]
    first_steps: list[FirstStep]
    first_steps_after: list[str]
    folder: str
    picture: str


class Balance(TypedDict):
    specs: list[Fairness]
    fairest: str | None
    """The `name` of the one that is nearer to an even score than each of the others, by their intervals."""
    seconds: float
    interrupted: bool
    text: str
    """As the command prints it."""
    svg: str


def balance(
    *specs: Start | list[Start] | tuple[Start, ...],
    minutes: float = 2,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Balance:
    """Tells how fair each spec is under strong play, or each position, in about so many `minutes` for each.

    It trains an agent, which plays `games` against itself at each of four stages. The runs are kept in `out`
    (`runs/balance`), and a later call goes on with them.
    """
    require_training()
    given: list[Start] = flattened(specs)
    starts = [position_of(one) for one in given]
    settings = {
        "out": None if out is None else os.fspath(out),
        "seconds": seconds_of(minutes),
        **{name: unsigned(name, value) for name, value in {"games": games, "seed": seed, "threads": threads}.items()},
    }
    result: Balance = _native.balance(starts, settings, print_notice)
    return result
