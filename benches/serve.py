"""Many games at once on a `tavola serve` of its own, over loopback: how soon is a person's move answered?

Each game is a person against an agent, with the requests that the page makes. The person replies at once and at random,
so nearly all the agents are thinking at any moment.

    python benches/serve.py target/release/tavola
"""

import argparse
import asyncio
import json
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from typing import Any

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass
class Times:
    """In seconds."""

    moves: list[float] = field(default_factory=list)
    searches: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


async def ask(connection: Connection, route: str, question: dict[str, Any] | None = None) -> Any:
    (reader, writer), body = connection, json.dumps(question) if question else ""
    fields = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    writer.write(f"{'POST' if body else 'GET'} /api/{route} HTTP/1.1\r\n{fields}\r\n\r\n{body}".encode())
    head = await reader.readuntil(b"\r\n\r\n")
    answer = json.loads(await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0])))
    if not head.startswith(b"HTTP/1.1 200"):
        raise OSError(answer["error"])
    return answer


async def play(port: int, spec: str, seed: int, arguments: argparse.Namespace, times: Times) -> None:
    connection, rng = await asyncio.open_connection("127.0.0.1", port), random.Random(seed)
    steps: list[str] = []

    async def extend(*tokens: str) -> Any:
        question = {"spec": spec, "steps": [*steps, *tokens], "known": len(steps), "seed": seed, "throw": not tokens}
        frame = await ask(connection, "position", question)
        steps.extend(step["token"] for step in frame["log"])
        return frame

    end = time.monotonic() + arguments.seconds
    try:
        frame = await extend()
        while (started := time.monotonic()) < end:
            if frame["actor"] is None:
                steps.clear()
            if frame["actor"] in (None, "chance"):
                frame = await extend()
            elif frame["actor"] == seed % 2:
                frame = await extend(rng.choice(frame["scene"]["choices"])["token"])
                times.moves.append(time.monotonic() - started)
            else:
                agent = {"agent": arguments.agent, "level": arguments.level}
                token = (await ask(connection, "step", {"spec": spec, "steps": steps, "seed": seed, **agent}))["token"]
                times.searches.append(time.monotonic() - started)
                frame = await extend(token)
    except (OSError, EOFError) as error:
        times.failures.append(f"{spec}: {error}")


async def play_all(port: int, arguments: argparse.Namespace, times: Times) -> None:
    """On one thread: threads would wait for each other here, and that would count against the server."""
    specs = [game["name"] for game in await ask(await asyncio.open_connection("127.0.0.1", port), "games")]
    await asyncio.gather(*(play(port, specs[n % len(specs)], n, arguments, times) for n in range(arguments.games)))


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
            port = int(json.loads(server.stdout.readline())["url"].rsplit(":")[-1])
            asyncio.run(play_all(port, arguments, times))
        finally:
            server.terminate()
    print(f"{arguments.games} games at once, {len(times.failures)} failed", *times.failures, sep="\n")
    print(summary("moves of people", times.moves), summary("steps of agents", times.searches), sep="\n")
    return 1 if times.failures else 0


if __name__ == "__main__":
    sys.exit(main())
