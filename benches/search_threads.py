"""What a second thread gains, against what twice the time gains.

    python benches/search_threads.py --binary target/release/tavola othello --ms 10 --games 400

Twice the time plays both one thread and two threads at the plain time. The gain of two threads is the difference.
First come the simulations of two threads and of two separate programs, which show what the machine has to give.
"""

import argparse
import statistics
from concurrent.futures import ThreadPoolExecutor

from command import Tavola


def speedups(tavola: Tavola, spec: str) -> tuple[float, float]:
    def simulations(threads: int) -> int:
        return int(tavola("analyse", spec, "--agent", "zoo:ms=300", "--threads", threads)["simulations"])

    one = simulations(1)
    with ThreadPoolExecutor() as pool:
        return simulations(2) / one, sum(pool.map(simulations, [1, 1])) / one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--ms", type=int, default=10)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    tavola = Tavola(arguments.binary)
    shared, apart = map(statistics.median, zip(*(speedups(tavola, arguments.spec) for _ in range(21)), strict=True))
    print(f"two threads make {shared:.2f} times the simulations of one, and two programs {apart:.2f} times", flush=True)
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
