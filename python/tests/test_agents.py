import copy
import pathlib
import pickle
import shlex
import sys
import threading

import pytest

import tavola

# Short ladders warn, rightly, that their ratings are rough.
pytestmark = pytest.mark.filterwarnings("ignore:the true rating")


def first_legal(position):
    return position.legal[0]


def exact(position):
    return next(iter(tavola.solve(position, each_step=True)["values"]))


def test_the_games_are_the_commands(command):
    assert tavola.games() == [game["name"] for game in command("games")]


def test_games_are_equal_when_their_specs_are():
    assert len({tavola.Game("hex"), tavola.Position("HEX").game, tavola.Game("hex:size=3")}) == 2


def test_an_agent_under_another_name_is_the_same_player():
    agent, start = tavola.Agent("mcts:sims=20", "hex:size=3"), tavola.Position("hex:size=3")
    renamed = tavola.Agent(agent, "hex:size=3", name="other")
    assert (renamed.name, renamed.analyse(start, seed=1)) == ("other", agent.analyse(start, seed=1))
    with pytest.raises(ValueError, match="plays hex:size=3"):
        tavola.Agent(agent, "othello")


def test_a_path_is_a_folder_even_if_it_is_named_after_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tavola.ladder("hex:size=3", "mcts:sims=5", games=10, top=10, out="hex", seed=1)
    assert tavola.ladder(pathlib.Path("hex"), "mcts:sims=6", games=10, top=10, seed=1)["spec"] == "hex:size=3"


def test_a_match_is_the_commands(command):
    result = tavola.match("puluc", "mcts:sims=5", tavola.Agent("random", "puluc"), games=10, seed=3, threads=1)
    told = command("match", "puluc", "mcts:sims=5", "random", "--games", 10, "--seed", 3)
    assert result | {"ms_per_step": None} == told | {"ms_per_step": None}
    assert set(result) == tavola.MatchResult.__required_keys__


def test_a_match_takes_a_clock_with_or_without_an_increment():
    for clock, increment in [(600, 0), ((600, 0.5), 0.5)]:
        result = tavola.match("hex:size=3", "mcts:sims=5", "random", games=2, clock=clock)
        assert result["clock"] == {"seconds": 600, "increment": increment}
    with pytest.raises(ValueError, match="a clock has from"):
        tavola.match("hex:size=3", "random", "random", clock=0)
    with pytest.raises(TypeError, match="two numbers"):
        tavola.match("hex:size=3", "random", "random", clock="10+1")


def test_a_ladder_is_the_commands(command):
    result = tavola.ladder("hex:size=3", "mcts:sims=30", games=60, top=10, seed=3)
    assert result == command("ladder", "hex:size=3", "mcts:sims=30", "--games", 60, "--top", 10, "--seed", 3)
    assert set(result) == tavola.Standings.__required_keys__
    assert set(result["ratings"][0]) == tavola.Rating.__required_keys__


def test_a_test_ends_a_match_early():
    result = tavola.match("hex:size=4", "mcts:sims=200", "random", sprt=(0, 100), seed=1)
    assert result["sprt"]["verdict"].lower() == "h1"
    assert result["games"] < 200


def test_a_function_makes_every_step_of_its_side():
    result = tavola.match("hex:size=4", first_legal, "random", games=6, records=True, seed=1)
    assert len(result["records"]) == 6
    for record in result["records"]:
        position = tavola.Position(record["spec"], record["steps"][: record["opening"]])
        for step in record["steps"][record["opening"] :]:
            assert record["players"][position.actor] == "random" or step == first_legal(position)
            position = position.after(step)
        assert position.result == record["result"]


def test_functions_take_their_places_on_a_ladder():
    by_number = tavola.Agent(lambda position: position.mask().argmax(), "hex:size=3", name="by number")
    ratings = tavola.ladder("hex:size=3", exact, by_number, games=600, top=0, seed=1)["ratings"]
    by_name = {rating["agent"]: rating for rating in ratings}
    assert set(by_name) == {"exact", "by number", "random"}
    assert by_name["exact"]["mistake_rate"] == 0 < by_name["by number"]["mistake_rate"]
    assert by_name["exact"]["low"] > max(by_name["by number"]["elo"], 0)


def test_a_function_never_inherits_the_games_of_its_namesake(tmp_path):
    for _ in range(2):
        ratings = tavola.ladder("hex:size=3", first_legal, games=20, top=0, out=tmp_path)["ratings"]
    assert [rating["games"] for rating in ratings if rating["agent"].startswith("first_legal")] == [20, 20]


def test_a_function_runs_on_the_calling_thread():
    seen = set()
    tavola.match("hex:size=3", lambda p: seen.add(threading.get_ident()) or p.legal[0], "random", threads=4)
    assert seen == {threading.get_ident()}


def test_a_function_may_ask_another_agent():
    helper = tavola.Agent("mcts:sims=300", "hex:size=4")
    assert tavola.match("hex:size=4", lambda position: helper(position), "random", games=20, seed=1)["score"] > 0.7


def test_a_functions_exception_reaches_the_caller_and_forfeits_nothing(tmp_path):
    calls, error = iter(range(60)), KeyError("mine")

    def tiring(position):
        if next(calls, None) is None:
            raise error
        return position.legal[0]

    with pytest.raises(KeyError) as caught:
        tavola.ladder("hex:size=3", tiring, games=1000, top=0, out=tmp_path, threads=4)
    assert caught.value is error
    kept = tavola.ladder(tmp_path, games=0, records=True)["records"]
    assert kept and not any("forfeit" in record for record in kept)


