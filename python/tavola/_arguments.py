"""Checks of what users pass, with errors that say what would be right."""

import operator
import os
import secrets
from collections.abc import Iterable, Mapping
from typing import SupportsIndex, TypeVar

from ._native import Game, Position

T = TypeVar("T")
GameLike = str | Game
Openings = str | os.PathLike[str] | Iterable[str | Position]


def game_of(game: GameLike) -> Game:
    return game if isinstance(game, Game) else Game(game)


def flattened(arguments: Iterable[T | list[T] | tuple[T, ...]]) -> list[T]:
    """Each argument, or each member of one that is a list."""
    return [one for given in arguments for one in (given if isinstance(given, list | tuple) else [given])]


def position_of(position: str | Game | Position) -> Position:
    if isinstance(position, Position):
        return position
    return position.start() if isinstance(position, Game) else Position(position)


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


def start_text(start: object) -> str | None:
    if start is None or isinstance(start, str):
        return start
    if isinstance(start, Position):
        return start.record
    raise TypeError(f"a start is a Position or its text, not {type(start).__name__}")


def start_in(options: Mapping[str, object] | None) -> str | None:
    """Wrappers may pass options of their own, so the others are passed over."""
    return start_text((options or {}).get("start"))


def openings_of(openings: Openings | None) -> str | list[str | None] | None:
    """A file's path, or the text of each opening."""
    if isinstance(openings, str | os.PathLike):
        return os.fspath(openings)
    return None if openings is None else [start_text(opening) for opening in openings]
