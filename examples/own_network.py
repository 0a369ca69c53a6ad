"""A network and a learner of one's own, in NumPy alone, learn 5×5 Hex by Tavola's self-play.

    python examples/own_network.py [ROUNDS]

With PyTorch or JAX, only the class `Perceptron` would change.
"""

import itertools
import sys
import time

import numpy as np
from numpy.typing import NDArray

import tavola

GAME = tavola.Game("hex:size=5")
HIDDEN, BATCH, RATE, REUSE = 128, 256, 0.004, 6
Floats = NDArray[np.float32]


class Perceptron:
    """Two hidden layers, and then a logit for each action and a value. It learns by Adam."""

    def __init__(self, rng: np.random.Generator) -> None:
        sizes = [int(np.prod(GAME.shape)), HIDDEN, HIDDEN, GAME.action_count + 1]
        # The last row of each is its bias.
        shapes = [(inputs + 1, outputs) for inputs, outputs in itertools.pairwise(sizes)]
        self.layers = [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
        self.moments = [np.zeros((2, *shape), np.float32) for shape in shapes]
        self.steps = 0

    def activations(self, observations: Floats) -> list[Floats]:
        rows = [observations.reshape(len(observations), -1)]
        for layer in self.layers:
            sums = rows[-1] @ layer[:-1] + layer[-1]
            rows.append(sums if layer is self.layers[-1] else np.maximum(sums, 0))
        return rows

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """What Tavola asks of a network. The logits of illegal actions are never read."""
        outputs = self.activations(observations)[-1]
        return outputs[:, :-1], np.tanh(outputs[:, -1])

    def learn(self, batch: tavola.SampleArrays) -> None:
        """One step on the cross-entropies of the policy and of the value."""
        *inputs, outputs = self.activations(batch.observations)
        logits = np.where(batch.masks, outputs[:, :-1], -np.inf)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        errors = [odds / odds.sum(1, keepdims=True) - batch.policies, np.tanh(outputs[:, -1]) - batch.values]
        gradient = np.column_stack(errors) / len(outputs)
        self.steps += 1
        for layer, (mean, square), rows in zip(self.layers[::-1], self.moments[::-1], inputs[::-1], strict=True):
            slope = np.vstack([rows.T @ gradient, gradient.sum(0)])
            gradient = gradient @ layer[:-1].T * (rows > 0)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= RATE * mean / (np.sqrt(square / (1 - 0.99**self.steps)) + 1e-6)


def train(rounds: int) -> Perceptron:
    rng = np.random.default_rng(1)
    network = Perceptron(rng)
    recent: list[tavola.Samples] = []
    for number in range(rounds):
        recent = [*recent[-7:], tavola.self_play(network, GAME, games=256, sims=24, seed=number)]
        window = tavola.Samples.join(recent)
        for _ in range(REUSE * len(recent[-1]) // BATCH):
            network.learn(window.draw(BATCH, rng))
    return network


def score(network: Perceptron, opponent: str) -> str:
    agent = tavola.Agent.from_network(network, GAME, sims=50)
    result = tavola.match(GAME, agent, opponent, games=100, seed=1)
    return "{score:.0%} ({score_low:.0%} to {score_high:.0%})".format(**result)


if __name__ == "__main__":
    print("Untrained, at 50 simulations, it scores", score(train(0), "mcts:sims=200"), "against mcts:sims=200.")
    started = time.monotonic()
    trained = train(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
    print(f"After {time.monotonic() - started:.0f} seconds it scores {score(trained, 'mcts:sims=200')}.")
