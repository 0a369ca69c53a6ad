"""A function in the place of a network, and samples for a learner of one's own."""

import pickle
import threading
import time

import numpy as np
import pandas as pd
import pytest

import tavola

HEX = "hex:size=4"


def blank(observations, masks):
    return np.zeros(masks.shape), np.zeros(len(masks))


def centred(observations, masks):
    """Its answers depend on the position, and not on the batch."""
    ranks, files = observations.shape[2:]
    logits = -np.abs(np.arange(masks.shape[1]) % files - files / 2) + observations[:, 0].sum((1, 2))[:, None] % 2
    return logits, observations[:, 0, ranks // 2].mean(1) - observations[:, 1, ranks // 2].mean(1)


def test_the_function_is_asked_about_the_position_as_its_mover_sees_it_and_is_believed():
    position = tavola.Position("tablut d1-d3")
    liked = position.legal[7]

    def network(observations, masks):
        assert (observations[0] == position.observation()).all() and (masks[0] == position.mask()).all()
        logits = np.where(masks, 0, np.nan)
        logits[0, position.action(liked)] = 9
        return logits, [[-0.25]]

    found = tavola.Agent.from_network(network, "tablut", sims=0).analyse(position)
    assert (found["best"], found["value"]) == (liked, -0.25)


def test_the_search_proves_what_the_solver_does_however_blank_the_network():
    agent = tavola.Agent.from_network(blank, "hex:size=3", sims=3000, solve=0)
    start = tavola.Position("hex:size=3 a1 b1")
    found = agent.analyse(start)
    assert found["proven"] and tavola.solve(start, each_step=True)["values"][found["best"]] == 1
    assert pickle.loads(pickle.dumps(agent)).analyse(start) == found
    assert tavola.review("hex:size=3 a1 b2", agent)["steps"][0]["mark"] == "blunder"


def test_a_match_asks_for_many_games_at_once_on_the_callers_thread_and_plays_as_one_by_one():
    sizes, threads = [], set()

    def network(observations, masks):
        sizes.append(len(masks))
        threads.add(threading.get_ident())
        time.sleep(0.001 if len(sizes) < 200 else 0)
        return centred(observations, masks)

    def games(**more):
        agent = tavola.Agent.from_network(network, HEX, sims=20, identity="the same")
        return tavola.match(HEX, agent, "mcts:sims=20", games=40, seed=1, records=True, **more)["records"]

    together = games()
    assert max(sizes) > 4 and threads == {threading.get_ident()}
    assert together == games(threads=1)


@pytest.mark.filterwarnings("ignore:the true rating")
@pytest.mark.parametrize("kind", ["network", "function"])
def test_a_kept_ladder_knows_a_function_again_only_by_its_identity(kind, tmp_path):
    def games_of(identity):
        if kind == "network":
            agent = tavola.Agent.from_network(centred, "hex", name="mine", identity=identity, sims=1)
        else:
            agent = tavola.Agent(lambda position: position.legal[0], "hex", name="mine", identity=identity)
        ratings = tavola.ladder("hex", agent, out=tmp_path, games=8, top=0, seed=1)["ratings"]
        return sorted(rating["games"] for rating in ratings if rating["agent"].startswith("mine"))

    assert games_of("v1: first") == [8]
    assert games_of("v1: first") == [16]
    assert games_of("v2") == [8, 16]
    assert len(games_of(None)) == 3 and len(games_of(None)) == 4


JOBS = {
    "analyse": lambda network: tavola.Agent.from_network(network, HEX, solve=0).analyse(tavola.Position(HEX)),
    "match": lambda network: tavola.match(HEX, tavola.Agent.from_network(network, HEX), "random"),
    "ladder": lambda network: tavola.ladder(HEX, tavola.Agent.from_network(network, HEX)),
    "self_play": lambda network: tavola.self_play(network, HEX),
}


@pytest.mark.parametrize("job", JOBS)
def test_the_functions_exception_reaches_the_caller_and_it_is_not_called_again(job):
    error, calls = KeyError("mine"), []

    def network(observations, masks):
        calls.append(len(masks))
        if len(calls) >= 5:
            raise error
        return blank(observations, masks)

    with pytest.raises(KeyError) as raised:
        JOBS[job](network)
    assert raised.value is error and len(calls) == 5


@pytest.mark.parametrize(
    ("network", "error", "words"),
    [
        (lambda o, m: m, TypeError, "logits and values"),
        (lambda o, m: (np.zeros(len(m)), m), ValueError, r"must be \(1, 16\) and \(1,\)"),
        (lambda o, m: (m, np.full(len(m), np.nan)), ValueError, "NaN"),
        (lambda o, m: (m * np.nan, np.zeros(len(m))), ValueError, "NaN"),
        ("zoo", TypeError, "a network is a function"),
    ],
)
def test_a_bad_answer_is_explained(network, error, words):
    with pytest.raises(error, match=words):
        JOBS["analyse"](network)


def check_against_positions(samples):
    """Each row says what `Position` says of the same game at the same ply."""
    rows, records = samples.arrays(), samples.records()
    assert len(rows.values) == len(samples) > 0
    for row in np.random.default_rng(1).integers(len(samples), size=40):
        game = records[rows.games[row]]
        position = tavola.Position(game.start or game.game.spec, game.steps[: rows.plies[row]])
        assert (rows.observations[row] == position.observation()).all() and (rows.masks[row] == position.mask()).all()
        assert rows.players[row] == position.actor
        assert rows.results[row] == {"draw": 0, str(position.actor): 1}.get(game.result, -1)
    assert np.allclose((rows.policies * rows.masks).sum(1), 1, atol=1e-5)
    return rows


@pytest.mark.parametrize("spec", [HEX, "puluc:pieces=2", "tablut:max_turns=20"])
def test_self_play_gives_the_positions_of_its_games_whatever_the_batch_and_the_threads(spec):
    sizes = []

    def network(observations, masks):
        sizes.append(len(masks))
        return centred(observations, masks)

    plain = {"lambda": 1, "discount": 0, "guidance": 0, "explore": 0, "opening_steps": 0, "solve": 0}
    rows = check_against_positions(tavola.self_play(network, spec, games=12, sims=4, batch=8, seed=1, settings=plain))
    assert sizes[0] == max(sizes) == 8
    assert np.allclose(rows.values, rows.results, atol=1e-5) and set(rows.games) == set(range(12))
    again = tavola.self_play(centred, spec, games=12, sims=4, batch=3, seed=1, settings=plain, threads=1).arrays()
    assert all((one == other).all() for one, other in zip(rows, again, strict=True))


def test_samples_are_joined_and_pickled_whole():
    parts = [tavola.self_play(centred, "puluc:pieces=2", games=3, seed=seed) for seed in (1, 2)]
    joined = pickle.loads(pickle.dumps(tavola.Samples.join(parts)))
    rows = check_against_positions(joined)
    for field in ("observations", "policies", "values"):
        assert np.allclose(getattr(rows, field), np.concatenate([getattr(part.arrays(), field) for part in parts]))
    assert list(joined.records()) == list(range(6)) and joined.simulations == sum(part.simulations for part in parts)
    with pytest.raises(ValueError, match="cannot be joined"):
        tavola.Samples.join([joined, tavola.self_play(blank, HEX, games=1)])


def test_a_runs_replay_has_the_targets_that_pandas_reads(tmp_path):
    tavola.train(HEX, games=60, out=tmp_path, openings=["hex:size=4 @4/1x2/4/4:o"], progress=None, seed=1)
    rows = check_against_positions(tavola.read_replay(tmp_path))
    stored = pd.read_parquet(tmp_path / "replay").dropna(subset="value")
    assert np.allclose(rows.values, stored.target_win - stored.target_loss) and (rows.games == stored.game).all()
    with pytest.raises(ValueError, match="not a run"):
        tavola.read_replay(tmp_path / "replay")


def test_the_symmetries_of_tiko_are_those_that_numpy_makes_of_a_square():
    position = tavola.Position("tiko a1 b3 c1")
    board, mask = position.observation()[:2], position.mask()
    turned = [np.rot90(side, turns, (1, 2)) for side in (board, board[:, ::-1]) for turns in range(4)]
    symmetries = [tavola.Symmetry("tiko", number) for number in range(position.game.symmetry_count)]
    images = [symmetry.observations(position.observation()) for symmetry in symmetries]
    assert {image[:2].tobytes() for image in images} == {image.tobytes() for image in turned}
    for symmetry, image in zip(symmetries, images, strict=True):
        mirrored = tavola.Position("tiko")
        for ply, step in enumerate(position.steps):
            mirrored = mirrored.after(symmetry.action(tavola.Position("tiko", position.steps[:ply]).action(step)))
        assert (mirrored.observation() == image).all() and (mirrored.mask() == symmetry.policies(mask)).all()


@pytest.mark.parametrize("spec", ["tablut:max_turns=9", "quarto"])
def test_samples_come_under_any_symmetry(spec):
    samples = tavola.self_play(blank, spec, games=2, sims=2, seed=1)
    plain, numbers = samples.arrays(), np.random.default_rng(1).integers(samples.game.symmetry_count, size=len(samples))
    mixed = samples.arrays(symmetry=numbers)
    for row, number in enumerate(numbers):
        symmetry = tavola.Symmetry(spec, number)
        assert (mixed.observations[row] == symmetry.observations(plain.observations[row])).all()
        assert (mixed.policies[row] == symmetry.policies(plain.policies[row])).all()
    assert (samples.draw(5, seed=2).masks == samples.draw(5, seed=2).masks).all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda samples: samples.arrays([10**6]), "no row 1000000"),
        (lambda samples: samples.arrays([-1]), "from 0"),
        (lambda samples: samples.arrays(symmetry=2), "0 to 1"),
        (lambda samples: samples.arrays(np.zeros(20_000_000, int)), "at a time"),
        (lambda samples: tavola.self_play(blank, HEX, settings={"rate": 0.1}), "no effect"),
        (lambda samples: tavola.self_play(blank, HEX, sims=1), "from 2"),
        (lambda samples: tavola.Agent.from_network(blank, HEX, simms=1), "did you mean `sims`"),
        (lambda samples: tavola.Agent("mcts", HEX, identity="mine"), "is for a function"),
        (lambda samples: tavola.export(tavola.Agent.from_network(blank, HEX), "never.onnx"), "no weights"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call(tavola.self_play(blank, HEX, games=1))


def test_the_example_learns(example):
    script = example("own_network")
    untrained, trained = (tavola.Agent.from_network(script["train"](rounds), "hex:size=5", sims=0) for rounds in (0, 6))
    assert tavola.match("hex:size=5", trained, untrained, games=200, seed=1)["score_low"] > 0.7
