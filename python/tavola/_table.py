"""What the environments share: their spaces, their steps and their pictures."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import GameLike, game_of, seed_or_random, whole

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array", "human"], "render_fps": 2}
Frame = str | NDArray[np.uint8] | None


class Controls:
    """A game's continuous steps, with each value scaled to run from −1 to 1."""

    def __init__(self, game: _native.Game) -> None:
        if not game.controls:
            raise ValueError(f"{game.spec} has no continuous steps; leave out `continuous`")
        self.low = np.array([control["low"] for control in game.controls])
        self.high = np.array([control["high"] for control in game.controls])

    def unscaled(self, action: ArrayLike, *rows: int) -> NDArray[np.float64]:
        values, shape = np.asarray(action, np.float64), (*rows, len(self.low))
        if values.shape != shape or np.isnan(values).any():
            raise ValueError(f"continuous actions must be numbers from -1 to 1, in the shape {shape}")
        unscaled: NDArray[np.float64] = np.clip(
            self.low + (values + 1) / 2 * (self.high - self.low), self.low, self.high
        )
        return unscaled


class Table:
    """One game, and how an environment was asked to present it."""

    def __init__(self, game: GameLike, continuous: bool, render_mode: str | None) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode must be one of {METADATA['render_modes']} or None, not {render_mode!r}")
        self.game = game_of(game)
        self.controls = Controls(self.game) if continuous else None
        self.episode = _native.Episode(self.game, seed_or_random(None))

    def observation_space(self) -> gymnasium.Space[Any]:
        return gymnasium.spaces.Box(-1, 1, self.game.shape, np.float32)

    def action_space(self) -> gymnasium.Space[Any]:
        if self.controls:
            return gymnasium.spaces.Box(-1, 1, self.controls.low.shape, np.float32)
        return gymnasium.spaces.Discrete(self.game.action_count)

    def checked(self, action: Any) -> int:
        """A member of the discrete action space, legal or not."""
        return whole("an action", action, 0, self.game.action_count - 1)

    def play(self, action: Any) -> None:
        if self.controls:
            self.episode.play_controls(self.controls.unscaled(action).tolist())
        else:
            self.episode.play(self.checked(action))

    @property
    def is_over(self) -> bool:
        return self.episode.terminated

    def render(self, mode: str | None) -> Frame:
        match mode:
            case "ansi":
                return str(self.episode.position())
            case "rgb_array":
                return self.episode.position().image()
            case "human":
                print(self.episode.position(), end="\n\n")
            case _:
                gymnasium.logger.warn("there is nothing to render; give the environment a render_mode")
        return None
