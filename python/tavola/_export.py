"""Agents as files."""

import os
from typing import TypedDict

from . import _native
from ._agent import Agent, check_game, text_of
from ._arguments import GameLike, game_of


class Exported(TypedDict):
    file: str
    files: list[str]
    spec: str | None
    weights: int
    bytes: int


def export(
    agent: str | os.PathLike[str] | Agent,
    out: str | os.PathLike[str],
    *,
    game: GameLike | None = None,
    half: bool = False,
    title: str | None = None,
) -> Exported:
    """Writes an `Agent`, a run folder, a model file or `zoo` (which needs `game`).

    `out` is a page that plays (`.html`), a JavaScript module (`.mjs`), or a network (`.onnx` or `.safetensors`). If it
    is a folder, `zoo` without `game` becomes a static site. With `half`, the weights are bfloat16. `title` names a page
    or a site.
    """
    if isinstance(agent, Agent):
        if game is not None:
            check_game(agent, game_of(game))
        if isinstance(agent._player, _native.Agent):
            own: Exported = agent._player.export(os.fspath(out), half, title)
            return own
    if callable(agent):
        raise ValueError("a function has no network to export; give a run folder or a model file")
    spec = None if game is None else game_of(game).spec
    exported: Exported = _native.export(text_of(agent), spec, os.fspath(out), half, title)
    return exported
