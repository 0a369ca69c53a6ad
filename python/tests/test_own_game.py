"""Games that are written in Python."""

import dataclasses
import json
import re
import subprocess
import sys
import traceback
import urllib.error
import urllib.request
from pathlib import Path

import numpy as np
import pyspiel
import pytest

import tavola

EXAMPLES = Path(__file__).parents[2] / "examples"
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts(tavola.Rules):
    """Three in a row. The sides are −1 and −2, which have the same hash in Python."""

    name = "noughts"
    files = ranks = 3

    def start(self):
        return (0,) * 9

    def actor(self, state):
        return 1 - state.count(0) % 2

    def legal(self, state):
        return (cell for cell in range(9) if not state[cell])

    def play(self, state, action):
        return (*state[:action], -1 - self.actor(state), *state[action + 1 :])

    def winner(self, state):
        held = [-1 - state[a] for a, b, c in LINES if state[a] == state[b] == state[c] != 0]
        return held[0] if held else None if 0 in state else "draw"

    def observe(self, state, player):
        return np.array(state) == [[-1 - player], [-2 + player]]


class Race(tavola.Rules):
    """A toss says who moves, and it favours player 0. The first to make two steps wins."""

    name = "race"
    files = ranks = 1
    steps, throws, planes, globals = ["go", "also"], ["heads", "tails"], [], ["own", "opponent"]

    def start(self):
        return {"made": [0, 0], "mover": "chance"}

    def actor(self, state):
        return state["mover"]

    def odds(self, state):
        return {0: 0.75, 1: 0.25}

    def legal(self, state):
        return {0, 1}

    def play(self, state, action):
        if state["mover"] == "chance":
            return {**state, "mover": action}
        return {"made": [made + (side == state["mover"]) for side, made in enumerate(state["made"])], "mover": "chance"}

    def winner(self, state):
        return state["made"].index(2) if 2 in state["made"] else None

    def observe(self, state, player):
        return state["made"][player] / 2, state["made"][1 - player] / 2


def variant(base, **changes):
    return tavola.register(type("Variant", (base,), {"name": "variant", **changes}))


def games_from(position):
    return 1 if position.result else sum(games_from(position.after(step)) for step in position.legal)


def test_noughts_and_crosses_has_its_published_counts_and_is_a_draw():
    tavola.register(Noughts)
    tavola.check("noughts")
    assert games_from(tavola.Position("noughts b2")) == 25_872
    solution = tavola.solve("noughts")
    assert (solution["result"], solution["positions"]) == ("draw", 5478 - 958)
    replies = tavola.solve("noughts a1", each_step=True)["values"]
    assert [step for step, value in replies.items() if value == 0] == ["b2"]


def test_dice_are_thrown_by_their_odds_and_solved_exactly(tmp_path):
    tavola.register(Race)
    tavola.check("race")
    truth = 0.75**2 * (1 + 2 * 0.25)
    assert tavola.solve("race")["value"] == pytest.approx(2 * truth - 1)
    found = tavola.balance("race", minutes=0.005, out=tmp_path)["specs"][0]
    assert found["first_side_score"] == pytest.approx(truth) and found["first_steps_after"] in (["heads"], ["tails"])
    assert abs(found["trend"][0]["first_side_score"] - truth) < 0.09


def test_the_example_is_short_and_agrees_with_open_spiel(example):
    assert len((EXAMPLES / "own_game.py").read_text().splitlines()) < 80
    example("own_game")
    tavola.check("connect-four")
    rng = np.random.default_rng(1)
    for _ in range(100):
        position, state = tavola.Position("connect-four"), pyspiel.load_game("connect_four").new_initial_state()
        while not state.is_terminal():
            by_file = {ord(step[0]) - ord("a"): step for step in position.legal}
            assert sorted(by_file) == state.legal_actions()
            file = rng.choice(state.legal_actions())
            position, state = position.after(by_file[file]), state.child(file)
        assert position.result == {1: "0", -1: "1", 0: "draw"}[state.returns()[0]]
    assert "`files=7`: from 4 to 8" in position.game.rules and position.game.symmetry_count == 2


