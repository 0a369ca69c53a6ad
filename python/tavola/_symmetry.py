"""A game's symmetries, on arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import GameLike, game_of, whole


class Symmetry:
    """One of a game's symmetries, from 0, which is the identity, to below `game.symmetry_count`.

    Applied to an observation and to its actions alike, it gives another position of the same worth.
    """

    def __init__(self, game: GameLike, number: int) -> None:
        self.game = game_of(game)
        self.number = whole("the symmetry's number", number, 0, self.game.symmetry_count - 1)
        features, self._images = _native.relabelling(self.game, self.number)
        self._feature_sources, self._action_sources = np.argsort(features), np.argsort(self._images)

    def observations(self, observations: ArrayLike) -> NDArray[Any]:
        """The image of one observation, or of each of many."""
        array = _ending_in(self.game.shape, observations)
        images: NDArray[Any] = array.reshape(-1, len(self._feature_sources))[:, self._feature_sources]
        return images.reshape(array.shape)

    def policies(self, policies: ArrayLike) -> NDArray[Any]:
        """The same for whatever has a number for each action, such as masks and logits."""
        images: NDArray[Any] = _ending_in((self.game.action_count,), policies)[..., self._action_sources]
        return images

    def action(self, action: int) -> int:
        return self._images[whole("an action", action, 0, self.game.action_count - 1)]

    def __repr__(self) -> str:
        return f"Symmetry({self.game.spec!r}, {self.number})"


def _ending_in(shape: tuple[int, ...], values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape[-len(shape) :] != shape:
        raise ValueError(f"the array's shape must end in {shape}, and it is {array.shape}")
    return array
