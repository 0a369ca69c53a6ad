"""A network of one's own, as a function."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Network = Callable[[Floats, NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]]
"""From observations (n × planes × ranks × files) and masks (n × actions) to logits (n × actions) and values (n)."""


class CheckedNetwork:
    """Gives a network's answers as the native module reads them, or says what is wrong with them."""

    def __init__(self, network: Network) -> None:
        if not callable(network):
            raise TypeError(f"a network is a function of observations and masks, not {type(network).__name__}")
        self.network = network
        self.name: str = getattr(network, "__name__", type(network).__name__)

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        count, actions = masks.shape
        answer = self.network(observations, masks)
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise TypeError(
                f"the network {self.name} must give two things, logits and values, not {type(answer).__name__}"
            )
        logits, values = (np.ascontiguousarray(part, np.float32) for part in answer)
        if logits.shape != (count, actions) or values.shape not in ((count,), (count, 1)):
            raise ValueError(
                f"the network {self.name} gave logits of the shape {logits.shape} and values of {values.shape}; "
                f"for these positions they must be {(count, actions)} and {(count,)}"
            )
        if np.isnan(values).any() or (np.isnan(logits.min()) and np.isnan(logits[masks]).any()):
            raise ValueError(f"the network {self.name} gave NaN; if it has diverged, lower its learning rate")
        return logits.reshape(-1), values.reshape(-1).clip(-1, 1)
