"""Random play against OpenSpiel's C++, side by side on one core.

    python benches/open_spiel_steps.py --binary target/release/tavola

OpenSpiel's loop is its rollout evaluator, which plays many whole games in one call. It does not count their steps, so
the mean length of a game comes from a sample played in Python.
"""

import argparse
import random
import statistics
import time
from functools import partial

import pyspiel
from command import Tavola
from side_by_side import compare

GAMES = {
    "othello": "othello",
    "hex": "hex(board_size=11)",
    "gomoku": "gomoku(size=10,connect=5)",
    "chinese-checkers": "chinese_checkers(players=2)",
}


def mean_length(game: pyspiel.Game, seconds: float) -> float:
    rng, lengths, started = random.Random(1), [], time.monotonic()
    while time.monotonic() - started < seconds:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        lengths.append(len(state.history()))
    return statistics.fmean(lengths)


def their_rate(game: pyspiel.Game, length: float, seconds: float) -> float:
    rollouts, played, started = 50, 0, time.perf_counter()
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    while (spent := time.perf_counter() - started) < seconds:
        evaluator.evaluate(game.new_initial_state())
        played += rollouts
    return length * played / spent


def our_rate(tavola: Tavola, spec: str, seconds: float) -> float:
    # Half of its time goes on random play.
    return float(tavola("bench", spec, "--seconds", 2 * seconds)["games"][0]["steps_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=0.3, help="of each side in each round")
    options = parser.parse_args()
    print("Steps a second")
    for spec, name in GAMES.items():
        game = pyspiel.load_game(name)
        theirs = partial(their_rate, game, mean_length(game, 2 * options.seconds), options.seconds)
        compare(spec, partial(our_rate, Tavola(options.binary), spec, options.seconds), "OpenSpiel", theirs)


if __name__ == "__main__":
    main()
