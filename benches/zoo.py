"""Train the zoo's networks, rate them, and write their cards and the tables in docs/zoo.md.

    python benches/zoo.py --binary target/release/tavola [NAME...]

A name is a game's, or such as `hex.13` for another board. With none, it does every network that has no card yet, or one
that is not as planned. The same command goes on where it was stopped: a run that is in runs/zoo is trained until it has
its minutes. Build again afterwards, to embed the models.
"""

import argparse
import json
import shlex
import shutil
from pathlib import Path

import zoo_table
from command import Tavola
from zoo_card import SEED, THREADS, Card, at_equal_time, measure, training_of
from zoo_levels import Calibration
from zoo_plan import Plan, plans

ROOT = Path(__file__).resolve().parents[1]
ZOO, PAGE = ROOT / "models/zoo", ROOT / "docs/zoo.md"


def read_cards(wanted: list[Plan]) -> dict[str, Card]:
    paths = {plan.name: ZOO / f"{plan.name}.json" for plan in wanted}
    return {name: json.loads(path.read_text()) for name, path in paths.items() if path.exists()}


def write_card(plan: Plan, card: Card) -> None:
    (ZOO / f"{plan.name}.json").write_text(json.dumps(card, indent=2) + "\n")


def is_as_planned(plan: Plan, card: Card | None) -> bool:
    """The first release wrote its settings in version 1."""
    return card is not None and card["config"]["version"] > 1 and len(card["config"].get("mix", [])) == len(plan.mix)


def read_notes(folder: Path) -> Card:
    """What the zoo knows of a run, beside it: what it began from, and when it was last refused."""
    path = folder.with_name(f"{folder.name}.json")
    return json.loads(path.read_text()) if path.exists() else {}


def note(folder: Path, **notes: object) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.with_name(f"{folder.name}.json").write_text(json.dumps(read_notes(folder) | notes))


def train(tavola: Tavola, plan: Plan, minutes: float, folder: Path, start: str | None) -> None:
    # A run that has its games already only reports.
    done = tavola("train", folder, "--games", 1)["seconds"] if (folder / "model.safetensors").exists() else 0
    flags: list[object] = ["--out", folder, "--minutes", minutes - done / 60, "--seed", SEED, "--threads", THREADS]
    if not done:
        note(folder, start=start)
        flags += [f"--mix={variant}" for variant in plan.mix]
        flags += ["--from", ZOO / f"{start}.safetensors"] if start else []
    # A run ends with a few per cent of its time for ratings.
    if done < 0.95 * 60 * minutes:
        tavola("train", plan.spec, *flags)


def admit(tavola: Tavola, plan: Plan, folder: Path, rivals: dict[str, str]) -> str:
    """Rates the very file that is to ship, and says what came of it. The zoo changes only once the card is complete."""
    model, old = folder.with_name(f"{plan.name}.safetensors"), ZOO / f"{plan.name}.safetensors"
    tavola("export", folder, "--out", model, "--half")
    samples = training_of(model)["samples"]
    if read_notes(folder).get("refused_at") == samples:
        return "was weaker than the zoo's, and stays out"
    against_old = at_equal_time(tavola, plan.spec, model, f"{old}:ms={{ms}}") if old.exists() else None
    if against_old and against_old["high"] < 0:
        note(folder, refused_at=samples)
        return f"stays out, at {zoo_table.elo(against_old)} against the zoo's"
    card = measure(tavola, plan.spec, folder, model, rivals)
    card |= {"start": read_notes(folder).get("start"), "levels": Calibration(tavola, plan.spec, model).levels()}
    shutil.copyfile(model, old)
    write_card(plan, card)
    return "is in the zoo" + (f", at {zoo_table.elo(against_old)} against the one before" if against_old else "")


def rivals_of(plan: Plan, released: str | None, engines: list[list[str]]) -> dict[str, str]:
    """By the names that the card gives them."""
    rivals = {title: agent for name, title, agent in engines if name == plan.name}
    if released and not plan.parent:
        rivals["release 0.1.0"] = f"gtp:{shlex.quote(released)} engine {plan.spec} --agent zoo:ms={{ms}} --threads 1"
    return rivals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--binary", default="tavola")
    parser.add_argument("--minutes", type=float, help="of training in all, for each network, in place of its plan's")
    parser.add_argument("--runs", type=Path, default=Path("runs/zoo"))
    parser.add_argument("--from-zoo", action="store_true", help="start each new run from the network that is there")
    parser.add_argument("--released", help="the binary of release 0.1.0, to play each game's usual network against")
    parser.add_argument(
        "--engine",
        nargs=3,
        action="append",
        default=[],
        metavar=("NAME", "TITLE", "AGENT"),
        help="an outside engine to play a network against; {ms} in the agent's name is the time for a step",
    )
    parser.add_argument("--levels", action="store_true", help="train nothing, and find the levels of what is there")
    options = parser.parse_args()
    tavola = Tavola(options.binary)
    planned = plans(tavola("games"))
    names = [plan.name for plan in planned]
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no network {', '.join(unknown)}; they are {', '.join(names)}")

    cards = read_cards(planned)
    for plan in planned:
        card = cards.get(plan.name)
        is_due = "levels" not in (card or {}) if options.levels else not is_as_planned(plan, card)
        if not (plan.name in options.names if options.names else is_due):
            continue
        if not options.levels:
            start = plan.name if options.from_zoo and card else plan.parent
            train(tavola, plan, options.minutes or plan.minutes, options.runs / plan.name, start)
            rivals = rivals_of(plan, options.released, options.engine)
            print(plan.name, admit(tavola, plan, options.runs / plan.name, rivals), flush=True)
        elif card:
            levels = Calibration(tavola, plan.spec, ZOO / f"{plan.name}.safetensors").levels()
            write_card(plan, card | {"levels": levels})
            print(plan.name, "has", len(levels), "levels", flush=True)
        zoo_table.write(PAGE, read_cards(planned))
    zoo_table.write(PAGE, read_cards(planned))
    print(f"The zoo's models have {sum(path.stat().st_size for path in ZOO.glob('*.safetensors')):,} bytes.")


if __name__ == "__main__":
    main()
