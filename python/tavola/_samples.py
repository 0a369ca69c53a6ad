"""Self-play and replay for a learner of one's own."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import GameLike, Openings, game_of, openings_of, seed_or_random, unsigned, whole
from ._native import Position
from ._network import CheckedNetwork, Floats, Network
from ._train import assignments, require_training


class SampleArrays(NamedTuple):
    """A row for each sample, in the view of the player who was to move."""

    observations: Floats
    masks: NDArray[np.bool_]
    policies: Floats
    """The target for the softmax of the legal actions' logits."""
    values: Floats
    """The value's target, from −1 to 1: a λ-return of the result and of the later searches."""
    results: Floats
    """How the game ended: 1, 0 or −1."""
    players: NDArray[np.int8]
    games: NDArray[np.int64]
    """The game's key in `Samples.records()`."""
    plies: NDArray[np.int32]
    """How many of its steps came before."""


class Samples:
    """The positions that were searched in some games. They take little memory until they are laid out as arrays."""

    def __init__(self, samples: "_native.Samples") -> None:
        self._samples = samples
        self.game = samples.game
        self.simulations = samples.simulations
        """Those that `self_play` made. A replay has None."""

    @staticmethod
    def join(parts: Iterable["Samples"]) -> "Samples":
        """The samples of them all, in order. Their games are numbered anew."""
        return Samples(_native.Samples.joined([part._samples for part in parts]))

    def __len__(self) -> int:
        return self._samples.count

    def __repr__(self) -> str:
        return f"<{len(self)} samples of {self.game.spec}>"

    def arrays(self, rows: ArrayLike | slice = slice(None), *, symmetry: ArrayLike = 0) -> SampleArrays:
        """All the samples, or these `rows`. `symmetry` is one's number, or a number for each row."""
        chosen = _indices("rows", np.arange(len(self))[rows] if isinstance(rows, slice) else rows)
        symmetries = _indices("symmetry", symmetry)
        if len(symmetries) not in (1, len(chosen)):
            raise ValueError(f"give one symmetry, or one for each of the {len(chosen)} rows, not {len(symmetries)}")
        return SampleArrays(*self._samples.arrays(chosen, np.resize(symmetries, len(chosen))))

    def draw(self, size: int, seed: int | np.random.Generator | None = None) -> SampleArrays:
        """So many random samples, each under a random symmetry."""
        size, rng = whole("size", size, 1, 10_000_000), np.random.default_rng(seed)
        if not self:
            raise ValueError("there are no samples to draw from")
        return self.arrays(
            rng.integers(len(self), size=size), symmetry=rng.integers(self.game.symmetry_count, size=size)
        )

    def records(self) -> dict[int, Position]:
        """Each game, by its number."""
        return dict(self._samples.records())


def self_play(
    network: Network,
    game: GameLike,
    *,
    games: int = 256,
    sims: int = 32,
    batch: int = 256,
    settings: Mapping[str, int | float] | None = None,
    openings: Openings | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Samples:
    """Plays `games` of a network against itself, with the search and the targets of Tavola's own training.

    `batch` games go on at once, and each call of the network has a position from every one of them. `settings` are
    those of training for self-play and its targets, as in `{"lambda": 1, "explore": 0}`.
    """
    require_training()
    checked = {
        "games": unsigned("games", games),
        "sims": unsigned("sims", sims, 32),
        "batch": unsigned("batch", batch),
        "settings": assignments(settings or {}),
        "openings": openings_of(openings),
        "seed": seed_or_random(seed),
        "threads": unsigned("threads", threads),
    }
    return Samples(_native.self_play(CheckedNetwork(network), game_of(game), checked))


def read_replay(run: str | os.PathLike[str]) -> Samples:
    """The samples in the replay of a run's folder, the oldest first."""
    require_training()
    return Samples(_native.read_replay(os.fspath(run)))


def _indices(name: str, values: ArrayLike) -> NDArray[np.uintp]:
    array = np.atleast_1d(values)
    if array.ndim > 1 or (array.size and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise ValueError(f"{name} takes whole numbers from 0, alone or in a flat list")
    return array.astype(np.uintp)
