"""An outside learner, sb3-contrib's MaskablePPO, learns to beat `random` through the Gymnasium environment.

pip install . sb3-contrib
python examples/maskable_ppo.py
"""

import argparse

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import tavola


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("spec", nargs="?", default="hex:size=5")
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    # More threads only slow so small a network.
    torch.set_num_threads(1)

    envs = make_vec_env(lambda: tavola.gym_env(options.spec, opponent="random"), n_envs=16)
    model = MaskablePPO(
        "MlpPolicy", envs, n_steps=128, batch_size=256, n_epochs=4, learning_rate=1e-3, seed=options.seed
    )

    # Any function from a position to a step is an agent, and so can be rated.
    def ppo(position: tavola.Position) -> int:
        action, _ = model.predict(position.observation(), action_masks=position.mask(), deterministic=True)
        return int(action)

    def rate(when: str) -> None:
        result = tavola.match(options.spec, ppo, "random", games=400, seed=options.seed)
        score, low, high = result["score"], result["score_low"], result["score_high"]
        print(f"{when}: {score:.1%} against random ({low:.1%} to {high:.1%}), over {result['games']} games")

    rate("untrained")
    model.learn(options.steps)
    rate(f"after {model.num_timesteps:,} steps")


if __name__ == "__main__":
    main()
