"""Games of one's own."""

import dataclasses
import enum
import functools
import inspect
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, TypeVar

import numpy as np

from . import _gymnasium, _native
from ._arguments import GameLike, game_of, whole

State = TypeVar("State")
RulesClass = TypeVar("RulesClass", bound="type[Rules[Any]]")
OptionValue = int | bool | str

MOST_LINES = 26
MOST_STEPS = 65_535
MOST_KINDS = 256
MOST_FEATURES = 65_535
REQUIRED = ("start", "actor", "legal", "play", "winner", "observe")
OPTIONAL = ("odds", "key", "score", "transform", "pieces", "notes", "caption")
# One letter may stand before a cell, as in `xc3`. The end of a word, as in `take1`, is none.
CELL = re.compile(r"(?<![a-z]{2})[a-z][1-9][0-9]*")
TOKEN = re.compile(r"[a-z0-9][a-z0-9*+<=>^_~-]*")


class Rules(ABC, Generic[State]):
    """A game for two players with nothing hidden. Subclass it, and hand the class to `register`.

    The docstring of the subclass is its rule page. The methods are called from any thread, and their answers are kept,
    so each must depend on its arguments alone and change none of them. `__init__` may set any attribute that is no
    `ClassVar`.
    """

    name: ClassVar[str]
    """Lower-case words joined by hyphens."""
    sides: ClassVar[tuple[str, str]] = ("Black", "White")
    options: ClassVar[Mapping[str, Sequence[OptionValue]]] = {}
    """For keywords of `__init__`, the values that a spec may give them."""

    files: int
    ranks: int
    """The board's size. A cell's number is `rank * files + file`, from `a1` at the bottom left."""
    steps: Sequence[str] = ()
    """The token of every step that a player can ever make, such as `c3`, `c3-c5` or `pass`. By default, the cells."""
    planes: Sequence[str] = ("own", "opponent")
    globals: Sequence[str] = ()
    """What `observe` gives for each cell, and what it gives once."""
    throws: Sequence[str] = ()
    """The tokens of chance's steps."""
    symmetries: Sequence[str] = ()
    """Any of `mirror_files`, `mirror_ranks`, `half_turn` and `transpose`. They need `transform`."""
    second_view: str | None = None
    """The one of those that puts player 1 in player 0's seat."""
    max_turns: int | None = None
    """The steps of players after which the game ends. It is needed if a position can come back."""
    at_limit: Literal["draw", "score"] = "draw"
    repetition: bool = False
    """Whether the third occurrence of a state draws."""
    legality_depends_on_history: bool = False
    """Whether equal observations may have different legal steps, as under a ko rule."""
    version: int = 1
    """Raise it when the rules or the observation change, and older models and runs are refused."""

    @property
    def cells(self) -> list[str]:
        """The name of each cell."""
        return [f"{chr(ord('a') + file)}{rank + 1}" for rank in range(self.ranks) for file in range(self.files)]

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def actor(self, state: State) -> int | Literal["chance"]:
        """Who makes the next step: 0, 1 or "chance"."""

    @abstractmethod
    def legal(self, state: State) -> Iterable[int]:
        """The actions of the player to move, as indices into `steps`. There is at least one."""

    @abstractmethod
    def play(self, state: State, action: int) -> State:
        """The state after a legal action. Chance's is an index into `throws`."""

    @abstractmethod
    def winner(self, state: State) -> int | Literal["draw"] | None:
        """0, 1 or "draw", or None while the game goes on."""

    @abstractmethod
    def observe(self, state: State, player: int) -> Iterable[Any]:
        """A number from −1 to 1 for each cell of each plane, and then for each global, in nested lists or arrays.

        The cells are in their own order for both players. Tavola itself turns them by `second_view`.
        """

    def odds(self, state: State) -> Mapping[int, float]:
        """The probability of each throw, when chance is to act."""
        raise NotImplementedError

    def key(self, state: State) -> object:
        """Plain data that is equal just when states are. It is needed for a state that is no such data itself."""
        return state

    def score(self, state: State) -> tuple[int, int]:
        """Each player's score. It guides early training, and can decide at the turn limit."""
        return 0, 0

    def transform(self, state: State, sources: list[int]) -> State:
        """The image of a state under a symmetry, in which each `cell` holds what `sources[cell]` held."""
        raise NotImplementedError

    def pieces(self, state: State) -> Iterable[tuple[int, int | None, str]]:
        """The cell, the owner and up to three characters of each piece. By default the first two planes are drawn."""
        raise NotImplementedError

    def notes(self, state: State) -> str:
        """Lines to show beside the board."""
        return ""

    def caption(self, state: State, action: int) -> str:
        """What a step's button says, in place of its token."""
        raise NotImplementedError


