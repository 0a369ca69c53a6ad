"""Files of games, and their review."""

import os
from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict

from . import _native
from ._agent import Agent, agent_of, house_agent
from ._arguments import GameLike, unsigned
from ._native import Position


def read(path: str | os.PathLike[str], game: GameLike | None = None) -> Iterator[Position]:
    """The games of a file in any format that `tavola replay` reads, one at a time. `game` is for those that name none.

    A game that cannot be read raises `ValueError`. In another program's format, the next can still be read.
    """
    return _native.Records(os.fspath(path), game)


def write(path: str | os.PathLike[str], games: Position | Iterable[Position]) -> None:
    """Saves games in the format of the file's ending: .txt, .jsonl, .pgn, .ggf, .obf, .sgf, .hexworld or .psq."""
    _native.write(os.fspath(path), [games] if isinstance(games, Position) else list(games))


class ReviewedStep(TypedDict):
    step: str
    actor: Literal[0, 1, "chance"]
    best: str | None
    value: float
    """Before the step, from −1 to 1, for the player who makes it. For chance's, it is player 0's."""
    loss: float
    """How much of `value` the step gave away, from 0 to 2."""
    mark: Literal["inaccuracy", "mistake", "blunder"] | None
    line: list[str]
    """`best`, and the best play that was found after it."""
    exact: bool
    margin: int | None
    margin_loss: int | None


class Origin(TypedDict, total=False):
    start: str
    players: list[str]


class Review(Origin):
    spec: str
    steps: list[ReviewedStep]
    values: list[float]
    """Player 0's value before each step, and after the last."""
    result: Literal["0", "1", "draw"] | None
    reason: str | None
    agent: str
    text: str
    """The graph and the mistakes, as the command prints them."""
    annotated: dict[str, str]
    """The record with its remarks, as "txt", "pgn" and, for Hex and Gomoku, "sgf"."""


def review(
    game: str | Position,
    agent: str | os.PathLike[str] | Agent | None = None,
    *,
    seed: int | None = None,
    threads: int | None = None,
) -> Review:
    """Judges every step of a game, and exactly where the solver reaches. The judge is by default the zoo's agent."""
    position = game if isinstance(game, Position) else Position(game)
    judge = (house_agent(position.game, "judge") if agent is None else agent_of(agent, position.game))._player
    if not isinstance(judge, _native.Agent):
        raise TypeError("a function gives steps but no values; review with a network, `mcts` or `perfect`")
    result: Review = judge.review(position, unsigned("seed", seed), unsigned("threads", threads))
    return result
