"""Inference at batch 1 against onnxruntime on the same network, side by side on one core.

    python benches/onnxruntime_inference.py --binary target/release/tavola runs/othello runs/hex

onnxruntime gets its observations ready-made in bound buffers, while Tavola's time includes making them.
"""

import argparse
import json
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from command import Tavola
from side_by_side import compare


def observations(tavola: Tavola, spec: str, folder: Path) -> list[Any]:
    tavola("match", spec, "random", "random", "--games", 2, "--seed", 1, "--records", folder / "games.jsonl")
    steps = json.loads((folder / "games.jsonl").read_text().splitlines()[0])["steps"]
    ends = range(0, len(steps), len(steps) // 64 + 1)
    records = "".join(json.dumps({"spec": spec, "steps": steps[:end]}) + "\n" for end in ends)
    replays = tavola.lines("replay", "-", "--observe", stdin=records)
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


def our_rate(tavola: Tavola, spec: str, agent: str, seconds: float) -> float:
    # A quarter of its time goes on evaluations.
    rates = tavola("bench", spec, "--agent", agent, "--seconds", 4 * seconds)
    return float(rates["games"][0]["evaluations_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="+", help="run folders or model files")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--seconds", type=float, default=0.2, help="of each side in each round")
    options = parser.parse_args()
    tavola = Tavola(options.binary)
    print("Evaluations a second")
    for agent in options.agents:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "model.onnx"
            spec = tavola("export", agent, "--out", file)["spec"]
            theirs = partial(their_rate, file, observations(tavola, spec, Path(folder)), options.seconds)
            compare(spec, partial(our_rate, tavola, spec, agent, options.seconds), "onnxruntime", theirs)


if __name__ == "__main__":
    main()