def register(rules: RulesClass) -> RulesClass:
    """Makes a subclass of `Rules` a game like any other, for the rest of the process. It also serves as a decorator.

    A few random games check it first, so all that its methods use must exist by then. A class of the same `name`
    takes the place of an earlier one.
    """
    if not (isinstance(rules, type) and issubclass(rules, Rules)):
        raise TypeError("register takes a subclass of tavola.Rules, and not an instance of one")
    if inspect.isabstract(rules):
        raise TypeError(f"{rules.__name__} lacks the methods {', '.join(sorted(rules.__abstractmethods__))}")
    name = getattr(rules, "name", None)
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name)):
        raise ValueError(f'{rules.__name__} needs a `name` of lower-case words and hyphens, such as "connect-four"')
    sides = _texts(rules, "sides")
    if len(sides) != 2 or sides[0].lower() == sides[1].lower():
        raise ValueError(f"{rules.__name__}.sides must be two different names")
    options = [_Option(rules, keyword, values) for keyword, values in rules.options.items()]
    title = name.replace("-", " ").title()
    page = [f"# {title}", inspect.cleandoc(rules.__doc__ or "")]
    if options:
        page += ["## Options", "\n".join(option.line() for option in options)]
    card = {
        "name": name,
        "title": title,
        "page": "\n\n".join(page) + "\n",
        "sides": sides,
        "options": [(option.keyword, option.declared()) for option in options],
        "describe": functools.partial(_describe, rules, options),
    }
    _native.register(card)
    _gymnasium.register(name)
    return rules


def check(game: GameLike) -> None:
    """Plays random games with the game's defaults and with its other options, and raises `ValueError` at any fault.

    The message has a record that leads to the fault. It cannot know whether these are the rules that you meant.
    """
    _native.check(game_of(game))


