import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import tavola

EVERY_KIND = [(game, False) for game in tavola.games()] + [("carrom", True)]


def play_out(env, seed):
    """The total reward of each agent, after random legal steps."""
    env.reset(seed=seed)
    totals = {}
    for agent in env.agent_iter():
        observation, totals[agent], terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else env.action_space(agent).sample(observation.get("action_mask")))
    return totals


# An empty board has an empty observation, and a game that is over has an empty mask.
@pytest.mark.filterwarnings("error", "ignore:.*all zeros")
@pytest.mark.parametrize(("game", "continuous"), EVERY_KIND)
def test_pettingzoo_accepts_every_game(game, continuous):
    api_test(tavola.env(game, continuous=continuous), num_cycles=400)
    seed_test(lambda: tavola.env(game, continuous=continuous), num_cycles=50)


@pytest.mark.filterwarnings("error", "ignore:an illegal action")
@pytest.mark.parametrize(("game", "continuous"), EVERY_KIND)
def test_gymnasium_accepts_every_game(game, continuous):
    check_env(gymnasium.make(f"tavola/{game}-v0", opponent="random", continuous=continuous).unwrapped)


@pytest.mark.filterwarnings("ignore:an illegal action")
def test_gym_env_is_the_registered_environment_with_its_options():
    made = gymnasium.make("tavola/hex-v0", size=4, swap=True, opponent="mcts:sims=5", side=1)
    direct = tavola.gym_env("hex:size=4,swap=true", "mcts:sims=5", side=1)
    made.reset(seed=1), direct.reset(seed=1)
    assert made.unwrapped.position == direct.position
    assert len(direct.position.steps) == 1
    check_env(direct)


@pytest.mark.parametrize("game", ["hex:size=3", "puluc", "quarto", "tablan"])
def test_the_rewards_are_the_result_of_the_record(game):
    env = tavola.env(game)
    for seed in range(8):
        totals = play_out(env, seed)
        first = {"0": 1, "1": -1, "draw": 0}[tavola.Position(env.position.record).result]
        assert totals == {"player_0": first, "player_1": -first}


def test_the_seed_fixes_the_dice_and_they_are_no_agent():
    env, records = tavola.env("puluc"), []
    for seed in (1, 2, 1):
        assert set(play_out(env, seed)) == {"player_0", "player_1"}
        records.append(env.position.record)
    assert records[0] == records[2] != records[1]
    assert "roll" in records[0]


def test_environments_without_a_seed_have_different_dice():
    throws = {tuple(tavola.env("puluc").position.steps) for _ in range(40)}
    assert len(throws) > 1


def test_only_the_player_to_move_has_actions_and_an_illegal_one_changes_nothing():
    env = tavola.env("hex:size=3")
    env.step(4)
    assert [env.observe(agent)["action_mask"].sum() for agent in env.agents] == [0, 8]
    for action, error in [(4, ValueError), (-1, ValueError), (10**30, ValueError), (0.0, TypeError), (None, TypeError)]:
        with pytest.raises(error):
            env.step(action)
    assert env.position.record == "hex:size=3 b2"


def test_the_first_random_action_does_not_depend_on_the_side():
    env, seen = tavola.gym_env("hex:size=2", opponent="random"), set()
    for seed in range(200):
        side = env.reset(seed=seed)[1]["side"]
        seen.add((side, int(env.action_space.sample())))
    assert len(seen) == 2 * env.action_space.n


def test_a_copy_of_an_environment_goes_its_own_way():
    env = tavola.env("hex:size=3")
    copy.deepcopy(env).step(0)
    assert env.position.steps == []


def test_the_turn_limit_terminates_and_truncates():
    env = tavola.env("chinese-checkers:max_turns=1,at_limit=score")
    env.step(env.position.action("k4-k5"))
    assert env.last()[1:4] == (1, True, True)


def test_a_learner_is_not_told_to_bootstrap_past_the_turn_limit():
    """Stable-Baselines3 adds the next state's value to the reward where a game is truncated and not terminated."""
    env = tavola.gym_env("chinese-checkers:max_turns=1,at_limit=score", "random", side=0)
    env.reset(seed=1)
    assert env.step(env.position.action("k4-k5"))[1:4] == (1, True, True)


@pytest.mark.parametrize("game", ["hex:size=3", "puluc", "quarto"])
def test_the_learner_keeps_its_side_and_gets_that_sides_result(game):
    env, sides = tavola.gym_env(game, "random"), set()
    for seed in range(12):
        (observation, info), over = env.reset(seed=seed), False
        while not over:
            assert env.position.actor == info["side"]
            assert np.array_equal(observation, env.position.observation())
            assert np.array_equal(env.action_masks(), env.position.mask())
            observation, reward, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
            over = terminated or truncated
        assert reward == {str(info["side"]): 1, "draw": 0}.get(env.position.result, -1)
        sides.add(info["side"])
    assert sides == {0, 1}


def test_an_illegal_action_loses_with_a_warning():
    env = tavola.gym_env("hex:size=3", lambda position: "b2", side=1)
    env.reset()
    with pytest.warns(UserWarning, match="illegal action"):
        _, reward, terminated, _, info = env.step(4)
    assert (reward, terminated, info["illegal"]) == (-1, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_package_holds_the_zoo_whose_agent_is_the_default_opponent():
    assert tavola.gym_env("l-game").opponent.name == "zoo"


def test_without_a_zoo_agent_the_opponent_is_mcts_and_the_user_is_told():
    with pytest.warns(UserWarning, match="the opponent is `mcts`") as caught:
        assert tavola.gym_env("hex:size=3").opponent.name == "mcts"
    assert caught[0].filename == __file__
    with warnings.catch_warnings(), pytest.raises(ValueError, match="zoo"):
        warnings.simplefilter("error")
        tavola.gym_env("hex:size=3", "zoo")


def test_continuous_actions_span_the_controls_and_each_is_a_shot():
    env = tavola.env("carrom", continuous=True)
    env.step(np.array([0, -0.5, 7], np.float32))
    assert env.position.steps[0] == "x0.00a90.00f100.0"
    with pytest.raises(ValueError, match="from -1 to 1"):
        env.step([0, np.nan, 0])
    play_out(env, 1)
    assert tavola.Position(env.position.record).result is not None
    with pytest.raises(ValueError, match="no continuous steps"):
        tavola.env("hex", continuous=True)
