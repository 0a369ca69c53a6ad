"""Training by self-play."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TypedDict

from . import _native
from ._agent import subject_of, text_of
from ._arguments import GameLike, Openings, openings_of, seconds_of, unsigned, whole
from ._rating import Estimate


class Checkpoint(TypedDict):
    number: int
    seconds: float
    games: int
    strength: Estimate | None
    """With `random` at 0, if there was time to rate it."""
    metrics: dict[str, float]
    """Losses and rates since the checkpoint before, under their TensorBoard tags."""


class Comparison(Estimate):
    """How much stronger the run is than an opponent, by their games against each other at equal time."""

    games: int


class Gain(Comparison):
    since: float
    """The seconds for which the earlier checkpoint was trained."""


class Run(TypedDict):
    """The totals of a run, over all the times that it was started."""

    spec: str
    games: int
    samples: int
    checkpoints: int
    seconds: float
    model: str
    """The model's file, which serves as an agent."""
    strength: Estimate | None
    gain: Gain | None
    """Against the run at about half its age."""
    zoo: Comparison | None
    """Against the zoo's agent, where there is one."""


def print_notice(notice: str) -> None:
    print(notice, file=sys.stderr)


def print_progress(checkpoint: Checkpoint) -> None:
    strength = checkpoint["strength"]
    elo = "Elo {elo:.0f} ({low:.0f} to {high:.0f})".format(**strength) if strength else "not rated"
    print("checkpoint {number}: {seconds:.0f} s, {games} games,".format(**checkpoint), elo, file=sys.stderr)


def train(
    what: GameLike | os.PathLike[str],
    *,
    minutes: float | None = None,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    settings: Mapping[str, int | float | str] | None = None,
    mix: str | Sequence[str] = (),
    start: str | os.PathLike[str] | None = None,
    openings: Openings | None = None,
    progress: Callable[[Checkpoint], object] | None = print_progress,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    workers: int | None = None,
) -> Run:
    """Trains an agent for a game, or as a config file says, in `out` (`runs/GAME`); or goes on with a run's folder.

    It stops after `minutes`, or when the run has `games` in all; by default after five minutes. `settings` change a
    game's own, as in `{"self_play.sims": 16}`. The one network also learns the variants in `mix`, such as
    `["swap=true"]`. A new run can `start` from the network of `zoo`, a run folder or a model file, even one for another
    board. Self-play starts from `openings`, if there are any: a file of records, or a list of positions or their
    texts. `progress` is called at each checkpoint.

    A run that is in the folder goes on. If you named it, as `what` or as `out`, it takes the settings and the seed that
    you give, prints each change, and keeps its other settings. If you did not, a change raises `ValueError`.

    `device` is `cpu`, or `wgpu` or `cuda` in a package built with that feature. With `workers`, that many cores of the
    Ray cluster play the games, and this machine only learns; call `ray.init` first.

    Ctrl-C, or an exception from `progress`, saves the run before it reaches the caller.
    """
    require_training()

    def listen(news: str | Checkpoint) -> None:
        if isinstance(news, str):
            print_notice(news)
        elif progress:
            progress(news)

    if not (progress is None or callable(progress)):
        raise TypeError("progress is a function of a checkpoint, or None")
    text = subject_of(what)
    checked: dict[str, object] = {
        "settings": assignments(settings or {}),
        "mix": [mix] if isinstance(mix, str) else list(mix),
        "start": None if start is None else text_of(start),
        "openings": openings_of(openings),
        "out": None if out is None else os.fspath(out),
        "seconds": seconds_of(minutes),
        "games": unsigned("games", games),
        "seed": unsigned("seed", seed),
        "threads": unsigned("threads", threads),
        "device": device,
        "worker_pool": None,
    }
    with contextlib.ExitStack() as stack:
        if workers is not None:
            size = whole("workers", workers, 1, 10_000)
            from ._ray import WorkerPool

            checked["worker_pool"] = stack.enter_context(WorkerPool(size)), size
        run: Run = _native.train(text, checked, listen)
    return run


def require_training() -> None:
    if not hasattr(_native, "train"):
        raise RuntimeError("this package was built without the feature `train`; install it with the default features")


def assignments(settings: Mapping[str, int | float | str]) -> list[str]:
    return [_assignment(name, value) for name, value in settings.items()]


def _assignment(name: str, value: int | float | str) -> str:
    if not (isinstance(value, int | float | str) or hasattr(value, "item")):
        raise TypeError(f"the setting {name} must be a number or a string, not {type(value).__name__}")
    # For such values JSON is TOML. NumPy's numbers become Python's.
    return f"{name}={json.dumps(value, default=lambda number: number.item())}"
