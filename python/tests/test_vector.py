import sys
import threading
import time

import numpy as np
import pytest

import tavola


@pytest.mark.parametrize("game", ["othello:size=4", "hex:size=3", "quarto", "chinese-checkers:max_turns=5"])
def test_a_batch_equals_as_many_positions_through_their_ends(game):
    envs, start, ends = tavola.VecEnv(game, 5), tavola.Position(game), 0
    now, positions = envs.reset(1), [start] * 5
    for _ in range(60):
        actions = envs.sample()
        movers, now = now.players, envs.step(actions)
        finals = iter(now.final_observations)
        for index, action in enumerate(actions):
            position = positions[index].after(action)
            first = {"0": 1, "1": -1}.get(position.result, 0)
            assert list(now.rewards[index]) == [first, -first]
            assert now.terminated[index] == (position.result is not None)
            assert now.truncated[index] == (position.result is not None and "max_turns" in game)
            if position.result:
                assert np.array_equal(next(finals), position.observation(movers[index]))
                position, ends = start, ends + 1
            assert (now.players[index], envs.position(index)) == (position.actor, position)
            assert np.array_equal(now.observations[index], position.observation())
            assert np.array_equal(now.masks[index], position.mask())
            positions[index] = position
        assert next(finals, None) is None
    assert ends >= 5


def test_arrays_are_the_callers_to_keep_and_to_change():
    envs = tavola.VecEnv("hex:size=3", 2)
    first = envs.reset()
    second = envs.step([0, 1])
    assert first.masks.all() and second.masks.sum() == 16
    second.masks[:] = True
    with pytest.raises(ValueError, match="game 0: action 0 is not legal"):
        envs.step([0, 0])


def test_the_seed_fixes_the_dice_and_the_samples():
    def records(seed):
        envs = tavola.VecEnv("puluc", 3)
        envs.reset(seed)
        for _ in range(10):
            envs.step(envs.sample())
        return [envs.position(index).record for index in range(3)]

    assert records(1) == records(1) != records(2)
    assert records(None) != records(None)
    assert len(set(records(1))) == 3


def test_samples_are_uniform():
    envs = tavola.VecEnv("hex:size=2", 4000)
    envs.reset(1)
    assert np.abs(np.bincount(envs.sample()) - 1000).max() < 110


@pytest.mark.parametrize("actions", [[1], [1, 9], [1, -1], [1, 65536], [1.0, 2.0], [[1, 2]], ["a1", "a2"], None])
def test_bad_actions_move_no_game(actions):
    envs = tavola.VecEnv("hex:size=3", 2)
    envs.reset()
    with pytest.raises(ValueError):
        envs.step(actions)
    assert envs.position(0).steps == []


def test_any_integer_array_serves():
    envs = tavola.VecEnv("hex:size=3", 2)
    envs.reset()
    envs.step(np.array([0, 9, 1], np.uint8)[::2])
    envs.step(np.arange(9)[::-4][:2])
    assert envs.position(1).steps == ["b1", "b2"]


@pytest.mark.parametrize("count", [0, -1, 10**9, 10**30])
def test_an_impossible_count_is_refused(count):
    with pytest.raises(ValueError, match="1 to"):
        tavola.VecEnv("hex", count)


def test_continuous_steps_go_to_each_game():
    envs = tavola.VecEnv("carrom", 2, continuous=True)
    envs.reset(1)
    envs.step([[0, -0.5, 1], [0, -0.75, 0]])
    assert [envs.position(index).steps[0] for index in (0, 1)] == ["x0.00a90.00f100.0", "x0.00a45.00f50.0"]


def test_another_thread_runs_during_a_step():
    envs, turns, done = tavola.VecEnv("othello", 20_000), [], threading.Event()
    envs.reset(1)
    actions, interval = envs.sample(), sys.getswitchinterval()

    def count():
        while not done.is_set():
            turns.append(None)
            time.sleep(0.0001)

    # Python now never takes the GIL away, so the other thread runs only if the step lets go of it.
    sys.setswitchinterval(1000)
    counter = threading.Thread(target=count)
    try:
        counter.start()
        before = len(turns)
        envs.step(actions)
        assert len(turns) > before
    finally:
        sys.setswitchinterval(interval)
        done.set()
        counter.join()
