"""Checks of what users pass, with errors that say what would be right."""

import operator
import secrets
from typing import SupportsIndex

from ._native import Game

GameLike = str | Game


def game_of(game: GameLike) -> Game:
    return game if isinstance(game, Game) else Game(game)


def whole(name: str, value: SupportsIndex, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def unsigned(name: str, value: SupportsIndex | None, bits: int = 64) -> int | None:
    """A value that fits its Rust type. The job checks its range."""
    return None if value is None else whole(name, value, 0, 2**bits - 1)


def seed_or_random(seed: SupportsIndex | None) -> int:
    checked = unsigned("seed", seed)
    return secrets.randbits(32) if checked is None else checked


def seconds_of(minutes: float | None) -> float | None:
    most = 525_600
    if minutes is not None and not 0 < minutes <= most:
        raise ValueError(f"minutes must be above 0 and up to {most}, not {minutes}")
    return None if minutes is None else 60 * minutes
