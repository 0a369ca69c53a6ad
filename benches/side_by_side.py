"""Two rates on one core, measured in turn so that a drift in the machine's speed meets both."""

import os
import statistics
from collections.abc import Callable

ROUNDS = 5


def use_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def compare(what: str, ours: Callable[[], float], rival: str, theirs: Callable[[], float]) -> None:
    use_one_core()
    rounds = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratios = [own / other for own, other in rounds]
    own, other = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{what:<18} Tavola {own:>11,.0f}  {rival} {other:>10,.0f}  "
        f"{statistics.median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
    )
