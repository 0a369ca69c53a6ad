"""Agents: those that the command knows by name, and Python functions."""

import contextlib
import os
import warnings
from collections.abc import Callable
from typing import SupportsIndex, TypedDict, cast

from . import _native
from ._arguments import GameLike, game_of, seed_or_random
from ._native import Game, Position
from ._network import CheckedNetwork, Network

Function = Callable[[Position], str | SupportsIndex]


class AnalysedStep(TypedDict):
    step: str
    value: float
    """For the player who makes it. Without visits it is the value of the position."""
    visits: int
    prior: float
    proven: bool
    line: list[str]
    """The step, and the best play that the search has found after it."""


class Analysis(TypedDict):
    best: str
    """The step that the agent would play."""
    rivals: list[str]
    """The steps that its search cannot tell from `best`."""
    value: float
    """From −1 to 1, for the player to move."""
    policy: dict[str, float]
    """Each legal step's probability, the largest first."""
    simulations: int
    proven: bool
    """Whether `value` is what best play gives, and `best` attains it."""
    moves: list[AnalysedStep]
    """The steps that it has an opinion of, the best first."""


class Agent:
    """A player of one game.

    `source` is what the command takes: `random`, `mcts`, `perfect`, `zoo`, a run folder or a model file, then
    optionally `:sims=N`, `:ms=N` or `:level=N` and a network's other settings; or `gtp:COMMAND`, `gomocup:COMMAND` or
    `nboard:COMMAND`. Or it is a function from a `Position` to a token or an action.
    A network is read once. The agent, its copies and its pickles keep those weights, whatever becomes of the file.

    On a ladder that is kept, a function is a new agent in each call, unless it has an `identity`. It then takes up the
    games of any earlier one with the same, so give it another whenever it plays otherwise.
    """

    def __init__(
        self, source: "AgentLike", game: GameLike, *, name: str | None = None, identity: str | None = None
    ) -> None:
        self.game = game_of(game)
        self._identity = _checked_identity(identity)
        self._player: _native.Agent | Function
        if isinstance(source, Agent):
            check_game(source, self.game)
            self._player, own_name = source._player, source.name
            self._identity = identity or source._identity
        elif isinstance(source, str | os.PathLike):
            own_name = text_of(source)
            self._player = _native.Agent(own_name, self.game)
        else:
            self._player = source
            own_name = name_of(source)
        if identity is not None and isinstance(self._player, _native.Agent):
            raise ValueError(f"the agent {own_name} has its identity already; `identity` is for a function")
        self.name: str = own_name.strip() if name is None else name

    @classmethod
    def from_network(
        cls,
        network: Network,
        game: GameLike,
        *,
        name: str | None = None,
        identity: str | None = None,
        **settings: float,
    ) -> "Agent":
        """An agent that searches with a function from observations and masks to logits and values.

        `settings` are those that a trained network takes after its name: `sims` (200) or `ms`, `cpuct` and the others.
        """
        checked = CheckedNetwork(network)
        text = ",".join(f"{key}={value}" for key, value in settings.items())
        agent = cls.__new__(cls)
        agent.game, agent._identity = game_of(game), None
        agent.name = ":".join(filter(None, [identity or checked.name, text])) if name is None else name
        agent._player = _native.Agent(agent.name, agent.game, own=(checked, text or None, _checked_identity(identity)))
        return agent

    def __call__(self, position: Position, *, seed: int | None = None) -> str:
        """The token of its step."""
        self._check(position)
        if isinstance(self._player, _native.Agent):
            return self._player.choose(position, seed_or_random(seed))
        return token_of(self._player, self.name, position)

    def analyse(self, position: Position, *, seed: int | None = None) -> Analysis:
        """Its judgement of a position. A function has none but its step, and gives the value 0."""
        self._check(position)
        if not isinstance(self._player, _native.Agent):
            chosen = self(position)
            policy = dict.fromkeys([chosen, *position.legal], 0.0) | {chosen: 1.0}
            only = AnalysedStep(step=chosen, value=0.0, visits=0, prior=1 / len(policy), proven=False, line=[chosen])
            return Analysis(best=chosen, rivals=[], value=0.0, policy=policy, simulations=0, proven=False, moves=[only])
        found = self._player.analyse(position, seed_or_random(seed))
        return cast(Analysis, {key: found[key] for key in Analysis.__annotations__})

    def __repr__(self) -> str:
        return f"Agent({self.name!r}, {self.game.spec!r})"

    def __deepcopy__(self, memo: object) -> "Agent":
        return self

    def _check(self, position: Position) -> None:
        if not isinstance(position, Position):
            raise TypeError(f"an agent is asked about a Position, not {type(position).__name__}")
        check_game(self, position.game)
        if position.actor not in (0, 1):
            raise ValueError("the game is over" if position.result else "chance is to act; add a throw with `after`")


