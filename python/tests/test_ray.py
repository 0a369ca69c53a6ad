"""Self-play on a real Ray cluster of this machine's own."""

import threading
import time

import pandas as pd
import psutil
import pytest

import tavola

SPEC = "hex:size=4"


@pytest.fixture(scope="module", autouse=True)
def _cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray's head asks the cloud providers' addresses where it is running.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # This keeps the cluster on the loopback address.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        import ray

        ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
        yield
        ray.shutdown()


def kill_playing_workers(killed, count, finished):
    """Ray names a worker's process after its task while it runs one."""
    while len(killed) < count and not finished.is_set():
        for process in psutil.Process().children(recursive=True):
            try:
                if "play_order" in " ".join(process.cmdline()) and process.pid not in killed:
                    process.kill()
                    killed.append(process.pid)
                    break
            except psutil.Error:
                continue
        time.sleep(0.02)


def test_killed_workers_cost_no_game_and_the_agent_learns(command, tmp_path):
    first = tavola.train(SPEC, games=300, out=tmp_path, workers=2, seed=1, progress=None)
    killed, finished = [], threading.Event()
    killer = threading.Thread(target=kill_playing_workers, args=(killed, 2, finished))
    killer.start()
    try:
        run = tavola.train(SPEC, games=12_000, out=tmp_path, workers=2, progress=None)
    finally:
        finished.set()
        killer.join()

    assert len(killed) == 2
    assert (first["games"], run["games"]) == (300, 12_000)
    assert pd.read_parquet(tmp_path / "replay")["game"].max() == 11_999
    assert tavola.match(SPEC, f"{run['model']}:sims=0", "random", games=200, seed=1)["score"] > 0.75
    # The folder is an ordinary run.
    assert command("train", SPEC, "--out", tmp_path, "--games", 12_010)["games"] == 12_010


def test_an_exception_ends_the_run_and_leaves_the_cluster_usable(tmp_path):
    with pytest.raises(ZeroDivisionError):
        tavola.train(SPEC, minutes=60, out=tmp_path / "first", workers=2, progress=lambda _: 1 / 0)
    with pytest.warns(UserWarning, match="2 cores for 4 workers"):
        assert tavola.train(SPEC, games=5, out=tmp_path / "second", workers=4, progress=None)["games"] == 5