@pytest.mark.parametrize(("step", "error"), [("z9", ValueError), (99, ValueError), (None, TypeError)])
def test_a_bad_step_is_an_error_that_names_the_position(step, error):
    with pytest.raises(error, match=r"<lambda> chose badly at `hex:size=3"):
        tavola.match("hex:size=3", lambda position: step, "random")


def test_a_function_may_make_continuous_steps():
    env = tavola.gym_env("carrom", lambda position: "x1.23a91.00f50.0", side=1)
    env.reset(seed=1)
    assert env.position.steps[0] == "x1.23a91.00f50.0"


def test_an_agent_finds_the_only_winning_step_and_survives_pickling():
    position = tavola.Position("hex:size=3 b1 a1 b2 a3")
    agent = pickle.loads(pickle.dumps(tavola.Agent("mcts:sims=2000", position.game, name="mine")))
    analysis = agent.analyse(position, seed=1)
    assert agent(position) == analysis["best"] == next(iter(analysis["policy"])) == "b3"
    assert analysis["value"] > 0.5
    assert set(analysis["policy"]) == set(position.legal)
    assert agent.name == "mine"


def test_an_analysis_lists_the_best_steps_and_a_pickled_agent_keeps_its_settings():
    position = tavola.Position("othello f5 d6")
    agent = tavola.Agent("zoo:sims=300,cpuct=9", position.game)
    analysis = agent.analyse(position)
    assert (analysis["simulations"], analysis["proven"]) == (300, False)
    assert analysis["moves"][0]["step"] == analysis["moves"][0]["line"][0] == analysis["best"]
    assert sum(move["visits"] for move in analysis["moves"]) == 300
    assert pickle.loads(pickle.dumps(agent)).analyse(position) == analysis
    assert tavola.Agent("zoo:sims=300", position.game).analyse(position) != analysis


def test_an_agent_keeps_its_weights_when_its_run_goes_on_or_is_gone(tmp_path):
    run, start = tmp_path / "run", tavola.Position("hex:size=3")
    tavola.train("hex:size=3", games=1, out=run, seed=1, threads=1)
    old = tavola.Agent(f"{run}:sims=0", start.game, name="old")
    judgement, before = old.analyse(start), (run / "model.safetensors").read_bytes()
    tavola.train("hex:size=3", games=1000, out=run, threads=1)
    assert tavola.Agent(f"{run}:sims=0", start.game).analyse(start) != judgement

    tavola.export(old, tmp_path / "old.safetensors")
    assert (tmp_path / "old.safetensors").read_bytes() == before
    pickled = pickle.dumps(old)
    run.rename(tmp_path / "moved")
    for twin in [copy.copy(old), copy.deepcopy(old), pickle.loads(pickled), pickle.loads(pickle.dumps(old, 0))]:
        assert (twin.name, twin.analyse(start)) == ("old", judgement)


def test_an_agent_is_not_exported_over_its_own_file(tmp_path):
    path = tmp_path / "hex.safetensors"
    tavola.export("zoo", path, game="hex")
    with pytest.raises(ValueError, match="also an input"):
        tavola.export(pickle.loads(pickle.dumps(tavola.Agent(path, "hex"))), path, half=True)


def test_an_agent_is_exported_as_a_page_or_a_module_and_the_zoo_as_a_site(tmp_path):
    agent = tavola.Agent("zoo:sims=7", "hex")
    assert (
        "<title>Ours</title>"
        in pathlib.Path(tavola.export(agent, tmp_path / "a.html", title="Ours")["file"]).read_text()
    )
    module, types = map(pathlib.Path, tavola.export(agent, tmp_path / "a.mjs")["files"])
    assert "sims=7" in module.read_text() and types.name == "a.d.mts"
    site = tavola.export("zoo", tmp_path / "site")
    assert site["spec"] is None and len(list(tmp_path.glob("site/networks/*.js"))) == len(tavola.games())


def test_a_function_against_itself_never_plays_the_same_game_twice():
    records = tavola.match("hex:size=5", first_legal, first_legal, games=20, records=True)["records"]
    assert len({tuple(record["steps"]) for record in records}) == 20


def test_the_command_serves_as_an_outside_engine():
    engine = f"gtp:{shlex.quote(sys.executable)} -m tavola engine hex:size=3 --agent mcts:sims=50"
    assert tavola.match("hex:size=3", engine, "random", games=2, threads=1)["forfeits"] == []


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: tavola.Agent("mtcs", "hex"), ValueError, "did you mean `mcts`"),
        (lambda: tavola.Agent(3, "hex"), TypeError, "a name, a path or a function"),
        (lambda: tavola.Agent("random", "hex")(tavola.Position("othello")), ValueError, "plays hex, not othello"),
        (lambda: tavola.Agent("random", "puluc")(tavola.Position("puluc")), ValueError, "chance is to act"),
        (lambda: tavola.match("hex", tavola.Agent("random", "othello"), "random"), ValueError, "plays othello, not"),
        (lambda: tavola.match("hex", "random", "random", games=0), ValueError, "`games` must be from 1"),
        (lambda: tavola.match("hex", "random", "random", seed=-1), ValueError, "seed must be from 0"),
        (lambda: tavola.match("hex", "random", "random", sprt=(5, 5)), ValueError, None),
        (lambda: tavola.ladder("hex", "random", minutes=float("nan")), ValueError, "minutes must be above 0"),
        (lambda: tavola.ladder("hex", ["random", "mcts"]), TypeError, "not list"),
        (lambda: tavola.ladder("hex"), ValueError, "name the agents"),
    ],
)
def test_bad_input_is_explained(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_function_may_spell_its_step_as_a_record_may():
    assert tavola.Agent(lambda position: " D1\u2013D3", "tablut")(tavola.Position("tablut")) == "d1-d3"
