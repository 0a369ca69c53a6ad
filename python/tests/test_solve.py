import pytest

import tavola


def test_the_winning_openings_of_hex_are_the_published_ones(command):
    solution = tavola.solve("hex:size=3", each_step=True)
    assert {step for step, value in solution["values"].items() if value == 1} == {"c1", "a2", "b2", "c2", "a3"}
    assert solution == command("solve", "hex:size=3", "--each-step")
    assert set(solution) | {"start", "margins"} == set(tavola.Solution.__annotations__)


def test_one_game_after_another_each_gets_its_own_value():
    asked = [tavola.Game("othello:size=4"), "l-game", tavola.Position("hex:size=3 b2"), "hex:size=3 a1"]
    assert [tavola.solve(position)["value"] for position in asked] == [-1, 0, 1, -1]


def test_perfect_is_an_opponent_that_never_lets_go_of_a_win():
    env = tavola.gym_env("hex:size=3", "perfect", side=1)
    for seed in range(10):
        (_, info), over = env.reset(seed=seed), False
        while not over:
            _, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert reward == -1


def test_what_is_too_large_is_refused():
    with pytest.raises(ValueError, match="budget"):
        tavola.solve("hex", budget=0.001)
    with pytest.raises(ValueError, match=r"from 0\.001 to 32"):
        tavola.solve("hex:size=3", budget=-1)
    with pytest.raises(ValueError, match="cannot play whole games"):
        tavola.match("carrom", "perfect", "random")
