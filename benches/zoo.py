"""Train the zoo's networks, rate them, and write their cards and the tables in docs/zoo.md.

    python benches/zoo.py [NAME...]

A name is a game's, or such as `hex.13` for another board. With none, it trains every network that is missing or not as
planned. Then it measures whatever a card lacks. The same command goes on where it was stopped: a run that is in
runs/zoo is trained until it has its minutes.
"""

import argparse
import json
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import zoo_table
from command import Tavola
from zoo_card import SEED, Card, against_mcts, against_rival, against_the_last, balance, measure, training_of
from zoo_levels import Calibration
from zoo_plan import Plan, batches, plans

ROOT = Path(__file__).resolve().parents[1]
ZOO, PAGE = ROOT / "models/zoo", ROOT / "docs/zoo.md"


def model_of(name: str) -> Path:
    return ZOO / f"{name}.safetensors"


def read(path: Path) -> Card:
    return json.loads(path.read_text()) if path.exists() else {}


def card_of(name: str) -> Card:
    return read(ZOO / f"{name}.json")


def write_card(name: str, card: Card) -> None:
    (ZOO / f"{name}.json").write_text(json.dumps(card, indent=2) + "\n")


def is_as_planned(plan: Plan) -> bool:
    """The first release wrote its settings in version 1."""
    config = card_of(plan.name).get("config", {"version": 1})
    learnt = {option for spec in config.get("mix", []) for option in spec.partition(":")[2].split(",")}
    return bool(config["version"] > 1 and learnt >= set(plan.mix))


def notes_of(folder: Path) -> Path:
    """What the zoo knows of a run, beside it: what it began from, where it ran, and when it was last refused."""
    return folder.with_name(f"{folder.name}.json")


def build(folder: Path) -> Tavola:
    """A copy of the command with the zoo as it is now, which no later build disturbs."""
    # Cargo does not notice a new file in the zoo.
    (ROOT / "models/src/zoo.rs").touch()
    subprocess.run(["cargo", "install", "--locked", "--path", ROOT, "--root", folder], check=True)
    return Tavola(str(folder / "bin/tavola"))


def note(folder: Path, **facts: object) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    notes_of(folder).write_text(json.dumps(read(notes_of(folder)) | facts))


def train(tavola: Tavola, plan: Plan, minutes: float, folder: Path, start: str | None, settings: list[str]) -> None:
    if folder.exists() and not notes_of(folder).exists():
        raise SystemExit(f"{folder} was not begun by this script, so its card cannot say how it was made; move it away")
    # A run that has its games already only reports.
    done = tavola("train", folder, "--games", 1)["seconds"] if (folder / "model.safetensors").exists() else 0
    flags: list[object] = ["--out", folder, "--minutes", minutes - done / 60, "--seed", SEED, "--threads", plan.threads]
    flags += [f"--mix={variant}" for variant in plan.mix] + [f"--set={setting}" for setting in settings]
    if not done:
        if start and not card_of(start):
            raise SystemExit(f"{plan.name} begins from {start}, which is not in the zoo; name that too")
        note(folder, start=start and {"name": start, "seconds": zoo_table.seconds_in_all(card_of(start))})
        flags += ["--from", model_of(start)] if start else []
    # A run ends with a few per cent of its time for ratings.
    if done < 0.9 * 60 * minutes:
        bench = tavola("bench", plan.spec, "--seconds", 0.01)
        note(folder, cpu=bench["cpu"], kernels=bench["kernels"], threads=plan.threads)
        done = tavola("train", plan.spec, *flags)["seconds"]
    note(folder, seconds=done)


def admit(tavola: Tavola, plan: Plan, folder: Path) -> str:
    """Rates the very file that is to ship, and says what came of it."""
    model, old = folder.with_name(f"{plan.name}.safetensors"), model_of(plan.name)
    tavola("export", folder, "--out", model, "--half")
    notes, training = read(notes_of(folder)), training_of(model)
    samples = training["samples"]
    if notes.get("refused_at") == samples:
        return "was weaker than the zoo's, and stays out"
    if card_of(plan.name).get("samples") == samples:
        return "is in the zoo already"
    against_old = against_the_last(tavola, plan.spec, model, old) if old.exists() else None
    if against_old and against_old["high"] < 0:
        note(folder, refused_at=samples)
        return f"stays out, at {zoo_table.elo(against_old)} against the zoo's"
    card = measure(tavola, plan.spec, folder, model, training | notes)
    shutil.copyfile(model, old)
    write_card(plan.name, card)
    return "is in the zoo" + (f", at {zoo_table.elo(against_old)} against the one before" if against_old else "")


