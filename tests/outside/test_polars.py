"""A run's replay, as polars reads it. Unlike pandas, it passes over no name in a folder."""

import resource
import signal
import subprocess

import pandas as pd
import polars as pl
import pytest

CONFIG = """spec = 'hex:size=3'
seed = 1
network = { hidden = 16, dense = 16, channels = 0 }
self_play = { sims = 4, round = 64 }
learner = { batch = 16, reuse = 2 }
"""


@pytest.fixture
def train(tmp_path):
    """The arguments that train into `run` until it has so many games."""
    config = tmp_path / "tiny.toml"
    config.write_text(CONFIG)
    return lambda games: ["train", config, "--out", tmp_path / "run", "--threads", "1", "--games", str(games)]


def assert_ends_at(replay, games):
    steps = pl.read_parquet(replay)
    assert steps["game"].max() == games - 1
    assert steps["step"].to_list() == list(pd.read_parquet(replay)["step"])
    assert steps.select("game", "ply").is_unique().all()


def test_the_replay_can_be_read_while_a_file_of_it_is_half_written(binary, tavola, train, tmp_path):
    run = tmp_path / "run"
    tavola(*train(20))
    # The system kills the run in the first file that is larger than its model, which leaves that write as it stood.
    limit = (run / "model.safetensors").stat().st_size + 100

    def set_limits():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    killed = subprocess.run([binary, *train(1000)], preexec_fn=set_limits, capture_output=True, check=False)
    assert killed.returncode == -signal.SIGXFSZ
    [partial] = run.rglob("*.partial")
    assert partial.read_bytes().startswith(b"PAR1")
    assert_ends_at(run / "replay", 20)

    # Release 0.1.0 left them here.
    (run / "replay/.tavola-1-0.partial").write_bytes(b"PAR1")
    tavola(*train(40))
    assert not list(run.rglob("*.partial"))
    assert_ends_at(run / "replay", 40)


@pytest.mark.parametrize("damaged", ["replay/000002.parquet", "checkpoints/000002.learner"])
def test_the_replay_can_be_read_after_a_file_of_it_is_set_aside(tavola, train, tmp_path, damaged):
    run = tmp_path / "run"
    for games in [20, 40]:
        tavola(*train(games))
    (run / damaged).write_bytes(b"damaged")
    tavola(*train(60))
    assert list(run.rglob("_000002.parquet.*"))
    assert_ends_at(run / "replay", 60)
