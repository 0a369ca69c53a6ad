"""Exported modules against the command, in Node and in Chromium.

The engine in them is a built file. If one of these fails after a change to a game, a network or the search, then run
`web/engine/build`. Node before 21 has no relaxed SIMD and Chromium has, so between them they run both sets of kernels.
"""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from visitor import GAMES

MANUAL = Path(__file__).parents[2] / "docs/exporting.md"
SIMS = 100
REPORT = """async (agent, {games, positions, sims}) => ({
  legal: games.map((steps) => steps.map((_, made) => agent.legal(steps.slice(0, made)))),
  ends: games.map((steps) => agent.state(steps)),
  bare: positions.map((steps) => agent.analyse(steps, {sims: 0})),
  searched: positions.map((steps) => agent.analyse(steps, {sims})),
})"""


def in_node(module, function, argument=None):
    script = f"""import {{ load }} from {json.dumps(module.as_uri())};
        console.log(JSON.stringify(await ({function})(await load(), {json.dumps(argument)})));"""
    done = subprocess.run(["node", "--input-type=module"], input=script, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)


def in_chromium(browser, module, function, argument):
    script = f"""async ([code, argument]) => {{
        const {{ load }} = await import(URL.createObjectURL(new Blob([code], {{type: "text/javascript"}})));
        return JSON.stringify(await ({function})(await load(), JSON.parse(argument)));
    }}"""
    with browser.new_page() as page:
        return json.loads(page.evaluate(script, [module.read_text(), json.dumps(argument)]))