@pytest.mark.filterwarnings("ignore:the true rating")
def test_a_game_is_trained_rated_drawn_and_stepped_like_any_other(example, tmp_path):
    example("own_game")
    spec = "connect-four:files=8"
    tavola.train(spec, games=600, out=tmp_path, seed=1, progress=None)
    assert tavola.match(spec, f"{tmp_path}:sims=0", "random", games=200, seed=1)["score_low"] > 0.6
    ratings = tavola.ladder(tmp_path, games=8, checkpoints=1, top=0)["ratings"]
    assert any(rating["training"] and rating["games"] >= 8 for rating in ratings)
    rows = [line.split() for line in str(tavola.Position(f"{spec} c1 c2")).splitlines()]
    assert [row[3] for row in rows if row[:1] in (["1"], ["2"], ["3"])] == ["·", "O", "X"]
    env = tavola.gym_env(spec, "random", side=1)
    assert env.reset(seed=1)[0][:2].sum((1, 2)).tolist() == [0, 1]


@pytest.mark.parametrize("name", ["breakthrough(rows=5,columns=4)", "connect_four", "pig(winscore=8)", "oware"])
def test_a_wrapped_game_ends_as_it_does_in_open_spiel_and_trains(name, example, tmp_path):
    spec = example("open_spiel_game")["register"](name)
    tavola.check(spec)
    tavola.train(spec, games=4, out=tmp_path, progress=None, settings={"sims": 4})
    for record in tavola.match(spec, f"{tmp_path}:sims=2", "random", games=4, records=True)["records"]:
        state = pyspiel.load_game(name).new_initial_state()
        for step in record["steps"]:
            state.apply_action(int(step.partition("-")[2]))
        assert state.is_terminal() and record["result"] == {1: "0", -1: "1", 0: "draw"}[np.sign(state.returns()[0])]


def test_a_game_with_hidden_cards_is_not_wrapped(example):
    with pytest.raises(ValueError, match="lacks perfect information"):
        example("open_spiel_game")["register"]("kuhn_poker")


@pytest.mark.parametrize("size", [(26, 26), (20, 1)])
def test_the_largest_and_the_thinnest_board_train_with_one_plane(size, tmp_path):
    class Few(tavola.Rules):
        name, planes, max_turns = "few", ["taken"], 4
        files, ranks = size
        start, winner = lambda self: frozenset(), lambda self, state: None
        actor, play = lambda self, state: len(state) % 2, lambda self, state, action: state | {action}

        def legal(self, state):
            return set(range(self.files * self.ranks)) - state

        def observe(self, state, player):
            return [cell in state for cell in range(self.files * self.ranks)]

    tavola.register(Few)
    settings = {"growth_steps": 0, "channels": 16, "blocks": 2, "round": 16, "batch": 8}
    assert tavola.train("few", games=30, out=tmp_path, progress=None, settings=settings)["samples"] == 120


def play_on(env):
    env.reset(seed=1)
    for _ in range(99):
        env.step(env.sample())


def first_steps(position):
    while not position.result:
        position = position.after(position.legal[0])


