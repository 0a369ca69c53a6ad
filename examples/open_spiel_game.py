"""Any OpenSpiel game for two players who take turns and see everything, dice included. It needs `open_spiel`.

The first argument is OpenSpiel's name for the game, and the rest is a `tavola` command, which knows it as `spiel-NAME`:

    python examples/open_spiel_game.py breakthrough train spiel-breakthrough --minutes 5
    python examples/open_spiel_game.py breakthrough match spiel-breakthrough runs/spiel-breakthrough mcts --games 10
"""

import re
import sys
from typing import Any, Literal

import numpy as np
import pyspiel
from numpy.typing import NDArray

import tavola


def register(description: str) -> str:
    """Takes what `pyspiel.load_game` does, such as `breakthrough(rows=6)`, and gives the game's name in Tavola."""
    game = pyspiel.load_game(description)
    kind = game.get_type()
    needs = {
        "two players": game.num_players() == 2,
        "turns": kind.dynamics == kind.Dynamics.SEQUENTIAL,
        "perfect information": kind.information == kind.Information.PERFECT_INFORMATION,
        "known odds": kind.chance_mode != kind.ChanceMode.SAMPLED_STOCHASTIC,
        "an observation tensor": kind.provides_observation_tensor,
    }
    if lacking := [need for need, is_met in needs.items() if not is_met]:
        raise ValueError(f"{description} cannot be wrapped, as it lacks {' and '.join(lacking)}")
    shape = game.observation_tensor_shape()
    is_board = len(shape) == 3 and max(shape[1:]) <= 26

    @tavola.register
    class Wrapped(tavola.Rules[Any]):
        """A game of OpenSpiel's, whose documentation has the rules."""

        name = "-".join(["spiel", *re.findall(r"[a-z0-9]+", description.lower())])
        ranks, files = shape[1:] if is_board else (1, 1)
        planes = tuple(f"plane {number}" for number in range(shape[0] if is_board else 0))
        globals = tuple(f"number {number}" for number in range(0 if is_board else game.observation_tensor_size()))
        # OpenSpiel's own words for an action may change with the position, so they only serve as captions.
        steps = tuple(f"step-{action}" for action in range(game.num_distinct_actions()))
        throws = tuple(f"throw-{action}" for action in range(game.max_chance_outcomes()))
        legality_depends_on_history = True

        def start(self) -> Any:
            return game.new_initial_state()

        def key(self, state: Any) -> object:
            # Nothing else is sure to hold all that the rules depend on.
            return state.history_str()

        def actor(self, state: Any) -> int | Literal["chance"]:
            player: int = state.current_player()
            return player if player >= 0 else "chance"

        def legal(self, state: Any) -> list[int]:
            return list(state.legal_actions())

        def odds(self, state: Any) -> dict[int, float]:
            return dict(state.chance_outcomes())

        def play(self, state: Any, action: int) -> Any:
            return state.child(action)

        def winner(self, state: Any) -> int | Literal["draw"] | None:
            if not state.is_terminal():
                return None
            zero, one = state.returns()
            return "draw" if zero == one else int(one > zero)

        def observe(self, state: Any, player: int) -> NDArray[np.float32]:
            # Some games observe counts. This keeps what is from −1 to 1, and inverts the rest.
            numbers = np.array(state.observation_tensor(player), np.float32)
            numbers /= np.maximum(numbers * numbers, 1)
            return numbers

        def pieces(self, state: Any) -> list[tuple[int, None, str]]:
            # Nothing says whose a plane is, so each piece shows its plane's number. The notes are OpenSpiel's own text.
            if not is_board:
                return []
            first, now = (self.observe(one, 0).reshape(shape[0], -1) > 0 for one in (self.start(), state))
            is_background = now.all(1) | (first.mean(1) >= 0.5)
            return [(cell, None, str(plane)) for plane, cell in np.argwhere(now).tolist() if not is_background[plane]]

        def notes(self, state: Any) -> str:
            return str(state)

        def caption(self, state: Any, action: int) -> str:
            return str(state.action_to_string(action))

    return Wrapped.name


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    register(sys.argv[1])
    sys.exit(tavola.main(sys.argv[2:]))
