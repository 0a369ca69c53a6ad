"""Exact values."""

from typing import Literal, TypedDict

from . import _native
from ._arguments import position_of
from ._native import Game, Position


class Extras(TypedDict, total=False):
    values: dict[str, float]
    """With `each_step`, the value of each legal step for the player to move, the best first."""
    margins: dict[str, int]
    """Beside those, each step's final lead for that player, where the game has one."""
    start: str
    """The position that the steps began from, if it was set up."""


class Solution(Extras):
    value: float
    """For player 0, from −1 to 1."""
    result: Literal["0", "1", "draw"] | None
    """None if dice will decide."""
    turns: int | None
    margin: int | None
    """Player 0's final lead when both sides play for it. None if the game has none, or it is beyond the budget."""
    method: str
    positions: int | None
    spec: str
    steps: list[str]


def solve(position: str | Game | Position, *, each_step: bool = False, budget: float | None = None) -> Solution:
    """The value with best play of a position, a record or a game's start.

    What needs more than `budget` gigabytes (4) raises `ValueError`. The table of the last game solved stays in memory.
    """
    solution: Solution = _native.solve(position_of(position), each_step, budget)
    return solution
