"""`match`, `ladder` and `analyse` as a user runs them, and the ratings against a fit by statsmodels."""

import json
import math
import re
import signal
import subprocess
import time
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pandas as pd
import pytest
import statsmodels.api as sm

ELO = 400 / math.log(10)
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TAVOLA_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


def read_pgn(path):
    tags = re.findall(r'^\[(?:White|Black|Result) "(.*)"\]$', path.read_text(), re.MULTILINE)
    return [(white, black, POINTS[result]) for white, black, result in zip(*[iter(tags)] * 3, strict=True)]


def refit(games):
    """The model of docs/ratings.md, as a weighted logistic regression."""
    opponents = defaultdict(set)
    for zero, one, _ in games:
        opponents[zero].add(one)
        opponents[one].add(zero)
    rows = [(*game, count) for game, count in Counter(games).items()]
    for zero, others in opponents.items():
        rows += [(zero, one, 0.5, min(1 / len(others) + 1 / len(opponents[one]), 1) / 4) for one in others]
    design = pd.DataFrame([{zero: 1, one: -1, "advantage": 1} for zero, one, _, _ in rows]).fillna(0)
    points, weights = [row[2] for row in rows], [row[3] for row in rows]
    model = sm.GLM(points, design.drop(columns="random"), family=sm.families.Binomial(), freq_weights=weights)
    return {"random": 0.0, **(ELO * model.fit().params)}


@pytest.mark.parametrize("spec", ["hex:size=5", "othello:size=4", "puluc:pieces=2"])
def test_statsmodels_finds_the_same_ratings_within_one_elo(tavola, tmp_path, spec):
    agents = ["mcts:sims=5", "mcts:sims=60", "mcts:sims=200"]
    ladder = tavola("ladder", spec, *agents, "--games", 600, "--top", 100, "--seed", 1, "--pgn", tmp_path / "all.pgn")
    games = read_pgn(tmp_path / "all.pgn")
    assert len(games) == ladder["games"] == 600
    ours = {rating["agent"]: rating["elo"] for rating in ladder["ratings"]} | {"advantage": ladder["advantage"]["elo"]}
    theirs = refit(games)
    print(f"{spec}: the largest difference is {max(abs(ours[name] - theirs[name]) for name in ours):.1e} Elo")
    assert ours == pytest.approx(theirs, abs=1)


def test_a_match_reports_what_its_records_show(tavola, answers, tmp_path):
    path = tmp_path / "games.jsonl"
    result = tavola("match", "othello:size=4", "mcts:sims=9", "random", "--games", 51, "--seed", 1, "--records", path)
    firsts = [{"0": 1, "draw": 0.5, "1": 0}[game["result"]] for game in answers("replay", path)]
    points = [1 - first if number % 2 else first for number, first in enumerate(firsts)]
    assert [result[key] for key in ("games", "wins", "draws", "losses")] == [51, *map(points.count, (1, 0.5, 0))]
    assert result["first_side_score"] == pytest.approx(sum(firsts) / 51)
    assert result["score_by_side"] == pytest.approx([sum(points[::2]) / 26, sum(points[1::2]) / 25])
    assert result["low"] < result["elo"] == pytest.approx(ELO * math.log(sum(points) / (51 - sum(points))))


@pytest.mark.parametrize(("agent", "verdict"), [("mcts:sims=100", "H1"), ("random", "H0")])
def test_an_sprt_stops_once_it_has_decided(tavola, agent, verdict):
    result = tavola("match", "hex:size=5", agent, "mcts:sims=30", "--sprt", "-10,40", "--seed", 1)
    assert result["sprt"]["verdict"] == verdict
    assert result["games"] < 300