AgentLike = str | os.PathLike[str] | Agent | Function


def _checked_identity(identity: str | None) -> str | None:
    if identity is not None and not (isinstance(identity, str) and identity):
        raise TypeError(f'an identity is text, such as "mine-v3", not {identity!r}')
    return identity


def agent_of(agent: AgentLike, game: Game) -> Agent:
    return check_game(agent, game) if isinstance(agent, Agent) else Agent(agent, game)


def house_agent(game: Game, role: str) -> Agent:
    try:
        return Agent("zoo", game)
    except ValueError:
        warnings.warn(f"the zoo has no agent for {game.spec}, so the {role} is `mcts`", stacklevel=4)
        return Agent("mcts", game)


def check_game(agent: Agent, game: Game) -> Agent:
    if agent.game.spec != game.spec:
        raise ValueError(f"the agent {agent.name} plays {agent.game.spec}, not {game.spec}")
    if agent.game != game:
        raise ValueError(
            f"the agent {agent.name} plays another definition of {game.spec}; make it and the position anew"
        )
    return agent


def entrants(*agents: AgentLike) -> list["_native._Entrant"]:
    """A function that is given twice is one entrant, and so is known to be playing itself."""
    made = {id(agent): entrant(agent) for agent in agents}
    return [made[id(agent)] for agent in agents]


def entrant(agent: AgentLike) -> "_native._Entrant":
    """The agent as a match or a ladder takes it, which may not know its game yet."""
    if isinstance(agent, Agent):
        source = agent._player if isinstance(agent._player, _native.Agent) else agent
        return agent.name, agent.game, source, agent._identity
    if isinstance(agent, str | os.PathLike):
        return text_of(agent).strip(), None, text_of(agent), None
    name = name_of(agent)
    return name, None, lambda position: token_of(agent, name, position), None


def name_of(function: Function) -> str:
    if not callable(function):
        raise TypeError(f"an agent is a name, a path or a function, not {type(function).__name__}")
    return getattr(function, "__name__", type(function).__name__)


def token_of(function: Function, name: str, position: Position) -> str:
    step = function(position)
    # A legal step is not made here, as what a game in Python raises is its own.
    with contextlib.suppress(TypeError, ValueError):
        return position.token(step)
    try:
        # It may be continuous, or spelt with a dash.
        return position.after(step).steps[-1]
    except (TypeError, ValueError) as error:
        raise type(error)(f"the agent {name} chose badly at `{position.record}`: {error}") from None


def subject_of(subject: GameLike | os.PathLike[str]) -> str:
    """A game, or a path that stands for one."""
    return _native.current_spec(subject) if isinstance(subject, Game) else text_of(subject)


def text_of(source: str | os.PathLike[str]) -> str:
    """A path stays a path, even if it is called `random`."""
    text = os.fspath(source)
    return text if isinstance(source, str) or os.path.dirname(text) else os.path.join(os.curdir, text)
