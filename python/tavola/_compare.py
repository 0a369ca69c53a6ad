"""Experiments: variants of the training settings, side by side."""

import os
from collections.abc import Mapping
from typing import TypedDict

from . import _native
from ._agent import subject_of, text_of
from ._arguments import GameLike, flattened, seconds_of, unsigned
from ._rating import Estimate
from ._train import assignments, print_notice, require_training

Variant = str | Mapping[str, int | float | str]


class CurvePoint(Estimate):
    seconds: float


class VariantResult(Estimate):
    name: str
    curve: list[CurvePoint]


class Findings(TypedDict):
    """Every Elo is a mean over the seeds, against the first variant at the end of its training."""

    spec: str
    variants: list[VariantResult]
    winner: str | None
    """The variant that is stronger than each of the others, by the intervals of those differences."""
    seeds: int
    seconds: float
    ms: int
    games: int
    folder: str
    """It has the runs, and the plot as `curves.svg`."""
    interrupted: bool


def compare(
    what: GameLike | os.PathLike[str],
    *variants: Variant | list[Variant] | tuple[Variant, ...],
    seeds: int = 3,
    minutes: float = 1,
    start: str | os.PathLike[str] | None = None,
    ms: int | None = None,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: str = "cpu",
) -> Findings:
    """Trains each variant of a game's or a config's settings for `minutes`, from so many `seeds`, and rates the runs.

    A variant is `"default"`, text such as `"sims=32,reuse=2"`, or a dictionary such as `{"sims": 32}`; a list of them
    works too. Every run can `start` from the network of `zoo`, a run folder or a model file. The runs play `games` in
    all, at `ms` a step. The same call again goes on where it was stopped.
    """
    require_training()
    given: list[Variant] = flattened(variants)
    names = [_name(one) for one in given]
    numbers = {"seeds": seeds, "seed": seed, "ms": ms, "games": games, "threads": threads}
    settings: dict[str, object] = {
        "out": None if out is None else os.fspath(out),
        "seconds": seconds_of(minutes),
        "start": None if start is None else text_of(start),
        "device": device,
        **{name: unsigned(name, value) for name, value in numbers.items()},
    }
    text = subject_of(what)
    findings: Findings = _native.compare(text, names, settings, print_notice)
    return findings


def _name(variant: object) -> str:
    if isinstance(variant, Mapping):
        return ",".join(assignments(variant)) or "default"
    if not isinstance(variant, str):
        raise TypeError(f"a variant is text or a dictionary of settings, not {type(variant).__name__}")
    return variant
