"""The zoo's cards, as the tables in its page."""

import math
import statistics
from pathlib import Path

from zoo_card import AGAINST_MCTS, Card
from zoo_plan import DRAWN_OR_SOLVED

MARK = "<!-- What follows is written by benches/zoo.py. -->\n"
COLUMNS = ["game", "minutes", "over 0.1.0", "bare", "mistakes", "player 0", "draws", "limit", "steps"]
RELEASE = "release 0.1.0"


def write(page: Path, cards: list[Card]) -> None:
    by_spec = {card["config"]["spec"]: card for card in cards}
    parts = [
        table("", COLUMNS, [row(spec, card) for spec, card in by_spec.items()]),
        mean_gain(by_spec),
        table("### Against other programs", ["game", "opponent", "ms a step", "Elo"], rival_rows(by_spec)),
        table("### What `balance` says", ["game", "the first side's score", "draws", ""], balance_rows(by_spec)),
        table("### In the variants", ["variant", "against `mcts`", "won, drawn, lost"], variant_rows(by_spec)),
        table("### The rated levels", ["game", "Elo of level 1, 2, …", "level 1 against `mcts`"], level_rows(by_spec)),
    ]
    opening = page.read_text(encoding="utf-8").split(MARK)[0]
    page.write_text(opening + MARK + "".join(f"\n{part}\n" for part in parts if part), encoding="utf-8")


def seconds_in_all(card: Card) -> float:
    """With those of the networks that it grew from."""
    return float(card["seconds"] + (card.get("start") or {"seconds": 0})["seconds"])


def table(heading: str, columns: list[str], rows: list[str]) -> str:
    lines = [heading, "", line(columns), line(["---"] * len(columns)), *rows]
    return "\n".join(lines).strip() if rows else ""


def mean_gain(cards: dict[str, Card]) -> str:
    matches = [card.get("rivals", {}).get(RELEASE) for spec, card in cards.items() if spec not in DRAWN_OR_SOLVED]
    gains = [match for match in matches if match]
    if not gains:
        return ""
    mean = statistics.fmean(match["elo"] for match in gains)
    reach = math.hypot(*((match["high"] - match["low"]) / 2 for match in gains)) / len(gains)
    return (
        f"The mean over 0.1.0 is {elo({'elo': mean, 'low': mean - reach, 'high': mean + reach})}, in the {len(gains)} "
        "games that have that figure and are not [drawn or solved](#games-that-leave-little-room). "
        f"Their median is {statistics.median(match['elo'] for match in gains):+.0f}."
    )


def rival_rows(cards: dict[str, Card]) -> list[str]:
    return [
        line([f"`{spec}`", title, "{:.0f}, and its {:.0f}".format(*match["ms_per_step"]), elo(match)])
        for spec, card in cards.items()
        for title, match in card.get("rivals", {}).items()
        if title != RELEASE
    ]


def balance_rows(cards: dict[str, Card]) -> list[str]:
    def cells(found: Card) -> list[str]:
        standing = "solved" if found["exact"] else "settled" if found["settled"] else "not settled"
        return [
            percent(found["first_side_score"], found["low"], found["high"], 0),
            f"{100 * found['draws']:.0f}",
            standing,
        ]

    return [line([f"`{spec}`", *cells(card["balance"])]) for spec, card in cards.items() if "balance" in card]


def variant_rows(cards: dict[str, Card]) -> list[str]:
    def cells(match: Card) -> list[str]:
        share = score(match, 0)
        return [
            share if match["score"] >= AGAINST_MCTS else f"**{share}**",
            "{wins}, {draws}, {losses}".format_map(match),
        ]

    matches = {spec: match for card in cards.values() for spec, match in card.get("variants", {}).items()}
    return [line([f"`{spec}`", *cells(match)]) for spec, match in matches.items()]


def level_rows(cards: dict[str, Card]) -> list[str]:
    return [
        line([f"`{spec}`", ", ".join(str(level["elo"]) for level in levels), elo(levels[0]["against_mcts"])])
        for spec, card in cards.items()
        if (levels := card.get("levels"))
    ]


def elo(match: Card) -> str:
    return "{elo:+.0f} ({low:.0f} to {high:.0f})".format_map(match).replace("-", "−")


def line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def row(game: str, card: Card) -> str:
    own, start, release = card["self_play"], card.get("start"), card.get("rivals", {}).get(RELEASE)
    mistakes = card["solved"] and card["solved"]["mistakes"]
    lower, median, upper = own["quartiles_of_steps"]
    cells = [f"`{game}`", (f"{start['seconds'] / 60:.0f} + " if start else "") + f"{card['seconds'] / 60:.0f}"]
    cells += [elo(release) if release else "", score(card["bare_against_random"], 1)]
    cells += [percent(mistakes["rate"], mistakes["low"], mistakes["high"], 2) if mistakes else ""]
    counts = [(own["player_0_wins"], own["draws"]), (own["draws"], 0), (own["ended_by_limit"], 0)]
    cells += [percent(*estimate(wholes, halves, own["games"]), 0) for wholes, halves in counts]
    return line([*cells, f"{median:.0f} ({lower:.0f}–{upper:.0f})"])


def score(match: Card, decimals: int) -> str:
    return percent(match["score"], match["score_low"], match["score_high"], decimals)


def percent(share: float, low: float, high: float, decimals: int) -> str:
    return f"{100 * share:.{decimals}f} ({100 * low:.{decimals}f}–{100 * high:.{decimals}f})"


def estimate(wholes: int, halves: int, games: int) -> tuple[float, float, float]:
    """The mean of games that count 1, ½ or 0, and its 95% interval: Agresti and Coull's, with two more at each end."""
    mean, square = (wholes + 2 + halves / 2) / (games + 4), (wholes + 2 + halves / 4) / (games + 4)
    reach = 1.96 * math.sqrt((square - mean * mean) / (games + 4))
    return (wholes + halves / 2) / games, max(0, mean - reach), min(1, mean + reach)