def plain(value: object) -> object:
    """A part of a state, as the types from which the native module makes a key."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype.hasobject else (value.shape, value.tobytes())
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, enum.Enum):
        return type(value).__qualname__, value.value if isinstance(value, enum.Flag) else value.name
    if isinstance(value, _native.Position):
        return value.text or value.record
    if dataclasses.is_dataclass(value):
        fields = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
        return type(value).__qualname__, fields
    raise TypeError(
        f"a state holds a {type(value).__name__}, and Tavola cannot tell when two of those are equal; give the game a "
        "`key` method that returns numbers, text or tuples"
    )


class _Option:
    def __init__(self, rules: type[Rules[Any]], keyword: str, values: Sequence[OptionValue]) -> None:
        self.keyword, self.values = keyword, values
        parameter = inspect.signature(rules).parameters.get(keyword)
        if parameter is None or parameter.default is parameter.empty or not re.fullmatch(r"[a-z][a-z0-9_]*", keyword):
            raise ValueError(
                f"the option `{keyword}` must be a lower-case keyword of {rules.__name__}.__init__ with a default"
            )
        self.default: OptionValue = parameter.default
        if isinstance(values, str) or self.default not in values:
            raise ValueError(
                f"the values of the option `{keyword}` must be a range or a list that has its default, {self.default!r}"
            )
        self.is_range = isinstance(values, range) and values.step == 1 and values.start >= 0
        self.choices = {} if self.is_range else {str(value).lower(): value for value in [self.default, *values]}
        if not all(re.fullmatch(r"[a-z0-9_.-]+", text) for text in self.choices):
            raise ValueError(f"the values of the option `{keyword}` must be numbers, True, False or single words")

    def declared(self) -> tuple[OptionValue, ...] | list[str]:
        return (self.default, self.values[0], self.values[-1]) if self.is_range else list(self.choices)

    def line(self) -> str:
        values = f"from {self.values[0]} to {self.values[-1]}" if self.is_range else f"one of {', '.join(self.choices)}"
        return f"- `{self.keyword}={str(self.default).lower()}`: {values}."

    def read(self, text: str) -> OptionValue:
        return int(text) if self.is_range else self.choices[text]


def _describe(rules: type[Rules[Any]], options: list[_Option], texts: list[str]) -> dict[str, object] | str:
    """Makes an instance, and gives what `description.rs` reads of it; or else why the class refuses these options."""
    values = {option.keyword: option.read(text) for option, text in zip(options, texts, strict=True)}
    try:
        game = rules(**values)
    except ValueError as error:
        if type(error) is not ValueError or all(values[option.keyword] == option.default for option in options):
            raise
        return str(error)
    title = rules.__name__
    if not (hasattr(game, "files") and hasattr(game, "ranks")):
        raise ValueError(f"{title} needs `files` and `ranks`; a game with no board may give 1 for each")
    size = {name: whole(f"{title}.{name}", getattr(game, name), 1, MOST_LINES) for name in ("files", "ranks")}
    lists = {name: _texts(game, name) for name in ("planes", "globals", "throws", "symmetries")}
    features = len(lists["planes"]) * game.files * game.ranks + len(lists["globals"])
    whole(f"the length of {title}'s observation", features, 1, MOST_FEATURES)
    tokens = _texts(game, "steps") or game.cells
    _check_tokens(title, tokens + lists["throws"])
    methods = {name: getattr(game, name) for name in REQUIRED}
    methods |= {
        name: None if getattr(rules, name) is getattr(Rules, name) else getattr(game, name) for name in OPTIONAL
    }
    needs = [("throws", lists["throws"], "odds"), ("symmetries", lists["symmetries"], "transform")]
    for attribute, is_set, method in [*needs, ("at_limit", game.at_limit == "score", "score")]:
        if is_set and not methods[method]:
            raise ValueError(f"{title} sets `{attribute}`, so it needs the method `{method}`")
    if game.at_limit not in ("draw", "score"):
        raise ValueError(f'{title}.at_limit must be "draw" or "score", not {game.at_limit!r}')
    if game.repetition and game.max_turns is None:
        raise ValueError(f"{title} sets `repetition`, so it needs `max_turns` too")
    return {
        "class_name": title,
        "version": whole(f"{title}.version", game.version, 1, 1_000_000),
        "steps": _steps(title, tokens, game.cells),
        "second_view": game.second_view,
        "max_turns": None if game.max_turns is None else whole(f"{title}.max_turns", game.max_turns, 1, 10_000),
        "by_score": game.at_limit == "score",
        "repetition": bool(game.repetition),
        "legality_depends_on_history": bool(game.legality_depends_on_history),
        **size,
        **lists,
        **methods,
    }


def _texts(owner: object, attribute: str) -> list[str]:
    values = getattr(owner, attribute)
    if isinstance(values, Iterable) and not isinstance(values, str | set | frozenset):
        texts = list(values)
        if all(isinstance(text, str) for text in texts):
            return texts
    raise TypeError(f"a game's `{attribute}` must be a list of strings, not {values!r:.60}")


def _check_tokens(title: str, tokens: list[str]) -> None:
    whole(f"the number of {title}'s steps", len(tokens), 1, MOST_STEPS)
    for token, count in Counter(tokens).items():
        if count > 1:
            raise ValueError(f"{title} has two steps with the token {token!r}; rename one")
        if not TOKEN.fullmatch(token):
            raise ValueError(f"the token {token!r} cannot stand in a record; use lower-case letters, digits and `-`")


def _steps(title: str, tokens: list[str], cells: list[str]) -> list[tuple[str, int, int | None, int | None]]:
    """Each token with its kind, and the first and last cell that it names. Steps written alike are of a kind."""
    numbers = {name: cell for cell, name in enumerate(cells)}
    kinds: dict[tuple[str, int], int] = {}
    twins: Counter[object] = Counter()
    steps = []
    for token in tokens:
        named = [numbers[name] for name in CELL.findall(token) if name in numbers]
        ends = named[0] if len(named) > 1 else None, named[-1] if named else None
        form = CELL.sub(lambda match: "#" if match[0] in numbers else match[0], token) if named else ""
        twins[form, ends] += bool(named)
        steps.append((token, kinds.setdefault((form, twins[form, ends]), len(kinds)), *ends))
    if len(kinds) > MOST_KINDS:
        raise ValueError(f"{title}'s steps name cells in over {MOST_KINDS} forms; split a turn into several steps")
    return steps
