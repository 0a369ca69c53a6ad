"""Inference at batch 1 against onnxruntime on the same network, side by side on one core.

    python benches/onnxruntime_inference.py --binary target/release/tavola runs/othello runs/hex

onnxruntime gets its observations ready-made in bound buffers, while Tavola's time includes making them.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

ROUNDS = 5


def tavola(binary: str, *arguments: object, stdin: str = "") -> list[dict[str, Any]]:
    printed = subprocess.check_output([binary, *map(str, arguments), "--json"], input=stdin, text=True)
    return [json.loads(line) for line in printed.splitlines()]


def observations(binary: str, spec: str, folder: Path) -> list[Any]:
    tavola(binary, "match", spec, "random", "random", "--games", 2, "--seed", 1, "--records", folder / "games.jsonl")
    steps = json.loads((folder / "games.jsonl").read_text().splitlines()[0])["steps"]
    ends = range(0, len(steps), len(steps) // 64 + 1)
    records = "".join(json.dumps({"spec": spec, "steps": steps[:end]}) + "\n" for end in ends)
    replays = tavola(binary, "replay", "-", "--observe", stdin=records)
    return [np.array([replay["input"]["observation"]], np.float32) for replay in replays if "input" in replay]


def their_rate(file: Path, inputs: list[Any], seconds: float) -> float:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, settings)
    bindings = [session.io_binding() for _ in inputs]
    for binding, observation in zip(bindings, inputs, strict=True):
        binding.bind_cpu_input("observation", observation)
        binding.bind_output("policy")
        binding.bind_output("value")
        session.run_with_iobinding(binding)
    done, started = 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < seconds:
        for binding in bindings:
            session.run_with_iobinding(binding)
        done += len(bindings)
    return done / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="+", help="run folders or model files")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=0.2, help="of each side in each round")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"Evaluations a second, the median of {ROUNDS} alternating rounds")
    for agent in options.agents:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "model.onnx"
            spec = tavola(options.binary, "export", agent, "--out", file)[0]["spec"]
            inputs, ours, theirs = observations(options.binary, spec, Path(folder)), [], []
            for _ in range(ROUNDS):
                # A quarter of its time goes on evaluations.
                rates = tavola(options.binary, "bench", spec, "--agent", agent, "--seconds", 4 * options.seconds)
                ours.append(rates[0]["games"][0]["evaluations_per_second"])
                theirs.append(their_rate(file, inputs, options.seconds))
        ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
        print(
            f"{spec:<18} Tavola {statistics.median(ours):>10,.0f}  onnxruntime {statistics.median(theirs):>8,.0f}  "
            f"{statistics.median(ratios):.1f}× ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        )


if __name__ == "__main__":
    main()
