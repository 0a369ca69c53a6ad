"""The zoo's cards, as the tables in its page."""

import math
from pathlib import Path

from zoo_card import Card

MARK = "<!-- What follows is written by benches/zoo.py. -->\n"
COLUMNS = ["game", "minutes", "against `mcts`", "bare", "mistakes", "player 0", "draws", "limit", "steps"]
AGAINST_MCTS, BARE, MISTAKES = 0.9, 0.95, 0.01


def write(page: Path, cards: dict[str, Card]) -> None:
    by_spec = {card["config"]["spec"]: card for card in cards.values()}
    notes = [f"- `{spec}` {note}" for spec, card in by_spec.items() for note in shortfalls(card)]
    parts = [
        table("", COLUMNS, [row(spec, card) for spec, card in by_spec.items()]),
        "\n".join(notes),
        table("### Against other programs", ["game", "opponent", "ms a step", "Elo"], rival_rows(by_spec)),
        table("### What `balance` says", ["game", "the first side's score", "draws", ""], balance_rows(by_spec)),
        table("### In the variants", ["variant", "against `mcts`"], variant_rows(by_spec)),
        table("### The rated levels", ["game", "Elo of level 1, 2, …", "level 1 against `mcts`"], level_rows(by_spec)),
    ]
    opening = page.read_text(encoding="utf-8").split(MARK)[0]
    page.write_text(opening + MARK + "".join(f"\n{part}\n" for part in parts if part), encoding="utf-8")


def table(heading: str, columns: list[str], rows: list[str]) -> str:
    lines = [heading, "", line(columns), line(["---"] * len(columns)), *rows]
    return "\n".join(lines).strip() if rows else ""


def rival_rows(cards: dict[str, Card]) -> list[str]:
    return [
        line([f"`{spec}`", title, "{:.0f}, and its {:.0f}".format(*match["ms_per_step"]), elo(match)])
        for spec, card in cards.items()
        for title, match in card.get("rivals", {}).items()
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
    matches = {spec: match for card in cards.values() for spec, match in card.get("variants", {}).items()}
    return [
        line([f"`{spec}`", percent(match["score"], match["score_low"], match["score_high"], 0)])
        for spec, match in matches.items()
    ]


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
    matches, own = (card["against_mcts"], card["bare_against_random"]), card["self_play"]
    mistakes = card["solved"] and card["solved"]["mistakes"]
    lower, median, upper = own["quartiles_of_steps"]
    cells = [f"`{game}`", f"{card['seconds'] / 60:.0f}"]
    cells += [percent(match["score"], match["score_low"], match["score_high"], 1) for match in matches]
    cells += [percent(mistakes["rate"], mistakes["low"], mistakes["high"], 2) if mistakes else ""]
    counts = [(own["player_0_wins"], own["draws"]), (own["draws"], 0), (own["ended_by_limit"], 0)]
    cells += [percent(*estimate(wholes, halves, own["games"]), 0) for wholes, halves in counts]
    return line([*cells, f"{median:.0f} ({lower:.0f}–{upper:.0f})"])


def percent(share: float, low: float, high: float, decimals: int) -> str:
    return f"{100 * share:.{decimals}f} ({100 * low:.{decimals}f}–{100 * high:.{decimals}f})"


def estimate(wholes: int, halves: int, games: int) -> tuple[float, float, float]:
    """The mean of games that count 1, ½ or 0, and its 95% interval: Agresti and Coull's, with two more at each end."""
    mean, square = (wholes + 2 + halves / 2) / (games + 4), (wholes + 2 + halves / 4) / (games + 4)
    reach = 1.96 * math.sqrt((square - mean * mean) / (games + 4))
    return (wholes + halves / 2) / games, max(0, mean - reach), min(1, mean + reach)


def shortfalls(card: Card) -> list[str]:
    match, solved, has_chance = card["against_mcts"], card["solved"], card["self_play"]["has_chance"]
    notes = []
    if match["score"] < AGAINST_MCTS:
        first, second = match["score_by_side"]
        note = f"is **short of {AGAINST_MCTS:.0%}** against `mcts`: {match['wins']} won, {match['draws']} drawn and "
        note += f"{match['losses']} lost, and {first:.0%} as player 0 and {second:.0%} as player 1."
        note += " It has dice." if has_chance else ""
        if solved and not has_chance:
            verdict = {1: "a win for player 0", 0: "a draw", -1: "a win for player 1"}[solved["value"]]
            note += f" Best play gives {verdict}."
            if match["losses"]:
                note += f" `perfect` would have saved {solved['needless_losses'] or 'none'} of the losses."
        notes.append(note)
    if card["bare_against_random"]["score"] < BARE and not has_chance:
        bare = card["bare_against_random"]
        notes.append(f"is **short of {BARE:.0%}** bare: {bare['draws']} drawn and {bare['losses']} lost.")
    if solved and solved["mistakes"]["rate"] >= MISTAKES:
        notes.append(f"makes **{MISTAKES:.0%} of mistakes or more**.")
    return notes
