"""Matches and ladders. Their results are the dictionaries that the commands print with `--json`."""

import os
from numbers import Real
from typing import Any, TypedDict

from . import _native
from ._agent import AgentLike, entrants, subject_of
from ._arguments import GameLike, Openings, game_of, openings_of, seconds_of, unsigned


class Estimate(TypedDict):
    """Elo, and its 95% interval."""

    elo: float
    low: float
    high: float


class Recorded(TypedDict, total=False):
    records: list[dict[str, Any]]
    """Every game, if `records=True` asked for them: `spec`, `steps`, `players`, `result` and more."""


class MatchResult(Estimate, Recorded):
    """From the first agent's view. Pairs with a forfeit are left out of every figure."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    score_low: float
    score_high: float
    los: float
    score_by_side: list[float | None]
    score_by_side_low: list[float | None]
    score_by_side_high: list[float | None]
    first_side_score: float
    first_side_low: float
    first_side_high: float
    pairs: list[float]
    sprt: dict[str, Any] | None
    forfeits: list[dict[str, Any]]
    ms_per_step: list[float]
    clock: dict[str, float] | None
    search_threads: list[int]
    interrupted: bool
    spec: str
    agents: list[str]
    seed: int


class Rating(Estimate):
    agent: str
    budget: str | None
    games: int
    score: float | None
    score_by_side: list[float | None]
    los: float | None
    mistake_rate: float | None
    forfeits: int
    identity: str
    training: dict[str, Any] | None
    superseded: bool
    bridge: bool


class Standings(Recorded):
    spec: str
    games: int
    ratings: list[Rating]
    """Best first, with `random` at 0."""
    advantage: Estimate
    first_side_score: float | None
    draw_rate: float
    crosstable: list[dict[str, Any]]
    warnings: list[str]


def match(
    game: GameLike,
    a: AgentLike,
    b: AgentLike,
    *,
    games: int | None = None,
    sprt: tuple[float, float] | None = None,
    clock: float | tuple[float, float] | None = None,
    search_threads: tuple[int, int] = (1, 1),
    openings: Openings | None = None,
    records: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> MatchResult:
    """Plays `a` against `b`, in pairs of games with the sides swapped: 100 games, unless `games` says otherwise.

    With `sprt=(elo0, elo1)` it stops as soon as the games decide between the two, after 100,000 at most.

    `clock` is each player's seconds for a game, or `(seconds, increment)`. An agent that has no budget of its own then
    plays by it. `search_threads` are the threads of `a`'s and of `b`'s search, out of `threads`.

    Games start from `openings`: a file of records, or a list of positions or their texts. By default they are random.
    """
    settings = {
        "sprt": sprt,
        "clock": _clock(clock),
        "search_threads": [unsigned("search_threads", count) for count in _two("search_threads", search_threads)],
        "openings": openings_of(openings),
        **_shared_settings(games, records, seed, threads),
    }
    result: MatchResult = _native.play_match(game_of(game), entrants(a, b), settings)
    return result


def ladder(
    subject: GameLike | os.PathLike[str],
    *agents: AgentLike,
    out: str | os.PathLike[str] | None = None,
    games: int | None = None,
    minutes: float | None = None,
    top: int = 1000,
    sims: int | None = None,
    checkpoints: int = 100,
    openings: Openings | None = None,
    records: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Standings:
    """Rates `agents` at a game, or with a run folder's checkpoints, on one scale with `random` at 0.

    It plays `games` in all, or for `minutes`: by default 200 games an agent, within five minutes. They are kept in
    `out` or in the run's folder, and a later call goes on from them. `top` is the simulations of the strongest `mcts`
    level that it may add. Of a run, so many `checkpoints` play. They and any other network that
    has no budget of its own get `sims` simulations a step. `openings` are as in `match`.
    """
    settings = {
        "out": None if out is None else os.fspath(out),
        "seconds": seconds_of(minutes),
        "top": unsigned("top", top, 32),
        "sims": unsigned("sims", sims, 32),
        "checkpoints": unsigned("checkpoints", checkpoints),
        "openings": openings_of(openings),
        **_shared_settings(games, records, seed, threads),
    }
    text = subject_of(subject)
    result: Standings = _native.ladder(text, entrants(*agents), settings)
    return result


def _two(name: str, values: object) -> list[Any]:
    if not isinstance(values, tuple | list) or len(values) != 2 or not all(isinstance(v, Real) for v in values):
        raise TypeError(f"{name} takes two numbers, such as (2, 1), not {values!r}")
    return list(values)


def _clock(clock: object) -> list[float] | None:
    return None if clock is None else _two("clock", (clock, 0) if isinstance(clock, Real) else clock)


def _shared_settings(games: int | None, records: bool, seed: int | None, threads: int | None) -> dict[str, Any]:
    if not isinstance(records, bool):
        raise TypeError("records is True or False; the games come back in the result")
    numbers = {"games": games, "seed": seed, "threads": threads}
    return {"records": records} | {name: unsigned(name, value) for name, value in numbers.items()}
