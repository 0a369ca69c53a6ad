"""An environment that is pickled goes on as the one that was not."""

import pickle

import gymnasium
import numpy as np
import pytest
import supersuit
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.utils.conversions import turn_based_aec_to_parallel

import tavola

EVERY_KIND = [(game, False) for game in tavola.games()] + [("carrom", True)]


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def pettingzoo_steps(env, count):
    seen = []
    for _ in range(count):
        if not env.agents:
            env.reset()
        observation, _, terminated, _, _ = env.last()
        seen.append((env.agent_selection, env.last(), env.position.record))
        env.step(None if terminated else env.action_space(env.agent_selection).sample(observation.get("action_mask")))
    return seen


def gymnasium_steps(env, count):
    seen = []
    for _ in range(count):
        result = env.step(env.action_space.sample(env.unwrapped.action_masks().astype(np.int8)))
        seen.append((result, env.unwrapped.position.record))
        if result[2]:
            seen.append(env.reset())
    return seen


def vector_steps(envs, count):
    return [vars(envs.step(envs.sample())) for _ in range(count)]


@pytest.mark.parametrize(("game", "continuous"), EVERY_KIND)
def test_a_pettingzoo_environment_goes_on_from_the_middle_of_a_game(game, continuous):
    env = tavola.env(game, continuous=continuous)
    env.reset(seed=1)
    pettingzoo_steps(env, 7)
    copy = pickled(env)
    assert data_equivalence(pettingzoo_steps(copy, 60), pettingzoo_steps(env, 60), exact=True)


@pytest.mark.parametrize("game", ["hex:size=2", "puluc:pieces=2", "puluc:max_turns=3"])
def test_an_environment_may_be_pickled_at_every_step_and_across_the_ends_of_games(game):
    env = tavola.env(game)
    env.reset(seed=1)
    copy = env
    for _ in range(150):
        copy = pickled(copy)
        assert data_equivalence(pettingzoo_steps(copy, 1), pettingzoo_steps(env, 1), exact=True)


@pytest.mark.parametrize("opponent", ["random", "mcts:sims=10", "zoo:sims=4"])
def test_a_gymnasium_environment_keeps_its_dice_its_sides_and_its_opponents_luck(opponent):
    for env in [tavola.gym_env("puluc", opponent), gymnasium.make("tavola/puluc-v0", opponent=opponent)]:
        env.reset(seed=1)
        gymnasium_steps(env, 5)
        copy = pickled(env)
        assert data_equivalence(gymnasium_steps(copy, 200), gymnasium_steps(env, 200), exact=True)


def test_a_vector_environment_keeps_each_games_dice_and_its_samples():
    envs = tavola.VecEnv("puluc:pieces=2", 5)
    envs.reset(1)
    vector_steps(envs, 20)
    copy = pickled(envs)
    assert [copy.position(index) for index in range(5)] == [envs.position(index) for index in range(5)]
    assert data_equivalence(vector_steps(copy, 100), vector_steps(envs, 100), exact=True)


def test_a_pickle_whose_steps_break_the_rules_is_refused():
    env = tavola.env("hex:size=3")
    env.step(4)
    with pytest.raises(ValueError, match="z9"):
        pickle.loads(pickle.dumps(env, protocol=0).replace(b"Vb2\n", b"Vz9\n"))


def test_copies_of_an_environment_that_was_never_reset_have_dice_of_their_own():
    """SuperSuit makes its environments in this way."""
    original = tavola.env("puluc")
    first_throws = set()
    for _ in range(40):
        copy = pickled(original)
        copy.reset()
        first_throws.add(tuple(copy.position.steps))
    assert len(first_throws) > 1


@pytest.mark.parametrize("multiprocessing", [False, True])
def test_supersuit_vectorises_a_gymnasium_environment(multiprocessing):
    envs = supersuit.gym_vec_env_v0(tavola.gym_env("hex:size=3", "random"), 2, multiprocessing)
    _, info = envs.reset(seed=1)
    results = []
    for _ in range(30):
        _, rewards, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        results.extend(rewards[terminated])
    envs.close()
    assert set(results) == {-1, 1}


@pytest.mark.parametrize("cpus", [0, 2])
def test_supersuit_concatenates_pettingzoo_environments(cpus):
    one = supersuit.pettingzoo_env_to_vec_env_v1(turn_based_aec_to_parallel(tavola.env("hex:size=3")))
    envs = supersuit.concat_vec_envs_v1(one, 2, num_cpus=cpus)
    observations, _ = envs.reset(seed=1)
    expected = tavola.Position("hex:size=3")
    while not expected.result:
        expected = expected.after(expected.mask().argmax())
        observations, rewards, terminated, _, _ = envs.step(observations["action_mask"].argmax(axis=1))
    envs.close()
    assert terminated.all()
    assert list(rewards) == 2 * {"0": [1, -1], "1": [-1, 1]}[expected.result]
