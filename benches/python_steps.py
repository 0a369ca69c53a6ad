"""Othello steps a second from Python on one core, with observations and masks: Tavola, OpenSpiel and Pgx.

    pip install . open-spiel pgx
    python benches/python_steps.py

All replay the same random games, so that none pays for choosing actions, and their masks are checked against each
other. Each library counts at its best: its quickest calls, its best batch, and the best of a few turns.
"""

import argparse
import importlib
import os
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tavola

STEPS = 56
BATCHES = (256, 1024, 4096, 16384)
SINGLE_GAMES = 64

Actions = NDArray[np.int64]
"""Steps × games."""
Replay = Callable[[], Any]
"""Starts the games, makes all their steps, and gives the last game's mask."""


def random_games(count: int) -> Actions:
    envs = tavola.VecEnv("othello", 2 * count)
    envs.reset(1)
    actions, going = [], np.ones(len(envs), bool)
    for _ in range(STEPS):
        actions.append(envs.sample())
        going &= ~envs.step(actions[-1]).terminated
    return np.array(actions)[:, going][:, :count]


def tavola_batch(actions: Actions) -> Replay:
    envs, rows = tavola.VecEnv("othello", actions.shape[1]), list(np.ascontiguousarray(actions))

    def replay() -> Any:
        now = envs.reset()
        for row in rows:
            now = envs.step(row)
        return now.masks[-1]

    return replay


def tavola_pettingzoo(actions: Actions) -> Replay:
    env, games = tavola.env("othello"), actions.T.tolist()

    def replay() -> Any:
        for game in games:
            env.reset()
            for action in game:
                env.step(action)
                seen = env.observe(env.agent_selection)
        return seen["action_mask"]

    return replay


def open_spiel(actions: Actions, observer: bool) -> Replay:
    """Its observer writes into one NumPy array, and `observation_tensor` makes a list."""
    rules, games = importlib.import_module("pyspiel").load_game("othello"), actions.T.tolist()
    view = importlib.import_module("open_spiel.python.observation").make_observation(rules)

    def replay() -> Any:
        for game in games:
            state = rules.new_initial_state()
            for action in game:
                state.apply_action(action)
                _ = view.set_from(state, state.current_player()) if observer else state.observation_tensor()
                mask = state.legal_actions_mask()
        return mask

    return replay


def pgx(actions: Actions) -> Replay:
    jax, env = importlib.import_module("jax"), importlib.import_module("pgx").make("othello")
    start, step = jax.jit(jax.vmap(env.init)), jax.jit(jax.vmap(env.step))
    keys = jax.random.split(jax.random.key(0), actions.shape[1])
    rows = [jax.numpy.asarray(row, np.int32) for row in actions]

    def replay() -> Any:
        state = start(keys)
        for row in rows:
            state = step(state, row)
        return np.asarray(jax.block_until_ready(state).legal_action_mask)[-1]

    return replay


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=5)
    turns = parser.parse_args().turns
    # Before JAX starts its threads, which inherit this.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    actions = random_games(max(BATCHES))
    few = actions[:, -SINGLE_GAMES:]
    entries = [
        ("OpenSpiel", "observer", SINGLE_GAMES, open_spiel(few, observer=True)),
        ("OpenSpiel", "lists", SINGLE_GAMES, open_spiel(few, observer=False)),
        ("Tavola, PettingZoo", "one game", SINGLE_GAMES, tavola_pettingzoo(few)),
        *(("Pgx", f"{size} games", size, pgx(actions[:, -size:])) for size in BATCHES),
        *(("Tavola, VecEnv", f"{size} games", size, tavola_batch(actions[:, -size:])) for size in BATCHES),
    ]
    # This first turn also compiles, and warms the caches.
    if len({tuple(map(bool, replay())) for *_, replay in entries}) != 1:
        raise SystemExit("the libraries disagree about the legal actions")
    rates = [0.0] * len(entries)
    for _ in range(turns):
        for index, (_, _, games, replay) in enumerate(entries):
            started = time.process_time()
            replay()
            rates[index] = max(rates[index], games * STEPS / (time.process_time() - started))

    print(", ".join(f"{name} {version(name)}" for name in ("open-spiel", "pgx", "jax")))
    best: dict[str, float] = {}
    for (library, way, *_), rate in zip(entries, rates, strict=True):
        best[library] = max(best.get(library, 0), rate)
        print(f"{library:<20}{way:<13}{rate:>12,.0f} steps/s")
    for other in ("OpenSpiel", "Pgx"):
        print(f"VecEnv is {best['Tavola, VecEnv'] / best[other]:.1f}× {other}")


if __name__ == "__main__":
    main()
