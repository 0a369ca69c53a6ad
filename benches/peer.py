"""The peer: Gumbel AlphaZero with Pgx and mctx, on the CPU.

    python benches/peer.py train othello --minutes 30 --channels 32 --blocks 2 --sims 8 --out runs/peer.npz
    tavola match othello runs/othello:sims=32 "gtp:timeout=120 python benches/peer.py engine runs/peer.npz"

The games are `othello` and `hex`, which is Tavola's `hex:swap=true`. Compile time is left out of the budget. The loop
has the usual aids of a good CPU baseline: a replay window, symmetries, AdamW with a cosine schedule, and no batch norm.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import numpy as np
import optax
import pgx
from pgx.experimental import auto_reset

Weights = dict[str, Any]
Array = Any

GAMES_AT_ONCE = 64
STEPS_A_ROUND = 16
BATCH = 256
REUSE = 4
WINDOW = 30_000
# The weights are also saved at these shares of the time, as NAME-0.npz and so on. NAME.json lists them all.
SNAPSHOTS = (1 / 30, 1 / 10, 1 / 3)


def initial_weights(env: pgx.Env, channels: int, blocks: int, seed: int) -> Weights:
    size, _, planes = env.observation_shape
    shapes = {"stem": (3, 3, planes, channels), "policy": (channels, 1), "extra": (channels, 1)}
    shapes |= {f"conv{layer}": (3, 3, channels, channels) for layer in range(2 * blocks)}
    shapes |= {"squeeze": (channels, 2), "hidden": (2 * size * size, 64), "value": (64, 1)}
    rng, weights = np.random.default_rng(seed), {}
    for name, shape in shapes.items():
        gain = 0.1 if name in ("policy", "extra", "value") or name[-1] in "13579" else 1.4
        weights[name] = jnp.asarray(rng.normal(0, gain / np.sqrt(np.prod(shape[:-1])), shape), jnp.float32)
        weights[f"{name}_bias"] = jnp.zeros(shape[-1])
    return weights


def network(weights: Weights, observation: Array) -> tuple[Array, Array]:
    def convolve(name: str, board: Array) -> Array:
        layout = ("NHWC", "HWIO", "NHWC")
        summed = jax.lax.conv_general_dilated(board, weights[name], (1, 1), "SAME", dimension_numbers=layout)
        return summed + weights[f"{name}_bias"]

    def dense(name: str, units: Array) -> Array:
        return units @ weights[name] + weights[f"{name}_bias"]

    board, layer = jax.nn.relu(convolve("stem", observation.astype(jnp.float32))), 0
    while f"conv{layer}" in weights:
        board = jax.nn.relu(board + convolve(f"conv{layer + 1}", jax.nn.relu(convolve(f"conv{layer}", board))))
        layer += 2
    # Both games have one action beyond their cells: a pass, or the swap.
    logits = [dense("policy", board).reshape(len(board), -1), dense("extra", board.mean((1, 2)))]
    hidden = jax.nn.relu(dense("hidden", jax.nn.relu(dense("squeeze", board)).reshape(len(board), -1)))
    return jnp.concatenate(logits, 1), jnp.tanh(dense("value", hidden))[:, 0]


def search(env: pgx.Env, sims: int, noise: float, weights: Weights, state: Any, key: Array) -> Any:
    def judge(state: Any) -> tuple[Array, Array]:
        logits, value = network(weights, state.observation)
        logits = jnp.where(state.legal_action_mask, logits - logits.max(1, keepdims=True), jnp.finfo(jnp.float32).min)
        return logits, jnp.where(state.terminated, 0.0, value)

    def expand(_weights: None, _key: Array, action: Array, state: Any) -> tuple[Any, Any]:
        mover, state = state.current_player, jax.vmap(env.step)(state, action)
        logits, value = judge(state)
        reward, discount = state.rewards[jnp.arange(len(mover)), mover], jnp.where(state.terminated, 0.0, -1.0)
        return mctx.RecurrentFnOutput(reward=reward, discount=discount, prior_logits=logits, value=value), state

    logits, value = judge(state)
    root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=state)
    return mctx.gumbel_muzero_policy(
        None, key, root, expand, sims, invalid_actions=~state.legal_action_mask, gumbel_scale=noise
    )


def self_play(env: pgx.Env, sims: int, weights: Weights, state: Any, key: Array) -> tuple[Any, tuple[Array, ...]]:
    def step(state: Any, key: Array) -> tuple[Any, tuple[Array, ...]]:
        search_key, reset_key = jax.random.split(key)
        found, mover = search(env, sims, 1.0, weights, state, search_key), state.current_player
        after = jax.vmap(auto_reset(env.step, env.init))(state, found.action, jax.random.split(reset_key, len(mover)))
        reward = after.rewards[jnp.arange(len(mover)), mover]
        return after, (state.observation, state.legal_action_mask, found.action_weights, reward, after.terminated)

    state, steps = jax.lax.scan(step, state, jax.random.split(key, STEPS_A_ROUND))
    return state, steps


def learn(optimiser: Any, weights: Weights, moments: Any, batch: list[Array], rate: float) -> tuple[Weights, Any]:
    def loss(weights: Weights) -> Array:
        observation, mask, policy, outcome = batch
        logits, value = network(weights, observation)
        policy_loss = optax.softmax_cross_entropy(jnp.where(mask, logits, -1e9), policy)
        return jnp.mean(policy_loss + (value - outcome) ** 2)

    updates, moments = optimiser.update(jax.grad(loss)(weights), moments, weights)
    return jax.tree.map(lambda weight, update: weight + rate * update, weights, updates), moments


def draw(game: str, window: list[tuple[Array, ...]], rng: np.random.Generator) -> list[Array]:
    """A batch, under one random symmetry."""
    rows = [window[index] for index in rng.integers(len(window), size=BATCH)]
    observation, mask, policy, outcome = map(np.stack, zip(*rows, strict=True))
    cells = np.arange(policy.shape[1] - 1).reshape(observation.shape[1:3])
    cells = np.rot90(cells, int(rng.integers(4) if game == "othello" else 2 * rng.integers(2)))
    cells = cells.T if game == "othello" and rng.integers(2) else cells
    actions = np.append(cells, cells.size)
    return [observation.reshape(BATCH, cells.size, -1)[:, cells], mask[:, actions], policy[:, actions], outcome]


def train(options: argparse.Namespace) -> None:
    env, rng, key = pgx.make(options.game), np.random.default_rng(options.seed), jax.random.key(options.seed)
    weights = initial_weights(env, options.channels, options.blocks, options.seed)
    optimiser = optax.adamw(1.0, weight_decay=0.01)
    moments, state = optimiser.init(weights), jax.vmap(env.init)(jax.random.split(key, GAMES_AT_ONCE))
    play, step = jax.jit(partial(self_play, env, options.sims)), jax.jit(partial(learn, optimiser))
    _, (observation, mask, policy, reward, _) = play(weights, state, key)
    blank = [(observation[0, 0], mask[0, 0], policy[0, 0], reward[0, 0])]
    jax.block_until_ready(step(weights, moments, draw(options.game, blank, rng), 0.0))

    window: list[tuple[Array, ...]] = []
    unfinished: list[list[tuple[Array, ...]]] = [[] for _ in range(GAMES_AT_ONCE)]
    started, playing, samples = time.monotonic(), 0.0, 0
    saved: dict[str, float] = {}

    def save(file: Path) -> None:
        np.savez(file, game=options.game, **weights)
        saved[file.name] = time.monotonic() - started

    while (spent := (time.monotonic() - started) / (60 * options.minutes)) < 1:
        if len(saved) < len(SNAPSHOTS) and spent >= SNAPSHOTS[len(saved)]:
            save(options.out.with_stem(f"{options.out.stem}-{len(saved)}"))
        began = time.monotonic()
        state, steps = play(weights, state, jax.random.fold_in(key, samples))
        observation, mask, policy, reward, ended = map(np.asarray, steps)
        playing, samples = playing + time.monotonic() - began, samples + ended.size
        for turn, game in np.ndindex(ended.shape):
            unfinished[game].append((observation[turn, game], mask[turn, game], policy[turn, game]))
            if ended[turn, game]:
                rows, unfinished[game] = unfinished[game][::-1], []
                window += [(*row, np.float32(reward[turn, game] * (-1) ** age)) for age, row in enumerate(rows)]
        window = window[-WINDOW:]
        for _ in range(ended.size * REUSE // BATCH if len(window) >= 4 * BATCH else 0):
            rate = options.rate * (0.55 + 0.45 * float(np.cos(np.pi * spent)))
            weights, moments = step(weights, moments, draw(options.game, window, rng), rate)
        jax.block_until_ready(weights)
    save(options.out)
    summary = {"samples": samples, "simulations_per_second": round(samples * options.sims / playing), "seconds": saved}
    options.out.with_suffix(".json").write_text(json.dumps(summary))
    print(json.dumps(summary))


class Engine:
    """The few commands of GTP that Tavola's controller needs."""

    def __init__(self, file: Path, sims: int) -> None:
        with np.load(file) as stored:
            env = pgx.make(stored["game"].item())
            weights = {name: jnp.asarray(stored[name]) for name in stored if name != "game"}
        self.size, self.is_hex = env.observation_shape[0], env.id == "hex"
        self.start = self.state = jax.vmap(env.init)(jax.random.split(jax.random.key(0), 1))
        self.step = jax.jit(jax.vmap(env.step))
        self.choose = jax.jit(lambda state: search(env, sims, 0.0, weights, state, jax.random.key(0)).action)

    def make(self, action: int) -> None:
        if not self.state.legal_action_mask[0, action]:
            raise ValueError("illegal move")
        self.state = self.step(self.state, jnp.array([action]))
        # Othello's passes are not spoken.
        if not self.is_hex and not self.state.terminated[0] and self.state.legal_action_mask[0, -1]:
            self.state = self.step(self.state, jnp.array([self.size**2]))

    def play(self, colour: str, move: str) -> str:
        rank, file = (self.size, 0) if move.startswith("swap") else (int(move[1:]) - 1, ord(move[0]) - ord("a"))
        # A swap arrives as White's mirrored stone on an empty board.
        if self.is_hex and colour.startswith("w") and self.state is self.start:
            self.make(file * self.size + rank)
            rank, file = self.size, 0
        self.make(rank * self.size + file)
        return ""

    def genmove(self, _colour: str) -> str:
        action = int(self.choose(self.state)[0])
        self.make(action)
        rank, file = divmod(action, self.size)
        return "swap-pieces" if rank == self.size else f"{chr(ord('a') + file)}{rank + 1}"

    def clear_board(self, *_sizes: str) -> str:
        self.state = self.start
        return ""

    def converse(self) -> None:
        commands: dict[str, Callable[..., str]] = {"play": self.play, "genmove": self.genmove, "quit": lambda: ""}
        commands |= {"clear_board": self.clear_board, "boardsize": self.clear_board}
        for name, *arguments in filter(None, (line.lower().split() for line in sys.stdin)):
            try:
                print(f"= {commands[name](*arguments)}\n" if name in commands else "? unknown command\n", flush=True)
            except ValueError as error:
                print(f"? {error}\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    training = commands.add_parser("train")
    training.add_argument("game", choices=["othello", "hex"])
    training.add_argument("--out", type=Path, required=True)
    for name, default in {"minutes": 30.0, "channels": 32, "blocks": 2, "sims": 8, "rate": 0.003, "seed": 0}.items():
        training.add_argument(f"--{name}", type=type(default), default=default)
    engine = commands.add_parser("engine")
    engine.add_argument("file", type=Path)
    engine.add_argument("--sims", type=int, default=32)
    options = parser.parse_args()
    if options.command == "train":
        train(options)
    else:
        Engine(options.file, options.sims).converse()


if __name__ == "__main__":
    main()
