"""A game as a PettingZoo environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from pettingzoo.utils.env import AECEnv

from ._arguments import GameLike, seed_or_random, start_in, unsigned
from ._native import Position
from ._table import METADATA, Frame, Table

PLAYERS = ("player_0", "player_1")


class Env(AECEnv[str, dict[str, NDArray[Any]], Any]):
    """Both players are the caller's to move, and they need not alternate. See `tavola.env`."""

    def __init__(self, game: GameLike, *, continuous: bool = False, render_mode: str | None = None) -> None:
        self._table = Table(game, continuous, render_mode)
        self.game, self.render_mode = self._table.game, render_mode
        self.metadata = {**METADATA, "name": f"tavola/{self.game.spec}", "is_parallelizable": False}
        self.possible_agents = list(PLAYERS)
        self.action_spaces = {player: self._table.action_space() for player in PLAYERS}
        self.observation_spaces = {player: self._observation_space() for player in PLAYERS}
        self._is_seeded = False
        self._begin()

    @property
    def position(self) -> Position:
        return self._table.episode.position()

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With `options={"start": POSITION}`, this game begins there: at a `Position`, its text, or a record's end."""
        # Vector wrappers copy a new environment many times, and the copies must not share their dice.
        self._table.episode.restart(
            unsigned("seed", seed) if self._is_seeded else seed_or_random(seed), start_in(options)
        )
        self._is_seeded = True
        if seed is not None:
            for number, space in enumerate(self.action_spaces.values()):
                space.seed(2 * int(seed) + number)
        self._begin()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        if agent not in PLAYERS:
            raise ValueError(f"the agents are {PLAYERS}, not {agent!r}")
        episode, player = self._table.episode, PLAYERS.index(agent)
        if self._table.controls:
            return {"observation": episode.observation(player)}
        return {"observation": episode.observation(player), "action_mask": episode.mask(player)}

    def step(self, action: Any) -> None:
        """An illegal action raises `ValueError`, and changes nothing."""
        if not self.agents:
            raise ValueError("the game is over; call `reset` before the next step")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._table.play(action)
        episode = self._table.episode
        self.agent_selection = PLAYERS[episode.player]
        if self._table.is_over:
            self.rewards = dict(zip(PLAYERS, episode.rewards, strict=True))
            self.terminations = dict.fromkeys(PLAYERS, episode.terminated)
            self.truncations = dict.fromkeys(PLAYERS, episode.truncated)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def state(self) -> NDArray[np.float32]:
        """Nothing is hidden in these games, so this is player 0's observation."""
        return self._table.episode.observation(0)

    @property
    def state_space(self) -> gymnasium.Space[Any]:
        return self._table.observation_space()

    def render(self) -> Frame:
        return self._table.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _observation_space(self) -> gymnasium.Space[Any]:
        parts: dict[str, gymnasium.Space[Any]] = {"observation": self._table.observation_space()}
        if not self._table.controls:
            parts["action_mask"] = gymnasium.spaces.Box(0, 1, (self.game.action_count,), np.int8)
        return gymnasium.spaces.Dict(parts)

    def _begin(self) -> None:
        self.agents, self.agent_selection = list(PLAYERS), PLAYERS[self._table.episode.player]
        self.rewards, self._cumulative_rewards = dict.fromkeys(PLAYERS, 0.0), dict.fromkeys(PLAYERS, 0.0)
        self.terminations, self.truncations = dict.fromkeys(PLAYERS, False), dict.fromkeys(PLAYERS, False)
        self.infos = {player: {} for player in PLAYERS}
