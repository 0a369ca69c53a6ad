"""What a second thread gains, against what twice the time gains.

    python benches/search_threads.py --binary target/release/tavola othello --ms 10 --games 400

Twice the time plays both one thread and two threads at the plain time. The gain of two threads is the difference.
"""

import argparse

from command import Tavola


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--ms", type=int, default=10)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    tavola = Tavola(arguments.binary)
    agents = f"zoo:ms={2 * arguments.ms}", f"zoo:ms={arguments.ms}"
    leads = []
    for threads in (1, 2):
        options = "--games", arguments.games, "--seed", arguments.seed, "--search-threads", f"1,{threads}"
        match = tavola("match", arguments.spec, *agents, *options)
        leads.append(match["elo"])
        print(
            f"twice the time leads {threads} by {match['elo']:+.0f} ({match['low']:.0f} to {match['high']:.0f})",
            flush=True,
        )
    print(f"two threads gain {1 - leads[1] / leads[0]:.0%} of what twice the time gains")


if __name__ == "__main__":
    main()
