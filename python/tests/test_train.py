import pickle
from pathlib import Path

import numpy as np
import pytest

import tavola

SPEC = "hex:size=4"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, checkpoints = tmp_path_factory.mktemp("run"), []
    return folder, tavola.train(SPEC, games=1500, out=folder, seed=1, progress=checkpoints.append), checkpoints


def test_the_bare_network_learns_to_beat_random(trained):
    _, run, checkpoints = trained
    assert (run["games"], set(run)) == (1500, set(tavola.Run.__annotations__))
    assert [checkpoint["number"] for checkpoint in checkpoints] == list(range(1, run["checkpoints"] + 1))
    assert set(checkpoints[-1]) == set(tavola.Checkpoint.__annotations__)
    assert tavola.match(SPEC, f"{run['model']}:sims=0", "random", games=200, seed=1)["score"] > 0.75


def test_an_exported_network_judges_as_the_run_does(trained, tmp_path):
    agent, position = tavola.Agent(trained[0], SPEC), tavola.Position(f"{SPEC} b2")
    exported = tavola.export(agent, tmp_path / "hex.safetensors")
    assert set(exported) == set(tavola.Exported.__annotations__)
    assert tavola.Agent(exported["file"], SPEC).analyse(position, seed=1) == agent.analyse(position, seed=1)
    assert tavola.export(agent, tmp_path / "half.safetensors", half=True)["bytes"] < 0.6 * exported["bytes"]
    with pytest.raises(ValueError, match="no network"):
        tavola.export("mcts", tmp_path / "none.safetensors")


def test_a_run_that_starts_from_a_network_is_strong_at_once(trained, tmp_path):
    run = tavola.train(SPEC, games=1, out=tmp_path, start=trained[0], seed=1, progress=None)
    assert tavola.match(SPEC, f"{run['model']}:sims=0", "random", games=200, seed=1)["score"] > 0.75


def test_a_run_on_another_board_learns_a_mix_and_plays_at_a_level(trained, tmp_path):
    run = tavola.train("hex:size=5", games=300, mix="swap=true", out=tmp_path, start=trained[0], seed=1, progress=None)
    spec = "hex:size=5,swap=true"
    agent = pickle.loads(pickle.dumps(tavola.Agent(f"{run['model']}:level=4", spec)))
    assert tavola.match(spec, agent, f"{run['model']}:level=1", games=100, seed=1)["score"] > 0.6


@pytest.mark.filterwarnings("ignore")
def test_a_function_joins_a_runs_ladder(trained):
    ratings = tavola.ladder(trained[0], lambda position: position.legal[0], games=40, top=0)["ratings"]
    assert any(rating["training"] for rating in ratings)
    assert any(rating["agent"] == "<lambda>" and rating["games"] for rating in ratings)


def test_settings_reach_the_run_and_the_command_goes_on_with_it(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tavola.train("hex:size=3", games=20, settings={"self_play.sims": np.int64(5), "learner.rate": 1e-05})
    assert "checkpoint 1" in capsys.readouterr().err
    assert "sims = 5\n" in Path("runs/hex/config.toml").read_text()
    assert command("train", "hex:size=3", "--games", 30)["checkpoints"] == 2
    assert tavola.train(Path("runs/hex/config.toml"), games=40)["checkpoints"] == 3


def test_another_experiment_is_refused_in_the_default_folder_in_pythons_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tavola.train("hex:size=3", games=10, seed=1, settings={"sims": 5})
    before = {path: path.read_bytes() for path in Path("runs").rglob("*") if path.is_file()}
    for other in [{"seed": 2}, {"settings": {"sims": 6}}, {"settings": {"rate": 0.01}}]:
        with pytest.raises(ValueError, match=r'To start a new run.*out="FOLDER".*change this one.*out="runs.+hex"'):
            tavola.train("hex:size=3", games=20, **other)
    assert {path: path.read_bytes() for path in Path("runs").rglob("*") if path.is_file()} == before
    assert tavola.train("hex:size=3", games=20, seed=1, settings={"sims": 5})["checkpoints"] == 2


def test_a_named_run_keeps_the_settings_that_are_not_named(tmp_path, capsys):
    tavola.train("hex:size=3", games=10, out=tmp_path, settings={"self_play.sims": 5})
    expected = (tmp_path / "config.toml").read_text()
    for what, out, old, new in [
        ("hex:size=3", tmp_path, '"auto"', 64),
        (tmp_path, None, 64, 32),
        (tmp_path / "config.toml", None, 32, 16),
    ]:
        assert tavola.train(what, games=10, out=out, settings={"learner.batch": new})["checkpoints"] == 1
        assert f"Changed `learner.batch` from {old} to {new}." in capsys.readouterr().err
        expected = expected.replace(f"batch = {old}\n", f"batch = {new}\n")
        assert (tmp_path / "config.toml").read_text() == expected


def test_an_exception_from_progress_ends_the_run(tmp_path):
    with pytest.raises(ZeroDivisionError):
        tavola.train("hex:size=3", minutes=60, out=tmp_path, progress=lambda _: 1 / 0, threads=1)
    assert tavola.Agent(tmp_path, "hex:size=3")(tavola.Position("hex:size=3"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"minutes": 0}, "minutes must be above 0"),
        ({"device": "tpu"}, "the devices are cpu, wgpu, cuda"),
        ({"workers": 0}, "workers"),
        ({"workers": 2}, r"call ray\.init\(\) first"),
        ({"settings": {"learner.sims": 5}}, "did you mean `self_play.sims`"),
        ({"settings": {"self_play.simz": 5}}, "simz"),
        ({"settings": {"self_play.sims": -5}}, "sims"),
    ],
)
def test_bad_input_is_explained_and_makes_no_folder(arguments, words, tmp_path):
    with pytest.raises(ValueError, match=words):
        tavola.train("hex", out=tmp_path / "run", **arguments)
    assert not (tmp_path / "run").exists()
