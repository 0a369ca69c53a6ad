"""A run folder, as TensorBoard, pyarrow and pandas read it."""

import json

import pandas as pd
import pyarrow.parquet as pq
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


@pytest.fixture(scope="module")
def run(tavola, tmp_path_factory):
    """A game with dice, trained and then resumed."""
    folder = tmp_path_factory.mktemp("runs") / "puluc"
    for games in [150, 300]:
        summary = tavola("train", "puluc:pieces=2", "--games", games, "--seed", 1, "--out", folder)
    return folder, summary


def test_tensorboard_loads_a_point_for_each_checkpoint(run):
    folder, summary = run
    events = EventAccumulator(str(folder / "events")).Reload()
    assert {"loss/policy", "loss/outcome", "speed/games_per_second"} <= set(events.Tags()["scalars"])
    points = events.Scalars("self_play/player_0_score")
    assert len(points) == summary["checkpoints"]
    assert points[-1].step == 300
    assert all(0.2 < point.value < 0.8 for point in points)


def test_pandas_reads_the_replay_as_games_that_follow_the_rules(answers, run):
    folder, _ = run
    assert pq.read_schema(next((folder / "replay").iterdir())).metadata[b"tavola.spec"] == b"puluc:pieces=2"
    steps = pd.read_parquet(folder / "replay")
    assert steps["game"].max() == 299
    searched = steps.dropna(subset="value")
    assert (searched["actor"] != "chance").all()
    assert searched["shares"].map(sum).between(0.99, 1.01).all()

    games = [game for _, game in steps.groupby("game")]
    records = "".join(json.dumps({"spec": "puluc:pieces=2", "steps": list(game["step"])}) + "\n" for game in games)
    for game, replayed in zip(games, answers("replay", "-", stdin=records), strict=True):
        assert replayed["result"] == game["result"].iloc[0]
        assert list(map(str, replayed["actors"])) == list(game["actor"])
