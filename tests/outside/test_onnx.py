"""Exported networks, as onnx.checker and onnxruntime see them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

ROOT = Path(__file__).parents[2]
GAMES = sorted(path.stem for path in (ROOT / "configs").glob("*.toml"))
FAMILIES = {
    "embeddings": "channels = 0\npatterns = false\nblocks = 0",
    "patterns": "channels = 16\npatterns = true\nblocks = 0",
    "residual": "channels = 32\npatterns = false\nblocks = 3",
}
CASES = [(game, "") for game in GAMES] + [
    (spec, family) for spec in ["hex:size=5,swap=true", "tonkin", "quarto", "puluc"] for family in FAMILIES
]


def trained(tavola, folder, spec, family):
    """A few dozen steps of learning, so that every layer has left its first weights."""
    config = folder / "config.toml"
    config.write_text(
        f"spec = '{spec}'\n[network]\n{FAMILIES.get(family, '')}\n[self_play]\nsims = 2\nround = 16\n"
        "[learner]\nbatch = 16\nreuse = 12\ngrowth_steps = 4\nrate = 0.002\n"
    )
    tavola("train", config, "--games", 6, "--threads", 1, "--seed", 1, "--out", folder / "run")
    tavola("export", folder / "run", "--out", folder / "model.onnx")
    return folder / "run", folder / "model.onnx"


@pytest.mark.parametrize(("spec", "family"), CASES)
def test_onnxruntime_agrees_with_tavola_on_real_positions(answers, tavola, tmp_path, spec, family):
    run, file = trained(tavola, tmp_path, spec, family)
    onnx.checker.check_model(file, full_check=True)
    tavola("match", spec, "random", "random", "--games", 2, "--seed", 1, "--records", tmp_path / "games.jsonl")
    steps = json.loads((tmp_path / "games.jsonl").read_text().splitlines()[0])["steps"]
    records = "\n".join(" ".join([spec, *steps[:end]]) for end in range(0, len(steps), len(steps) // 30 + 1))
    replays = answers("replay", "-", "--observe", stdin=records)
    analyses = answers("analyse", "-", "--agent", f"{run}:sims=0", stdin=records)
    pairs = [(replay["input"], ours) for replay, ours in zip(replays, analyses, strict=True) if "input" in replay]

    session = onnxruntime.InferenceSession(file)
    metadata = session.get_modelmeta().custom_metadata_map
    assert (metadata["tavola.spec"], metadata["tavola.encoding"]) == (spec, "1")
    batch = np.array([seen["observation"] for seen, _ in pairs], dtype=np.float32)
    assert len(json.loads(metadata["tavola.planes"])) == batch.shape[1]
    logits, values = session.run(["policy", "value"], {"observation": batch})
    assert np.ptp(values) > 1e-3
    for (seen, ours), row, value in zip(pairs, logits, values, strict=True):
        legal = row[seen["actions"]]
        our_logits = np.log([ours["policy"][token] for token in seen["tokens"]])
        np.testing.assert_allclose(legal - legal.max(), our_logits - our_logits.max(), atol=1e-4)
        assert value == pytest.approx(ours["value"], abs=1e-4)
        # Carrom's actions are a menu, whose shots depend on the position.
        if spec != "carrom":
            tokens = json.loads(metadata["tavola.actions"])[seen["player"]]
            assert [tokens[action] for action in seen["actions"]] == seen["tokens"]


def test_the_example_picks_the_move_that_the_bare_network_does(tavola, tmp_path):
    run, file = trained(tavola, tmp_path, "hex:size=5", "patterns")
    record = "hex:size=5 b3"
    (tmp_path / "position.json").write_text(json.dumps(tavola("replay", "-", "--observe", stdin=record)))
    command = [sys.executable, ROOT / "examples/onnx_move.py", file, tmp_path / "position.json"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.split(r"\s", printed)[0] == tavola("analyse", "-", "--agent", f"{run}:sims=0", stdin=record)["best"]
