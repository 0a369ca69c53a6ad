"""Pick a move with an exported network and onnxruntime alone.

    tavola export runs/othello --out othello.onnx
    echo "othello f5 d6" | tavola replay - --json --observe > position.json
    python examples/onnx_move.py othello.onnx position.json

Your own program would build the observation itself; docs/encodings.md lists each game's planes and actions.
"""

import json
import sys
from pathlib import Path

import onnxruntime


def main(model: str, position: str) -> None:
    session = onnxruntime.InferenceSession(model)
    seen = json.loads(Path(position).read_text())["input"]
    policy, value = session.run(["policy", "value"], {"observation": [seen["observation"]]})

    # The network gives every action a logit, and knows nothing of which are legal.
    best = max(seen["actions"], key=lambda action: policy[0][action])
    # Each player has a list of tokens, since the board may be turned for player 1.
    tokens = json.loads(session.get_modelmeta().custom_metadata_map["tavola.actions"])[seen["player"]]
    print(f"{tokens[best]} (value {value[0]:+.2f})")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
