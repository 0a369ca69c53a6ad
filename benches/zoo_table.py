"""The zoo's cards, as the table in its page."""

import math
from pathlib import Path

from zoo_card import Card

MARK = "<!-- What follows is written by benches/zoo.py. -->\n"
COLUMNS = ["game", "minutes", "against `mcts`", "bare", "mistakes", "player 0", "draws", "limit", "steps"]
AGAINST_MCTS, BARE, MISTAKES = 0.9, 0.95, 0.01


def write(page: Path, games: list[str], cards: dict[str, Card]) -> None:
    table = [line(COLUMNS), line(["---"] * len(COLUMNS)), *(row(game, card) for game, card in cards.items())]
    notes = [f"- `{game}` {note}" for game, card in cards.items() for note in shortfalls(card)]
    missing = ", ".join(f"`{game}`" for game in games if game not in cards)
    parts = ["\n".join(table), "\n".join(notes), missing and f"No model yet: {missing}."]
    opening = page.read_text(encoding="utf-8").split(MARK)[0]
    page.write_text(opening + MARK + "".join(f"\n{part}\n" for part in parts if part), encoding="utf-8")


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
