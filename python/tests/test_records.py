"""Positions as text, players' files, openings and the review."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import tavola

HEX = "hex:size=3 @x2/xoo/3:x"
PGN = '[Black "Ada"]\n[White "Bo"]\n[Result "64-0"]\n1. F5 D6 2. C5 F4 3. E7 F6 4. G5 E6 5. E3\n\n'


def test_a_position_is_the_one_that_its_game_led_to():
    played, set_up = tavola.Position("hex:size=3 a1 b2 a2 c2"), tavola.Position(HEX)
    assert (played.text, played.start, set_up.start, set_up.steps) == (HEX, None, HEX, [])
    assert np.array_equal(played.observation(), set_up.observation())
    end = pickle.loads(pickle.dumps(set_up.after("a3")))
    assert (end.record, end.result) == (f"{HEX} a3", "0")
    assert end.reason.startswith("Red won")
    with pytest.raises(ValueError, match="impossible"):
        tavola.Position("hex:size=3 @x2/x2/x2:x")


def test_a_file_is_read_past_a_bad_game_and_written_in_another_format(tmp_path):
    (tmp_path / "club.pgn").write_text(PGN.replace("C5", "C8") + PGN)
    games = tavola.read(tmp_path / "club.pgn")
    with pytest.raises(ValueError, match="line 1: step 3"):
        next(games)
    [game] = games
    assert (game.players, game.result) == (("Ada", "Bo"), "0")
    tavola.write(tmp_path / "club.ggf", game)
    assert (tmp_path / "club.ggf").read_text() == game.record_as("ggf")
    assert list(tavola.read(tmp_path / "club.ggf")) == [game]
    assert tavola.Position("f5d6", game="othello").steps == ["f5", "d6"]
    with pytest.raises(ValueError, match="cannot be saved as sgf"):
        tavola.write(tmp_path / "club.sgf", [game])


def test_environments_start_from_a_position():
    env = tavola.env("hex:size=3")
    env.reset(seed=1, options={"start": HEX})
    assert copy.deepcopy(env).unwrapped.position.text == pickle.loads(pickle.dumps(env)).unwrapped.position.text == HEX
    env.reset()
    assert env.unwrapped.position.record == "hex:size=3"

    gym = tavola.gym_env("hex:size=3", opponent="random", side=0)
    gym.reset(options={"start": tavola.Position(HEX)})
    assert gym.step(tavola.Position(HEX).action("a3"))[1:3] == (1, True)

    envs = tavola.VecEnv("hex:size=3", 2)
    envs.reset(start=HEX)
    now = envs.step([tavola.Position(HEX).action("a3")] * 2)
    assert now.terminated.all()
    assert envs.position(1).text == HEX
    with pytest.raises(ValueError, match="not of"):
        envs.reset(start="othello f5")


def test_matches_and_runs_start_from_openings(tmp_path):
    def first_legal(position):
        assert position.start == HEX
        return position.legal[0]

    result = tavola.match("hex:size=3", first_legal, "perfect", games=2, openings=[HEX], records=True)
    assert [game["start"] for game in result["records"]] == [HEX] * 2

    tavola.train("hex:size=3", games=20, out=tmp_path / "run", openings=["b2 a1", HEX], progress=None)
    games = pd.read_parquet(tmp_path / "run/replay").groupby("game")["step"].agg(list)
    assert {steps[0] for steps in games} == {"b2", HEX.split()[1]}
    assert all(tavola.Position(" ".join(["hex:size=3", *steps])).result for steps in games)


def test_a_review_finds_the_step_that_lost():
    with pytest.warns(UserWarning, match="mcts"):
        review = tavola.review("hex:size=3 a1 b2 a2 c2 c3 a3")
    step = review["steps"][4]
    assert (step["step"], step["best"], step["loss"], step["mark"]) == ("c3", "a3", 2, "blunder")
    assert "c3??" in review["text"]
    assert "c3??" in review["annotated"]["pgn"]
    with pytest.raises(TypeError, match="no values"):
        tavola.review("hex:size=3 a1", tavola.Agent(lambda position: position.legal[0], "hex:size=3"))