def test_ctrl_c_gives_the_result_so_far(binary):
    command = [binary, "match", "hex:size=5", "mcts:sims=99", "random", "--games", "10000000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"of 10000000 games" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["interrupted"]) == (0, True)
    assert 0 < result["games"] < 10000000


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("agent", ["mcts:ms=86400000", "mcts:sims=1000000000"])
def test_a_signal_ends_a_match_in_the_middle_of_a_search(binary, agent, sign):
    with subprocess.Popen([binary, "match", "hex", agent, "random"], stderr=subprocess.PIPE) as process:
        try:
            time.sleep(1)
            process.send_signal(sign)
            assert b"no result" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


# With the first agent the mistake rate alone would take 500 seconds, and with the second a single step a day.
@pytest.mark.parametrize("agent", ["mcts:ms=1000", "mcts:ms=86400000"])
def test_a_ladders_minutes_hold_for_its_games_and_its_mistake_rates(binary, agent):
    subprocess.run([binary, "ladder", "hex:size=3", agent, "--minutes", "0.02"], check=True, timeout=60)


def test_a_ladder_with_a_time_limit_still_measures_mistake_rates(tavola):
    ratings = tavola("ladder", "hex:size=3", "mcts:sims=5", "--top", 0, "--minutes", 0.1)["ratings"]
    assert all(rating["mistake_rate"] for rating in ratings)


def test_a_ladder_goes_on_from_its_folder_and_writes_every_format(tavola, tmp_path):
    folder, csv, svg = tmp_path / "ladder", tmp_path / "elo.csv", tmp_path / "elo.svg"
    tavola("ladder", "hex:size=4", "mcts:sims=5", "--games", 60, "--out", folder)
    before = (folder / "games-000000.jsonl").read_text()
    ladder = tavola("ladder", folder, "mcts:sims=7", "--games", 40, "--csv", csv, "--svg", svg)
    assert ladder["games"] == 100
    assert (folder / "games-000000.jsonl").read_text().startswith(before)
    assert tavola("ladder", folder)["games"] == 100
    table, names = pd.read_csv(csv), [rating["agent"] for rating in ladder["ratings"]]
    assert list(table.agent) == names
    assert list(table.elo) == pytest.approx(
        sorted((rating["elo"] for rating in ladder["ratings"]), reverse=True), abs=0.1
    )
    assert {"mcts:sims=5", "mcts:sims=7", "random"} <= set(names) <= set(ElementTree.parse(svg).getroot().itertext())


def test_the_ladder_of_a_solved_game_gives_and_keeps_mistake_rates(tavola, tmp_path):
    folder, csv = tmp_path / "ladder", tmp_path / "elo.csv"
    ladder = tavola("ladder", "hex:size=3", "perfect", "mcts:sims=50", "--games", 40, "--out", folder)
    rates = {rating["agent"]: rating["mistake_rate"] for rating in ladder["ratings"]}
    assert 0 == rates["perfect"] < rates["mcts:sims=50"] < rates["random"]
    assert tavola("ladder", folder, "--csv", csv)["ratings"] == ladder["ratings"]
    assert list(pd.read_csv(csv).mistake_rate) == list(rates.values())
    assert {rating["mistake_rate"] for rating in tavola("ladder", "hex", "random", "--games", 2)["ratings"]} == {None}


def test_a_ladder_rates_the_checkpoints_of_a_run(tavola, tmp_path):
    run = tmp_path / "run"
    for _ in range(2):
        tavola("train", "hex:size=3", "--minutes", 0.01, "--out", run, "--seed", 1)
    before = tavola("ladder", run, "--games", 0)["games"]
    ladder = tavola("ladder", run, "--games", 200, "--svg", tmp_path / "elo.svg")
    rated = [rating["agent"] for rating in ladder["ratings"] if rating["training"] and rating["games"]]
    assert sorted(rated) == sorted(path.stem for path in run.glob("checkpoints/*.safetensors"))
    assert ladder["games"] == before + 200
    assert ElementTree.parse(tmp_path / "elo.svg").find("{*}polygon") is not None


def test_analyse_finds_the_winning_step_for_either_player(tavola):
    for record, best in [("hex:size=3 a1 c3 a2 b2", "a3"), ("hex:size=3 a3 a1 b3 b1 a2", "c1")]:
        analysis = tavola("analyse", "-", "--agent", "mcts", "--seed", 1, stdin=record)
        assert (analysis["best"], next(iter(analysis["policy"]))) == (best, best)
        values = tavola("solve", *record.split(), "--each-step")["values"]
        assert analysis["value"] > 0.5 and all(values[rival] == 1 for rival in analysis["rivals"])
        assert sum(analysis["policy"].values()) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("agent", ["mcts", "mcts:sims=100", "mcts:sims=20000"])
def test_analyse_never_calls_a_losing_step_best(tavola, binary, agent):
    """A step counts as told apart only if it has no rivals. Most first steps on this board lose."""
    values = tavola("solve", "hex:size=4", "--each-step")["values"]
    command = [binary, "analyse", "-", "--agent", agent, "--seed", "1"]
    said = subprocess.run(command, input="hex:size=4\n" * 30, capture_output=True, text=True, check=True).stdout
    assert said.count("the value is") == 30
    assert all(values[step] == 1 for step in re.findall(r"(\w+) is best", said))


def test_analyse_owns_up_to_a_search_that_is_too_short_and_makes_a_longer_one_by_default(tavola):
    short = tavola("analyse", "-", "--agent", "mcts", "--seed", 1, stdin="hex:size=6")
    assert len(short["rivals"]) > 20 and abs(short["value"]) < 0.2
    # The zoo does not play 6×6, where the middle cells are the best.
    default = tavola("analyse", "-", "--seed", 1, stdin="hex:size=6")
    assert default["best"] in {"c3", "c4", "d3", "d4", "b5", "e2"}
    assert len(default["rivals"]) < len(short["rivals"])


def test_analyse_has_no_advice_where_no_player_is_to_move(tavola):
    assert tavola("analyse", "-", stdin="puluc").items() >= {"best": None, "actor": "chance"}.items()
    assert tavola("analyse", "-", stdin="hex:size=2 a1 b1 a2").items() >= {"best": None, "result": "0"}.items()


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("match hex mcts rnadom", "did you mean `random`"),
        ("match hex mcts random --games 0", "`--games` must be from 1"),
        ("match hex mcts random --sprt 5,0", "less than"),
        ("match hex mcts random --pgn no/such.pgn", "there is no folder"),
        ("match hex mcts gtp:", "needs the command"),
        ("match hex mcts gtp:no-such-engine", "there is no program"),
        ("match hex mcts gtp:timeout=0", "from 0.001"),
        ("match carrom perfect random", "cannot play whole games"),
        ("ladder carrom perfect", "cannot play whole games"),
        ("ladder hex", "name the agents"),
        ("ladder runs/hex", "there is no run folder"),
        ("ladder .", "no checkpoints"),
        ("ladder hex mcts --minutes nan", "above 0"),
        ("engine hex --agent nobody", "an agent is"),
    ],
)
def test_bad_input_is_refused_with_the_fix_and_nothing_is_written(binary, tmp_path, arguments, hint):
    done = subprocess.run(
        [binary, *arguments.split()], cwd=tmp_path, input="", capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert hint in done.stderr
