"""A game against a fixed opponent, as a Gymnasium environment."""

import warnings
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._agent import AgentLike, agent_of, house_agent
from ._arguments import GameLike, game_of, start_in, whole
from ._native import Position
from ._table import METADATA, Frame, Table

Observation = NDArray[np.float32]


class GymEnv(gymnasium.Env[Observation, Any]):
    """The caller is one player. The opponent's steps and the dice happen inside `reset` and `step`."""

    metadata = METADATA

    def __init__(
        self,
        game: GameLike,
        opponent: AgentLike | None = None,
        *,
        side: int | None = None,
        continuous: bool = False,
        render_mode: str | None = None,
        **options: str | int | bool,
    ) -> None:
        if options:
            game = " ".join([game_of(game).spec, *(f"{name}={value}" for name, value in options.items())])
        self._table = Table(game, continuous, render_mode)
        self.game, self.render_mode = self._table.game, render_mode
        self._fixed_side = None if side is None else whole("side", side, 0, 1)
        self.opponent = house_agent(self.game, "opponent") if opponent is None else agent_of(opponent, self.game)
        self.observation_space, self.action_space = self._table.observation_space(), self._table.action_space()
        self._side, self._is_playing = 0, False

    @property
    def position(self) -> Position:
        return self._table.episode.position()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib asks for."""
        return self._table.episode.mask(self._side).astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With `options={"start": POSITION}`, this game begins there: at a `Position`, its text, or a record's end."""
        super().reset(seed=seed)
        if seed is not None:
            # With the same seed, the space would repeat the numbers that draw the side.
            self.action_space.seed(self._new_seed())
        # Under a very low turn limit, a game can end before the caller's first step.
        for _ in range(100):
            self._side = int(self.np_random.integers(2)) if self._fixed_side is None else self._fixed_side
            self._table.episode.restart(self._new_seed(), start_in(options))
            self._let_opponent_play()
            if self._is_playing:
                return self._table.episode.observation(self._side), self._info()
        raise ValueError(
            f"{self.game.spec} ends before player {self._side} has a step; raise its turn limit, or start earlier"
        )

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids loses the game, as Gymnasium lets a learner try any in its space."""
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("no game is going on; call `reset` before the next step")
        episode = self._table.episode
        if not self._table.controls and not episode.mask(self._side)[self._table.checked(action)]:
            warnings.warn("an illegal action has lost a game; choose among info['action_mask']", stacklevel=2)
            self._is_playing = False
            return episode.observation(self._side), -1.0, True, False, self._info(illegal=True)
        self._table.play(action)
        self._let_opponent_play()
        reward = episode.rewards[self._side]
        return episode.observation(self._side), reward, episode.terminated, episode.truncated, self._info()

    def render(self) -> Frame:
        return self._table.render(self.render_mode)

    def _let_opponent_play(self) -> None:
        # If the opponent raises, the caller must not go on in its seat.
        self._is_playing, episode = False, self._table.episode
        while not self._table.is_over and episode.player != self._side:
            episode.play_token(self.opponent(episode.position(), seed=self._new_seed()))
        self._is_playing = not self._table.is_over
        if self.render_mode == "human":
            self.render()

    def _new_seed(self) -> int:
        return int(self.np_random.bit_generator.random_raw())

    def _info(self, illegal: bool = False) -> dict[str, Any]:
        mask = {} if self._table.controls else {"action_mask": self._table.episode.mask(self._side)}
        return {**mask, "side": self._side, "illegal": illegal}


def env_id(game: str) -> str:
    return f"tavola/{game.partition(':')[0]}-v0"


def register(name: str) -> None:
    if env_id(name) not in gymnasium.registry:
        gymnasium.register(env_id(name), "tavola:GymEnv", kwargs={"game": name})