def complete(tavola: Tavola, plan: Plan, rivals: dict[str, str]) -> None:
    """Measures what the card lacks, and keeps each result as it comes."""
    card, model = card_of(plan.name), model_of(plan.name)
    for spec in ([plan.spec] if plan.parent else []) + card["config"].get("mix", []):
        if spec not in card["variants"]:
            card["variants"][spec] = against_mcts(tavola, spec, model)
            write_card(plan.name, card)
    for title, agent in rivals.items():
        if title not in card["rivals"]:
            card["rivals"][title] = against_rival(tavola, plan.spec, model, agent)
            write_card(plan.name, card)
    if "levels" not in card:
        write_card(plan.name, card | {"levels": Calibration(tavola, plan.spec, model).levels()})


def rivals_of(plan: Plan, released: str | None, engines: list[list[str]]) -> dict[str, str]:
    """By the names that the card gives them."""
    rivals = {}
    if released and not plan.parent:
        rivals[zoo_table.RELEASE] = f"gtp:{shlex.quote(released)} engine {plan.spec} --agent zoo:ms={{ms}} --threads 1"
    return rivals | {title: agent for name, title, agent in engines if name == plan.name}


def is_due(plan: Plan, options: argparse.Namespace) -> bool:
    return not options.no_training and bool(options.all or options.names or not is_as_planned(plan))


def retrain(tavola: Tavola, batch: list[Plan], options: argparse.Namespace) -> None:
    """The matches wait for all runs to end, as they are played by the clock."""

    def run(plan: Plan) -> None:
        start = plan.name if options.from_zoo and card_of(plan.name) else plan.parent
        train(tavola, plan, options.minutes or plan.minutes, options.runs / plan.name, start, options.set)

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, batch))
    for plan in batch:
        print(plan.name, admit(tavola, plan, options.runs / plan.name), flush=True)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--all", action="store_true", help="train every network, even those that are as planned")
    parser.add_argument("--minutes", type=float, help="of training in all, for each network, in place of its plan's")
    parser.add_argument("--runs", type=Path, default=Path("runs/zoo"))
    parser.add_argument("--from-zoo", action="store_true", help="start each new run from the network that is there")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of `train`")
    parser.add_argument("--no-training", action="store_true", help="only measure what the cards lack")
    parser.add_argument("--released", help="the binary of release 0.1.0, to play each game's usual network against")
    parser.add_argument(
        "--engine",
        nargs=3,
        action="append",
        default=[],
        metavar=("NAME", "TITLE", "AGENT"),
        help="an outside engine to play a network against, which then gets as much time as the engine takes",
    )
    return parser


def main() -> None:
    options = parser().parse_args()
    tavola = build(options.runs)
    planned = plans(tavola("games"))
    names = [plan.name for plan in planned]
    if unknown := set(options.names) - set(names):
        parser().error(f"there is no network {', '.join(unknown)}; they are {', '.join(names)}")

    chosen = [plan for plan in planned if plan.name in (options.names or names)]
    try:
        for batch in batches(chosen):
            retrain(tavola, [plan for plan in batch if is_due(plan, options)], options)
            for plan in filter(is_as_planned, batch):
                complete(tavola, plan, rivals_of(plan, options.released, options.engine))
        # `balance` begins from the network that the command embeds.
        unjudged = [plan for plan in chosen if is_as_planned(plan) and "balance" not in card_of(plan.name)]
        tavola = build(options.runs) if unjudged else tavola
        for plan in unjudged:
            write_card(plan.name, card_of(plan.name) | {"balance": balance(tavola, plan.spec, options.runs)})
    finally:
        zoo_table.write(PAGE, [card for name in names if (card := card_of(name))])
    print(f"The zoo's models have {sum(path.stat().st_size for path in ZOO.glob('*.safetensors')):,} bytes.")


if __name__ == "__main__":
    main()
