"""Simulations a second in self-play with one NumPy network, on one core: Tavola against OpenSpiel's Python MCTS.

    OPENBLAS_NUM_THREADS=1 python benches/own_network.py

It needs `open_spiel`. Both play Othello from the same three planes, and every simulation may ask the network once.
"""

import time
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray
from open_spiel.python.algorithms import mcts
from side_by_side import compare

import tavola

SIMS, HIDDEN, PLANES = 32, 128, 3
GAME = tavola.Game("othello")
Floats = NDArray[np.float32]

rng = np.random.default_rng(1)
sizes = [(PLANES * 64, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, GAME.action_count + 1)]
FIRST, SECOND, HEADS = (rng.normal(0, size[0] ** -0.5, size).astype(np.float32) for size in sizes)


def network(observations: Floats, masks: object = None) -> tuple[Floats, Floats]:
    rows = observations[:, :PLANES].reshape(len(observations), -1)
    outputs = np.maximum(np.maximum(rows @ FIRST, 0) @ SECOND, 0) @ HEADS
    return outputs[:, :-1], np.tanh(outputs[:, -1])


class Evaluator:
    """OpenSpiel asks for a state's value, and at its next visit for its prior. One call of the network serves both."""

    def __init__(self) -> None:
        self.answers: dict[str, tuple[Floats, Floats]] = {}

    def answer(self, state: Any) -> tuple[Floats, Floats]:
        key = state.history_str()
        if key not in self.answers:
            self.answers[key] = network(np.array(state.observation_tensor(), np.float32).reshape(1, PLANES, 8, 8))
        return self.answers[key]

    def evaluate(self, state: Any) -> list[float]:
        value = float(self.answer(state)[1][0])
        return [value, -value] if state.current_player() == 0 else [-value, value]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        legal = state.legal_actions()
        odds = np.exp(self.answer(state)[0][0, legal])
        return list(zip(legal, (odds / odds.sum()).tolist(), strict=True))


def through_tavola() -> float:
    started = time.perf_counter()
    samples = tavola.self_play(network, GAME, games=256, sims=SIMS, threads=1, settings={"solve": 0})
    return (samples.simulations or 0) / (time.perf_counter() - started)


def through_open_spiel() -> float:
    game = pyspiel.load_game("othello")
    started, simulations = time.perf_counter(), 0
    for _ in range(8):
        bot = mcts.MCTSBot(game, 1.5, SIMS, Evaluator(), child_selection_fn=mcts.SearchNode.puct_value)
        state = game.new_initial_state()
        while not state.is_terminal():
            root = bot.mcts_search(state)
            simulations += root.explore_count
            state.apply_action(root.best_child().action)
    return simulations / (time.perf_counter() - started)


if __name__ == "__main__":
    compare("othello", through_tavola, "OpenSpiel", through_open_spiel)