WAYS = {
    "a position": lambda folder: first_steps(tavola.Position("variant")),
    "a record": lambda folder: tavola.Position("variant a1 b1 c1 a2 b2"),
    "environments": lambda folder: play_on(tavola.VecEnv("variant", 4)),
    "an agent": lambda folder: tavola.Agent("mcts", "variant")(tavola.Position("variant")),
    "a match": lambda folder: tavola.match("variant", "random", lambda position: position.legal[0]),
    "a ladder": lambda folder: tavola.ladder("variant", "mcts", out=folder),
    "training": lambda folder: tavola.train("variant", games=999, out=folder),
    "self-play": lambda folder: tavola.self_play(lambda o, masks: (masks, masks[:, 0]), "variant"),
    "the solver": lambda folder: tavola.solve("variant"),
    "balance": lambda folder: tavola.balance("variant", out=folder),
    "the harness": lambda folder: tavola.check("variant"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_games_exception_reaches_the_caller_unchanged_and_nothing_is_printed(way, tmp_path, capfd):
    raised = []

    class Mine(ValueError):
        pass

    def play(self, state, action):
        if is_armed and state.count(0) == 5:
            raised.append(Mine("mine"))
            raise raised[-1]
        return Noughts.play(self, state, action)

    is_armed = False
    variant(Noughts, play=play)
    is_armed = True
    with pytest.raises(Mine) as caught:
        WAYS[way](tmp_path)
    assert any(caught.value is error for error in raised) and caught.value.args == ("mine",)
    assert traceback.extract_tb(caught.tb)[-1].name == "play"
    assert capfd.readouterr().err == ""


def in_place(self, state, action):
    state[action] = -1
    return state


@dataclasses.dataclass
class Holder:
    thing: object


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "Hex Two"}, "lower-case words"),
        ({"name": "hex"}, "shares a name with `hex`"),
        ({"files": 27}, "from 1 to 26"),
        ({"steps": "abc"}, "list of strings"),
        ({"steps": ["a1", "a1"]}, "two steps with the token"),
        ({"steps": ["a1 b2"]}, "cannot stand in a record"),
        ({"steps": ["a1"]}, "from 0 to 0"),
        ({"options": {"size": range(3)}}, "keyword of Variant.__init__"),
        ({"symmetries": ["mirror_files"]}, "needs the method `transform`"),
        ({"symmetries": ["flip"], "transform": lambda self, state, sources: state}, "no symmetry `flip`"),
        ({"symmetries": ["half_turn"], "transform": lambda self, state, sources: state}, "under symmetry 1"),
        ({"second_view": "mirror_ranks", "steps": ["a1", "b2"]}, "the image of `a1`"),
        ({"winner": lambda self, state: 0}, "over at its start"),
        ({"winner": lambda self, state: False}, "Variant.winner gave `False`"),
        ({"winner": lambda self, state: None}, "at least one action"),
        ({"actor": lambda self, state: -1}, "Variant.actor gave `-1`"),
        ({"legal": lambda self, state: ["a1"]}, "index into `steps`"),
        ({"legal": lambda self, state: [True, False]}, "index into `steps`"),
        ({"play": lambda self, state, action: None}, "must give the new state"),
        ({"play": lambda self, state, action: state}, "give it a turn limit"),
        ({"start": lambda self: [0] * 9, "play": in_place}, "change a copy"),
        ({"start": lambda self: Holder(object())}, "give the game a `key`"),
        ({"observe": lambda self, state, player: [0] * 9}, "gave 9 numbers; it must give 18"),
        ({"observe": lambda self, state, player: [2] * 18}, "gave the number 2"),
        ({"observe": lambda self, state, player: [None] * 18}, "no number"),
        ({"observe": lambda self, state, player: [0] * 18}, "equal observations have different legal actions"),
    ],
)
def test_a_faulty_class_is_explained_and_leaves_the_earlier_one_in_place(changes, words, capfd):
    earlier = tavola.Game(variant(Noughts).name)
    with pytest.raises((ValueError, TypeError), match=words):
        variant(Noughts, **changes)
    assert tavola.Game("variant") == earlier and capfd.readouterr().err == ""


def test_a_class_that_is_registered_again_leaves_nothing_of_the_old_rules_behind(tmp_path):
    variant(Noughts)
    agent = tavola.Agent("perfect", "variant")
    assert tavola.solve("variant a1 b1")["result"] == "0"
    before = tavola.balance("variant", minutes=0.003, out=tmp_path)["specs"][0]
    variant(Noughts, winner=lambda self, state: {"draw": 1}.get(found := Noughts.winner(self, state), found))
    assert tavola.solve("variant")["result"] == "1" and tavola.games().count("variant") == 1
    after = tavola.balance("variant", minutes=0.003, out=tmp_path)["specs"][0]
    assert (before["first_side_score"], after["first_side_score"]) == (0.5, 0) and before["folder"] != after["folder"]
    for stale in [
        lambda: agent(tavola.Position("variant")),
        lambda: tavola.match("variant", agent, "random"),
        lambda: tavola.train(agent.game, out=tmp_path / "run"),
        lambda: tavola.balance(agent.game, out=tmp_path),
        lambda: tavola.check(agent.game),
    ]:
        with pytest.raises(ValueError, match="another definition"):
            stale()


@pytest.mark.filterwarnings("ignore:the true rating")
def test_a_new_version_refuses_the_models_and_the_ladders_of_the_old(tmp_path):
    variant(Noughts)
    tavola.train("variant", games=4, out=tmp_path / "run", progress=None)
    tavola.ladder("variant", "mcts:sims=2", games=2, out=tmp_path / "ladder")
    variant(Noughts, version=2)
    with pytest.raises(ValueError, match="encoding"):
        tavola.Agent(tmp_path / "run", "variant")
    with pytest.raises(ValueError, match="version 1 of the rules"):
        tavola.ladder("variant", "mcts:sims=2", games=2, out=tmp_path / "ladder")