@pytest.fixture
def exported(tavola, tmp_path):
    return lambda *arguments: Path(tavola("export", *arguments, "--out", tmp_path / "agent.mjs")["file"])


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_the_network_and_the_search_are_the_commands(game, exported, tavola, answers, browser, tmp_path):
    tavola("match", game, "zoo:sims=0", "random", "--games", 2, "--seed", 1, "--records", tmp_path / "games.jsonl")
    games = answers("replay", tmp_path / "games.jsonl")
    positions = []
    for played in games:
        turns = [made for made, actor in enumerate(played["actors"]) if actor != "chance"]
        positions += [played["steps"][: turns[len(turns) * quarter // 4]] for quarter in range(4)]
    records = "".join(f"{json.dumps({'spec': game, 'steps': steps})}\n" for steps in positions)
    bare, searched = (
        answers("analyse", "-", "--agent", f"zoo:sims={sims}", "--threads", 1, stdin=records) for sims in (0, SIMS)
    )

    module = exported("zoo", "--game", game, "--half")
    question = {"games": [played["steps"] for played in games], "positions": positions, "sims": SIMS}
    for report in in_node(module, REPORT, question), in_chromium(browser, module, REPORT, question):
        assert report["legal"] == [played["legal"] for played in games]
        assert [(end["result"], end["cause"]) for end in report["ends"]] == [(g["result"], g["cause"]) for g in games]
        for own, native in zip(report["bare"], bare, strict=True):
            assert own.keys() == native.keys()
            assert own["value"] == pytest.approx(native["value"], abs=1e-4)
            assert own["policy"] == pytest.approx(native["policy"], abs=1e-4)
        pairs = list(zip(report["searched"], searched, strict=True))
        assert all(own["value"] == pytest.approx(native["value"], abs=0.1) for own, native in pairs)
        # A last bit can turn a search another way, but seldom does. Hashes draw the throws, and differ on 32 bits.
        alike = sum(own["policy"] == pytest.approx(native["policy"], abs=0.025) for own, native in pairs)
        assert alike >= 6 or "chance" in games[0]["actors"]


def test_shots_that_are_not_on_carroms_menu_end_as_the_commands_do(exported, tavola):
    function = """(agent, shots) => {
        const steps = [];
        for (const shot of shots) {
            while (agent.state(steps).actor === "chance") steps.push(agent.play(steps, {seed: 1}));
            // A man may lie where the striker is to stand.
            try { agent.state([...steps, shot]); steps.push(shot); } catch {}
        }
        return [steps, steps.map((_, made) => agent.legal(steps.slice(0, made)))];
    }"""
    rng = random.Random(1)
    shots = [f"x{rng.uniform(-3, 3):.1f}a{rng.uniform(30, 150):.1f}f{rng.randint(40, 100)}" for _ in range(30)]
    steps, legal = in_node(exported("zoo", "--game", "carrom"), function, shots)
    assert len(set(shots) & set(steps)) >= 10
    # The menus aim at the men where they lie, so they tell where each shot left them.
    assert legal == tavola("replay", "-", stdin=json.dumps({"spec": "carrom", "steps": steps}))["legal"]


def test_a_runs_module_has_its_exact_weights_and_its_settings(exported, tavola, tmp_path):
    tavola("train", "hex:size=5", "--games", 200, "--threads", 1, "--seed", 1, "--out", tmp_path / "run")
    agent = f"{tmp_path / 'run'}:sims=50,cpuct=4,int8=false"
    native = tavola("analyse", "hex:size=5", "c3", "--agent", agent)
    spec, own = in_node(exported(agent), "(agent) => [agent.spec, agent.analyse(['c3'])]")
    assert (spec, own["simulations"]) == ("hex:size=5", 50)
    assert own["policy"] == pytest.approx(native["policy"], abs=1e-4)
    assert own["value"] == pytest.approx(native["value"], abs=1e-4)


def test_a_seed_fixes_the_dice_and_the_agent_beats_random_steps(exported):
    function = """(agent) => [1, 1, 2, 3, 4, 5, 6, 7].map((seed) => {
        const steps = [];
        for (let state; (state = agent.state(steps)).result === null; ) {
            const legal = agent.legal(steps);
            steps.push(state.actor === 1 ? legal[steps.length % legal.length] : agent.play(steps, {sims: 8, seed}));
        }
        return [steps, agent.state(steps).result];
    })"""
    games = in_node(exported("zoo", "--game", "puluc"), function)
    assert games[0] == games[1] != games[2]
    assert sum(result == "0" for _, result in games) >= 6


def test_bad_input_is_an_error_that_names_the_cause_and_leaves_the_agent_whole(exported):
    function = """(agent, calls) => [calls.map(([method, ...given]) => {
        try { agent[method](...given) } catch (error) { return error instanceof Error && error.message }
    }), agent.analyse([], {ms: 20}).simulations]"""
    over = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]
    cases = [
        (["legal", ["e6", "z9"]], "step 2: `z9` is not legal"),
        (["scene", "e6 f4"], "expected a sequence"),
        (["analyse", [], {"sims": -1}], "sims must be a whole number from 0"),
        (["play", [], {"seed": 1e12}], "`seed` must be from 0"),
        (["analyse", [], {"sims": 5, "ms": 5}], "either `sims=N` or `ms=N`"),
        (["play", [], {"simulations": 5}], "expected one of `sims`"),
        (["play", over], "the game is over"),
    ]
    module = exported("zoo", "--game", "othello")
    messages, simulations = in_node(module, function, [call for call, _ in cases])
    for message, (_, cause) in zip(messages, cases, strict=True):
        assert cause in message
    assert simulations > 0
    refusal = "(agent) => { try { agent.play([], {sims: NaN}) } catch (error) { return error.message } }"
    assert in_node(module, refusal) == "sims cannot be NaN"


def test_the_manuals_loop_runs_and_fits_the_declarations(exported, tavola, tmp_path):
    exported("zoo", "--game", "othello")
    [loop] = re.findall(r"```js\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (tmp_path / "loop.mjs").write_text(loop)
    printed = subprocess.run(["node", tmp_path / "loop.mjs"], capture_output=True, text=True, check=True).stdout
    record, result = printed.splitlines()
    assert tavola("replay", "-", stdin=record)["result"] == result

    misuse = "// @ts-expect-error\nagent.analyse([], { sim: 1 });\nconst x: number = agent.scene().spots[0].at[0];\n"
    (tmp_path / "typed.mts").write_text(loop.replace("steps = []", "steps: string[] = []") + misuse)
    tsc = ["npx", "--yes", "--package", "typescript@7.1.2", "tsc", "--strict", "--noEmit", "--module", "nodenext"]
    checked = subprocess.run([*tsc, "typed.mts"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stdout
