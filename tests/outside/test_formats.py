"""The files that each release wrote, as other programs read them."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

RELEASES = sorted(path for path in (Path(__file__).parents[1] / "formats").iterdir() if path.is_dir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def test_the_replay_and_the_curves_open(release):
    assert pd.read_parquet(release / "run/replay")["game"].max() == 19
    events = EventAccumulator(str(release / "run/events")).Reload()
    assert [point.step for point in events.Scalars("self_play/steps_per_game")] == [10, 20]


def test_the_onnx_file_gives_the_same_value_from_todays_observation(tavola, release):
    onnx.checker.check_model(release / "model.onnx", full_check=True)
    record = (release / "puluc.txt").read_text().splitlines()[0]
    observation = np.array([tavola("replay", "-", "--observe", stdin=record)["input"]["observation"]], np.float32)
    (value,) = onnxruntime.InferenceSession(release / "model.onnx").run(["value"], {"observation": observation})
    answers = json.loads((release / "answers.json").read_text())
    assert value[0] == pytest.approx(answers["analyse puluc.txt --agent run:sims=0"][0]["value"], abs=1e-4)
