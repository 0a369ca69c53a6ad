"""Random play against OpenSpiel's C++, side by side on one core.

    python benches/open_spiel_steps.py --binary target/release/tavola

OpenSpiel's loop is its rollout evaluator, which plays many whole games in one call. It does not count their steps, so
the mean length of a game comes from a sample played in Python.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import time

import pyspiel

GAMES = {
    "othello": "othello",
    "hex": "hex(board_size=11)",
    "gomoku": "gomoku(size=10,connect=5)",
    "chinese-checkers": "chinese_checkers(players=2)",
}
ROUNDS = 5


def mean_length(game: pyspiel.Game, seconds: float) -> float:
    rng, lengths, started = random.Random(1), [], time.monotonic()
    while time.monotonic() - started < seconds:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        lengths.append(len(state.history()))
    return statistics.fmean(lengths)


def their_games_per_second(game: pyspiel.Game, seconds: float) -> float:
    rollouts, played, started = 50, 0, time.perf_counter()
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    while (spent := time.perf_counter() - started) < seconds:
        evaluator.evaluate(game.new_initial_state())
        played += rollouts
    return played / spent


def our_steps_per_second(binary: str, spec: str, seconds: float) -> float:
    # Half of its time goes on random play.
    command = [binary, "bench", spec, "--seconds", str(2 * seconds), "--json"]
    return float(json.loads(subprocess.check_output(command))["games"][0]["steps_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=0.3, help="of each side in each round")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"Steps a second, the median of {ROUNDS} alternating rounds")
    for spec, name in GAMES.items():
        game = pyspiel.load_game(name)
        length = mean_length(game, 2 * options.seconds)
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(our_steps_per_second(options.binary, spec, options.seconds))
            theirs.append(length * their_games_per_second(game, options.seconds))
        ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
        print(
            f"{spec:<18} Tavola {statistics.median(ours):>12,.0f}  OpenSpiel {statistics.median(theirs):>12,.0f}  "
            f"{statistics.median(ratios):.1f}× ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        )


if __name__ == "__main__":
    main()
