"""Many games at once on a `tavola serve` of its own, over loopback: how soon is a person's move answered?

Each game is a person against an agent, with the requests that the page makes. The person replies at once and at random,
so nearly all the agents are thinking at any moment.

    python benches/serve.py target/release/tavola
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any


@dataclass
class Times:
    """In seconds."""

    moves: list[float] = field(default_factory=list)
    searches: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def ask(connection: HTTPConnection, route: str, question: dict[str, Any] | None = None) -> Any:
    body = json.dumps(question).encode() if question else None
    connection.request("POST" if body else "GET", f"/api/{route}", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = json.load(response)
    if response.status != 200:
        raise OSError(f"{response.status}: {answer['error']}")
    return answer


def play(address: str, spec: str, seed: int, arguments: argparse.Namespace, times: Times) -> None:
    connection, rng = HTTPConnection(address, timeout=60), random.Random(seed)
    steps: list[str] = []

    def extend(*tokens: str) -> Any:
        question = {"spec": spec, "steps": [*steps, *tokens], "known": len(steps), "seed": seed, "throw": not tokens}
        frame = ask(connection, "position", question)
        steps.extend(step["token"] for step in frame["log"])
        return frame

    end = time.monotonic() + arguments.seconds
    try:
        frame = extend()
        while (started := time.monotonic()) < end:
            if frame["actor"] is None:
                steps.clear()
            if frame["actor"] in (None, "chance"):
                frame = extend()
            elif frame["actor"] == seed % 2:
                frame = extend(rng.choice(frame["scene"]["choices"])["token"])
                times.moves.append(time.monotonic() - started)
            else:
                agent = {"agent": arguments.agent, "level": arguments.level}
                token = ask(connection, "step", {"spec": spec, "steps": steps, "seed": seed, **agent})["token"]
                times.searches.append(time.monotonic() - started)
                frame = extend(token)
    except OSError as error:
        times.failures.append(f"{spec}: {error}")


def summary(what: str, seconds: list[float]) -> str:
    centiles = statistics.quantiles(seconds, n=100, method="inclusive")
    median, high, most = (1000 * value for value in (centiles[49], centiles[98], max(seconds)))
    return f"{len(seconds)} {what}: median {median:.1f} ms, 99th percentile {high:.1f} ms, longest {most:.1f} ms"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--agent", default="mcts")
    parser.add_argument("--level", type=int, default=6)
    arguments, times = parser.parse_args(), Times()
    with subprocess.Popen([arguments.binary, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            address = json.loads(server.stdout.readline())["url"].removeprefix("http://")
            specs = [game["name"] for game in ask(HTTPConnection(address), "games")]
            with ThreadPoolExecutor(arguments.games) as pool:
                list(
                    pool.map(
                        lambda n: play(address, specs[n % len(specs)], n, arguments, times), range(arguments.games)
                    )
                )
        finally:
            server.terminate()
    print(f"{arguments.games} games at once, {len(times.failures)} failed", *times.failures, sep="\n")
    print(summary("moves of people", times.moves), summary("steps of agents", times.searches), sep="\n")
    return 1 if times.failures else 0


if __name__ == "__main__":
    sys.exit(main())
