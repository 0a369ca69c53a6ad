"""How long do Tavola and Edax take to solve the same late positions of Othello, on one thread?

    python benches/endgame.py target/release/tavola path/to/edax

The positions come from seeded games of the zoo's agent. Edax finds the margin; Tavola also finds the turns that the win
takes. Times are of the CPU, less that of a run on one position, so starting up does not count. Edax runs in its own
folder, where it looks for `data/eval.dat`. Those weights guide its first guess and its order of the first moves.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from command import Tavola

Solver = Callable[[int], list[int]]
"""Solves so many of the positions, and gives their margins for player 0."""


def late_records(tavola: Tavola, options: argparse.Namespace, folder: Path) -> list[str]:
    file, agent = folder / "games.jsonl", f"zoo:sims={options.sims}"
    tavola("match", "othello", agent, agent, "--games", options.games, "--seed", options.seed, "--records", file)
    records = set()
    for line in file.read_text().splitlines():
        steps = json.loads(line)["steps"]
        placements = [at for at, step in enumerate(steps) if step != "pass"]
        if len(placements) > 60 - options.empties:
            records.add(" ".join(["othello", *steps[: placements[60 - options.empties]]]))
    return sorted(records)


def boards(tavola: Tavola, records: list[str]) -> list[str]:
    """Each position as Edax reads it: the cells from a1 to h8, and the side to move. X is player 0."""
    lines = []
    for replay in tavola.lines("replay", "-", "--observe", stdin="\n".join(records)):
        mover, other = "XO" if replay["input"]["player"] == 0 else "OX"
        own, enemy = ([cell for rank in plane for cell in rank] for plane in replay["input"]["observation"][:2])
        cells = (mover if is_own else other if is_enemy else "-" for is_own, is_enemy in zip(own, enemy, strict=True))
        lines.append(f"{''.join(cells)} {mover};")
    return lines


def tavola_solver(tavola: Tavola, records: list[str], file: Path) -> Solver:
    def solve(count: int) -> list[int]:
        file.write_text("\n".join(records[:count]))
        return [solution["margin"] for solution in tavola.lines("solve", file)]

    return solve


def edax_solver(edax: Path, hash_bits: int, lines: list[str], file: Path) -> Solver:
    def solve(count: int) -> list[int]:
        file.write_text("\n".join(lines[:count]) + "\n")
        command = [str(edax), "-solve", str(file), "-l", "60", "-n", "1", "-h", str(hash_bits), "-verbose", "1"]
        output = subprocess.run(command, cwd=edax.parent, capture_output=True, text=True, check=True).stdout
        rows = [row.split("|") for row in output.splitlines()]
        scores = [int(row[1].split()[1]) for row in rows if row[0].strip().isdigit()]
        return [score if line.endswith("X;") else -score for score, line in zip(scores, lines[:count], strict=True)]

    return solve


def milliseconds_each(solve: Solver, count: int) -> float:
    def seconds(count: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        solve(count)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return 1000 * (seconds(count) - seconds(1)) / (count - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tavola")
    parser.add_argument("edax", type=Path)
    parser.add_argument("--empties", type=int, default=14)
    parser.add_argument("--games", type=int, default=1000, help="each gives one position")
    parser.add_argument("--sims", type=int, default=16, help="for a step of those games")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    # Edax clears its tables for each position, which at their default size takes far longer than the search.
    parser.add_argument("--hash-bits", type=int, default=12, help="the size of Edax's tables")
    options = parser.parse_args()
    tavola = Tavola(options.tavola)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        records = late_records(tavola, options, folder)
        ours = tavola_solver(tavola, records, folder / "records.txt")
        theirs = edax_solver(options.edax.resolve(), options.hash_bits, boards(tavola, records), folder / "boards.obf")
        count = len(records)
        for record, own, other in zip(records, ours(count), theirs(count), strict=True):
            if own != other:
                raise SystemExit(f"Tavola's margin is {own} and Edax's is {other} in: {record}")
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        rounds = [(milliseconds_each(ours, count), milliseconds_each(theirs, count)) for _ in range(options.rounds)]
    ratios = [own / other for own, other in rounds]
    own_time, other_time = map(statistics.median, zip(*rounds, strict=True))
    print(f"{count} positions with {options.empties} empty cells, on whose margins both agree")
    print(
        f"Tavola {own_time:.3f} ms  Edax {other_time:.3f} ms  "
        f"{statistics.median(ratios):.2f} times as long ({min(ratios):.2f} to {max(ratios):.2f})"
    )


if __name__ == "__main__":
    main()