def test_an_environment_that_an_exception_has_cut_short_must_be_reset():
    failing = []
    variant(Noughts, legal=lambda self, state: 1 / 0 if failing else Noughts.legal(self, state))
    envs = tavola.VecEnv("variant", 2)
    envs.reset(seed=1)
    failing.append(True)
    with pytest.raises(ZeroDivisionError):
        envs.step([0, 1])
    failing.clear()
    with pytest.raises(RuntimeError, match="call `reset`"):
        envs.step([2, 3])
    play_on(envs)


@dataclasses.dataclass(frozen=True)
class Pawn:
    owner: int


class King(Pawn):
    pass


@pytest.mark.parametrize(
    "states",
    [(Pawn(0), King(0)), (1, 1 + (2**61 - 1)), (2**70, 2**71), ((1, (2,)), ((1,), 2)), ({1: 2}, {2: 1}), ("", b"")],
)
def test_states_that_differ_are_never_taken_for_one(states):
    class Choose(tavola.Rules):
        """Player 0 picks a state, and it takes a second step to learn that only the last one wins."""

        name, files, ranks, planes, legality_depends_on_history = "choose", 2, 1, ["nothing"], True
        start, actor, observe = lambda self: (), lambda self, state: 0, lambda self, state, player: [0, 0]

        def legal(self, state):
            return [0, 1]

        def play(self, state, action):
            return (*state, None if state else states[action])

        def winner(self, state):
            return int(state[0] is states[0]) if len(state) == 2 else None

    tavola.register(Choose)
    assert tavola.solve("choose", each_step=True)["values"] == {"a1": -1, "b1": 1}


def test_options_reach_the_class_as_its_own_values_and_it_may_refuse_them():
    def init(self, misere=False, style="Plain", turns=9):
        if misere and style == "Fancy":
            raise ValueError("a fancy game is never misère")
        self.max_turns, self.planes = turns, [f"{misere!r} {style}", "other"]

    variant(
        Noughts, __init__=init, options={"misere": [False, True], "style": ["Fancy", "Plain"], "turns": range(2, 10)}
    )
    assert tavola.Game("variant:misere=true").planes[0] == "True Plain"
    assert tavola.Position("variant:style=fancy,turns=2 a1 b1").result == "draw"
    with pytest.raises(ValueError, match="never misère"):
        tavola.Game("variant:misere=true,style=fancy")
    tavola.check("variant")
    variant(Noughts, __init__=lambda self, size=3: setattr(self, "files", size), options={"size": [3, 27]})
    with pytest.raises(ValueError, match="from 1 to 26"):
        tavola.check("variant")


def test_the_script_is_the_command_in_the_terminal():
    words = [sys.executable, EXAMPLES / "own_game.py", "play", "connect-four", "--against", "human"]
    done = subprocess.run(words, input="a1\nb1\na2\nb2\na3\nb3\na4\n", capture_output=True, text=True, check=True)
    assert "Red" in done.stdout and done.stdout.endswith("connect-four a1 b1 a2 b2 a3 b3 a4\n")


def test_the_server_offers_the_game_and_prints_what_it_raises(tmp_path):
    script = f"""
import runpy, tavola
game = runpy.run_path({str(EXAMPLES / "own_game.py")!r})["ConnectFour"]
sound, game.play = game.play, lambda self, state, action: 1 / 0 if self.files == 4 else sound(self, state, action)
tavola.main(["serve", "--port", "0", "--json"])
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, text=True, **pipes) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]

            def position(spec):
                body = json.dumps({"spec": spec, "steps": ["a1"]}).encode()
                request = urllib.request.Request(f"{url}/api/position", body, {"Content-Type": "application/json"})
                return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode()

            with pytest.raises(urllib.error.HTTPError, match="500"):
                position("connect-four:files=4")
            assert '"a2"' in position("connect-four")
        finally:
            server.terminate()
        assert re.search(r"Traceback.*ZeroDivisionError", server.stderr.read(), re.DOTALL)
