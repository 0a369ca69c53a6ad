"""Random play against OpenSpiel's C++, side by side on one core.

    python benches/open_spiel_steps.py --binary target/release/tavola

OpenSpiel's loop is `evaluate_bots` with its own random bots, which plays a whole game in one call.
"""

import argparse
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


def their_rate(game: pyspiel.Game, seconds: float) -> float:
    bots = [pyspiel.make_uniform_random_bot(player, 1 + player) for player in range(2)]
    steps, playing = 0, 0.0
    while playing < seconds:
        state = game.new_initial_state()
        started = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, 1)
        playing += time.perf_counter() - started
        steps += state.move_number()
    return steps / playing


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
        theirs = partial(their_rate, pyspiel.load_game(name), options.seconds)
        compare(spec, partial(our_rate, Tavola(options.binary), spec, options.seconds), "OpenSpiel", theirs)


if __name__ == "__main__":
    main()
