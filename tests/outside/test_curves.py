"""A run's curves, as each of TensorBoard's loaders shows them: one that follows the run, and one that starts late."""

import contextlib
import shutil
import time
from pathlib import Path

import pytest
from tensorboard.backend.event_processing import event_accumulator, plugin_event_accumulator
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.context import RequestContext
from tensorboard.data import server_ingester
from tensorboard.summary.writer.record_writer import RecordWriter
from tensorboard.util.grpc_util import ChannelCredsType

TAG = "self_play/steps_per_game"
RELEASED = Path(__file__).parents[1] / "formats/0.1.0/run"


@contextlib.contextmanager
def script_loader(folder):
    """What people's scripts use."""
    events = event_accumulator.EventAccumulator(str(folder))
    yield lambda: [point.step for point in events.Reload().Scalars(TAG)]


@contextlib.contextmanager
def python_loader(folder):
    """What `tensorboard --load_fast=false` uses."""
    events = plugin_event_accumulator.EventAccumulator(str(folder), tensor_size_guidance={"scalars": 1000})
    yield lambda: [point.step for point in events.Reload().Tensors(TAG)]


@contextlib.contextmanager
def rust_loader(folder):
    """What `tensorboard` uses. It is a child process that serves on the loopback address."""
    ingester = server_ingester.SubprocessServerDataIngester(
        server_ingester.get_server_binary(), str(folder), reload_interval=1, channel_creds_type=ChannelCredsType.LOCAL
    )
    ingester.start()

    def steps():
        runs = ingester.data_provider.read_scalars(
            RequestContext(), experiment_id="", plugin_name="scalars", downsample=1000
        )
        return [point.step for point in runs.get(".", {}).get(TAG, [])]

    try:
        yield steps
    finally:
        # It ends when its stdin closes.
        ingester._stdin_handle.close()


@pytest.fixture(params=[script_loader, python_loader, rust_loader])
def loader(request):
    return request.param


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


def assert_comes_to_show(steps, expected):
    """The Rust loader reads in its own time."""
    for _ in range(600):
        if steps() == expected:
            return
        time.sleep(0.05)
    assert steps() == expected


def assert_few_files_show(loader, run, expected):
    assert len(list((run / "events").iterdir())) <= 3
    with loader(run / "events") as steps:
        assert_comes_to_show(steps, expected)


def train(tavola, run, games):
    """So few games take one checkpoint."""
    tavola("train", "hex:size=3", "--out", run, "--games", games, "--threads", 1)


def newest_file(run):
    return max((run / "events").iterdir())


def test_a_run_that_is_often_resumed_keeps_few_files(tavola, loader, run):
    train(tavola, run, 1)
    with loader(run / "events") as live:
        assert_comes_to_show(live, [1])
        for games in range(2, 9):
            train(tavola, run, games)
        assert_comes_to_show(live, list(range(1, 9)))
    assert_few_files_show(loader, run, list(range(1, 9)))


def test_a_fall_back_leaves_no_stale_point_and_reuses_no_name(tavola, loader, run):
    train(tavola, run, 2)
    expected = [2]
    names = {newest_file(run)}
    with loader(run / "events") as live:
        for games in [4, 6, 8, 10]:
            train(tavola, run, games - 1)
            assert_comes_to_show(live, [*expected, games - 1])
            max((run / "checkpoints").glob("0*.learner")).write_text("damaged")
            train(tavola, run, games)
            expected.append(games)
            assert_comes_to_show(live, expected)
            assert newest_file(run) not in names
            names.add(newest_file(run))
    assert_few_files_show(loader, run, expected)


@pytest.mark.parametrize("written", [0, 5, 100])
def test_a_point_that_a_kill_cut_short_is_written_again_once(tavola, loader, run, written):
    train(tavola, run, 1)
    whole = newest_file(run).stat().st_size
    train(tavola, run, 2)
    newest_file(run).write_bytes(newest_file(run).read_bytes()[: whole + written])
    with loader(run / "events") as live:
        assert_comes_to_show(live, [1])
        train(tavola, run, 3)
        assert_comes_to_show(live, [1, 2, 3])
    assert_few_files_show(loader, run, [1, 2, 3])


def test_a_spoilt_byte_costs_one_point(tavola, run):
    train(tavola, run, 1)
    second = newest_file(run).stat().st_size
    train(tavola, run, 2)
    train(tavola, run, 3)
    spoilt = bytearray(newest_file(run).read_bytes())
    spoilt[second] ^= 1
    newest_file(run).write_bytes(spoilt)
    train(tavola, run, 4)
    assert_few_files_show(script_loader, run, [1, 3, 4])


def test_a_released_run_keeps_its_curves_in_few_files(tavola, loader, run):
    shutil.copytree(RELEASED, run)
    with loader(run / "events") as live:
        assert_comes_to_show(live, [10, 20])
        tavola("train", run, "--games", 22)
        assert_comes_to_show(live, [10, 20, 22])
    assert_few_files_show(loader, run, [10, 20, 22])


def test_a_days_run_with_a_file_for_each_checkpoint_is_brought_down_to_few(tavola, loader, run):
    train(tavola, run, 320)
    for path in (run / "events").iterdir():
        path.unlink()
    for step in range(1, 321):
        with (run / f"events/events.out.tfevents.{step:06}").open("wb") as file:
            summary = Summary(value=[Summary.Value(tag=TAG, simple_value=step)])
            for event in [Event(file_version="brain.Event:2"), Event(step=step, summary=summary)]:
                RecordWriter(file).write(event.SerializeToString())
    train(tavola, run, 321)
    assert_few_files_show(loader, run, list(range(1, 322)))
