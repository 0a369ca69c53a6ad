"""Thousands of games, stepped in one call."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import GameLike, game_of, seed_or_random, start_text, unsigned, whole
from ._table import Controls


@dataclass(frozen=True, eq=False)
class TimeSteps:
    """A row for each game. The arrays are new in every call, and yours to keep or change.

    Where a game has just ended, `players`, `observations` and `masks` are already the next game's.
    """

    players: NDArray[np.int8]
    """Who is to move."""
    observations: NDArray[np.float32]
    """Games × planes × ranks × files, as the player to move sees each."""
    masks: NDArray[np.bool_]
    """Games × actions."""
    rewards: NDArray[np.float32]
    """Games × 2, for players 0 and 1."""
    terminated: NDArray[np.bool_]
    """The game has just ended, by its rules or by the turn limit."""
    truncated: NDArray[np.bool_]
    """It was the turn limit that ended it."""
    final_observations: NDArray[np.float32]
    """A row for each game that ended only, in their order, as the player who made its last step sees it."""


class VecEnv:
    """`count` games whose players are both the caller's. A game that ends is replaced within the same call.

    It runs on the calling thread, without the GIL. For more cores, give each thread its own.
    """

    def __init__(self, game: GameLike, count: int, *, continuous: bool = False) -> None:
        self.game, self.count = game_of(game), whole("count", count, 1, 2**31)
        self._controls = Controls(self.game) if continuous else None
        self._batch = _native.Batch(self.game, self.count)
        self._is_seeded = False

    def reset(self, seed: int | None = None, *, start: str | _native.Position | None = None) -> TimeSteps:
        """Begins all the games anew. Without a seed, the dice go on from where they were.

        With a `start`, every game begins there until the next reset: at a `Position`, its text, or a record's end.
        """
        checked = unsigned("seed", seed) if self._is_seeded else seed_or_random(seed)
        arrays = self._batch.reset(checked, start_text(start))
        self._is_seeded = True
        return TimeSteps(*arrays)

    def step(self, actions: ArrayLike) -> TimeSteps:
        """Makes one step in each game. If any action is illegal, it raises `ValueError` and makes none."""
        if not self._is_seeded:
            raise ValueError("call `reset` before the first step")
        if self._controls:
            return TimeSteps(*self._batch.step_controls(self._controls.unscaled(actions, self.count)))
        given = np.asarray(actions)
        if given.dtype.kind not in "iu" or given.ndim != 1:
            raise ValueError(f"give {self.count} whole numbers, not {given.dtype} in the shape {given.shape}")
        return TimeSteps(*self._batch.step(np.require(given, np.int64, "A")))

    def sample(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game. The seed of `reset` fixes these too."""
        if self._controls:
            raise ValueError("continuous actions have no mask to sample from; draw any numbers from -1 to 1")
        return self._batch.sample()

    def position(self, index: int) -> _native.Position:
        """Where one of the games stands."""
        return self._batch.position(index)

    def __len__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        return f"VecEnv({self.game.spec!r}, {self.count})"
