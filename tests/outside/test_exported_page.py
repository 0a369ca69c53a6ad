"""Exported pages in a real browser, from files. The server says what is right."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from visitor import GAMES, PHONE, Visitor

ZOO = Path(__file__).parents[2] / "models/zoo"


@pytest.fixture(scope="module")
def site(tavola, tmp_path_factory):
    return Path(tavola("export", "zoo", "--out", tmp_path_factory.mktemp("zoo") / "site")["file"])


@pytest.fixture
def visit(browser, url):
    visitors = []

    def opened(file, **device):
        visitors.append(Visitor(browser, url, file.as_uri(), **device))
        return visitors[-1]

    yield opened
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []


@pytest.fixture
def page_of(tavola, tmp_path):
    def export(game, *arguments, agent="zoo"):
        return Path(tavola("export", agent, "--game", game, *arguments, "--out", tmp_path / f"{game[:3]}.html")["file"])

    return export


def test_a_page_alone_plays_a_whole_game_and_keeps_and_reviews_it(visit, page_of, tavola):
    file = page_of("othello")
    visitor = visit(file)
    page = visitor.page
    expect(page.locator(".setup .figure .piece")).to_have_count(4)
    expect(page.get_by_label("Opponent", exact=True)).to_have_value("zoo")
    visitor.begin("othello", "zoo", level=5)
    visitor.play(2)
    visitor.scene()
    visitor.press("Undo")
    expect(page.locator(".moves button")).to_have_count(2)
    visitor.press("Hint")
    expect(visitor.status).to_contain_text("Hint:")
    page.goto(file.as_uri())
    page.locator(".recent a").click()
    visitor.play()
    expect(visitor.status).to_contain_text("Trained network (White) won")
    assert tavola("replay", "-", stdin=json.dumps(visitor.record()))["result"] == "1"
    visitor.press("Review")
    expect(page.locator(".moves :is(.blunder, .mistake, .inaccuracy)")).not_to_have_count(0)
    assert set(visitor.requests) == {file.as_uri()}


@pytest.mark.parametrize("game", ["puluc", "quarto"])
def test_a_phone_plays_a_whole_game(visit, page_of, tavola, game):
    visitor = visit(page_of(game), **PHONE)
    visitor.begin(game, "zoo", level=2)
    visitor.play()
    assert tavola("replay", "-", stdin=json.dumps(visitor.record()))["result"] is not None


def test_the_page_answers_and_takes_a_move_back_while_the_agent_thinks(visit, page_of):
    visitor = visit(page_of("hex"))
    visitor.begin("hex", "zoo", level="full")
    visitor.type("f6")
    # A timer could not fire so often in the three seconds of a search on the page's own thread.
    visitor.page.evaluate("async () => { for (let n = 0; n < 20; n++) await new Promise((on) => setTimeout(on)) }")
    visitor.press("Undo")
    expect(visitor.page.locator(".moves button")).to_have_count(0)
    visitor.type("a1")
    visitor.wait_for_steps(2)
    assert visitor.record()["steps"][0] == "a1"


def test_a_title_and_a_runs_name_stay_text_and_its_path_stays_private(visit, page_of, tavola, tmp_path):
    name = "<img src=x onerror=fail()> \"'&amp; <!-- <script>"
    title = "</title></script><script>fail()</script> icon.svg $& {} \u2028é"
    tavola("train", "hex:size=4", "--games", 50, "--threads", 1, "--out", tmp_path / name)
    file = page_of("hex:size=4", "--title", title, agent=tmp_path / name)
    assert tmp_path.name not in file.read_text()
    visitor = visit(file, **PHONE)
    visitor.begin("hex:size=4", "zoo", level=4)
    assert visitor.page.locator(".brand").text_content() == title
    assert visitor.page.title() == f"Hex · {title}"
    expect(visitor.page.locator(".far")).to_contain_text(name)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_pages_that_share_their_storage_show_and_load_only_their_own_games(visit, page_of, tavola, tmp_path):
    visitor = visit(page_of("hex"))
    visitor.load("hex f6")
    model = tavola("export", "zoo", "--game", "hex", "--out", tmp_path / "other.safetensors")["file"]
    visitor.page.goto(Path(tavola("export", model, "--out", tmp_path / "other.html")["file"]).as_uri())
    expect(visitor.page.locator("h1")).to_have_text("Hex")
    expect(visitor.page.locator(".recent a")).to_have_count(0)
    visitor.page.goto(page_of("tiko").as_uri())
    expect(visitor.page.locator("h1")).to_have_text("Tiko")
    expect(visitor.page.locator(".recent a")).to_have_count(0)
    visitor.press("Load")
    visitor.page.get_by_label("Record", exact=True).fill("hex f6")
    visitor.page.locator("dialog").get_by_role("button", name="Load").click()
    expect(visitor.page.locator("dialog .problem")).to_contain_text("no game “hex”")


def test_the_largest_page_of_the_zoo_is_under_three_megabytes(page_of):
    largest = max(ZOO.glob("*.safetensors"), key=lambda file: file.stat().st_size)
    spec = json.loads(largest.with_suffix(".json").read_text())["config"]["spec"]
    assert page_of(spec).stat().st_size < 3_000_000


def test_a_site_loads_a_network_when_its_game_is_opened(visit, site, tavola):
    visitor = visit(site)
    expect(visitor.page.locator(".tile:has(svg .piece)")).to_have_count(len(GAMES))
    assert visitor.requests == [site.as_uri()]
    visitor.begin("carrom", "zoo", level=1)
    # The agent may clear the table in one visit.
    visitor.play(3)
    assert 1 in tavola("replay", "-", stdin=json.dumps(visitor.record()))["actors"]
    assert visitor.requests == [site.as_uri(), (site.parent / "networks/carrom.js").as_uri()]
    visitor.page.goto(f"{visitor.home}#/new/hex:size=5")
    expect(visitor.page.locator("form")).to_contain_text("plain tree search plays instead")


def test_a_site_says_which_network_is_missing_and_finds_it_later(visit, site, tmp_path):
    visitor = visit(Path(shutil.copy(site, tmp_path)))
    visitor.page.locator(".tile[href$='/hex']").click()
    expect(visitor.page.locator(".problem")).to_contain_text("networks/hex.js")
    visitor.errors.clear()
    shutil.copytree(site.parent / "networks", tmp_path / "networks")
    visitor.page.go_back()
    visitor.begin("hex", "zoo")


def variants(card):
    yield card["name"]
    for option in card["options"]:
        values = option["range"][:1] if option["range"] else option["choices"]
        yield from (f"{card['name']}:{option['name']}={value}" for value in values if str(value) != option["default"])


def rounded(text):
    """The platforms' sines differ in their last bits."""
    return json.loads(text, parse_float=lambda number: pytest.approx(float(number), abs=1e-4))


def test_the_engine_describes_every_variant_as_the_server_does(visit, site, url):
    """If this fails after a change to a game or to the page's answers, then run `web/engine/build`."""
    page = visit(site).page
    ask = "async (question) => JSON.stringify(await (await import('tavola/api.js')).position(question))"
    rng, compared = random.Random(1), 0
    for spec in (spec for card in page.request.get(f"{url}/api/games").json() for spec in variants(card)):
        steps = []
        for _ in range(12):
            question = {"spec": spec, "steps": steps, "known": len(steps), "throw": True, "seed": 7}
            served = page.request.post(f"{url}/api/position", data=question)
            if not served.ok:
                break
            frame = served.json()
            assert json.loads(page.evaluate(ask, question)) == rounded(served.text()), question
            compared += 1
            choices = [choice["token"] for choice in frame["scene"]["choices"]]
            steps = steps + [step["token"] for step in frame["log"]] + rng.sample(choices, min(1, len(choices)))
    assert compared > 1000


def test_a_person_gets_a_rating_from_fair_games_and_a_level_to_match(visit, page_of):
    visitor = visit(page_of("othello"))
    page = visitor.page

    def rating():
        return int(re.search(r"about (-?\d+) Elo", page.locator(".score .rating").inner_text())[1])

    visitor.begin("othello", "zoo", level=5)
    elo = int(re.search(r"Level 5, (\d+) Elo", page.locator(".far").inner_text())[1])
    visitor.press("Resign")
    first = rating()
    # The mean of a normal belief with a deviation of 400, times the logistic chance of a loss, is 255 lower.
    assert abs(first - (elo - 255)) <= 12
    page.reload()
    expect(page.locator(".score .rating")).to_contain_text("by 1 game.")

    levels = json.loads((ZOO / "othello.json").read_text())["levels"]
    match = 1 + min(range(len(levels)), key=lambda index: abs(levels[index]["elo"] - (levels[4]["elo"] - 255)))
    visitor.press(f"Play at level {match}")
    expect(page.locator(".far")).to_contain_text(f"Level {match}")
    visitor.scene()
    visitor.press("Hint")
    visitor.press("Resign")
    expect(page.locator(".score .rating")).to_contain_text("does not count")
    assert rating() == first
    page.get_by_role("link", name="New game").click()
    expect(page.get_by_label("Opponent: level")).to_have_value(str(match))


def test_a_game_that_was_kept_with_six_levels_goes_on_as_far_up(visit, page_of):
    visitor = visit(page_of("othello"))
    visitor.begin("othello", "zoo")
    visitor.page.evaluate(
        """() => {
            const key = 'tavola.game.' + location.hash.split('/')[2];
            const kept = JSON.parse(localStorage[key]);
            kept.data.contestants[1] = { agent: 'zoo', level: 6, name: 'Trained network', rank: 'Full strength' };
            localStorage[key] = JSON.stringify(kept);
        }"""
    )
    visitor.page.reload()
    expect(visitor.page.locator(".far")).to_contain_text("Full strength")


def test_the_engine_offers_and_plays_its_levels_as_the_server_does(visit, site, url):
    """If this fails after a change to the levels or to a search, then run `web/engine/build`."""
    page = visit(site).page
    script = "async ([route, question]) => (await import('tavola/host.js')).ask(route, question)"

    def both(route, **question):
        return page.evaluate(script, [route, question]), page.request.post(f"{url}/api/{route}", data=question).json()

    for spec in "l-game", "hex:size=4":
        own, served = both("agents", spec=spec)
        assert own == served
    own, served = both("open", text="Otello F5D6C3")
    assert own | {"seed": 0} == served | {"seed": 0}
    own, served = both("judge", spec="hex:size=3", steps=["a1", "b2", "a2", "c2"], agent="mcts")
    assert (own.keys(), own["best"]) == (served.keys(), served["best"])
    levels = json.loads((ZOO / "hex.json").read_text())["levels"]
    searching = 1 + [level["sims"] > 0 for level in levels].index(True)
    cases = [("hex", "a1", "zoo", level) for level in (1, 2, 3, 4, searching)]
    cases += [("hex:size=4", "a1", "mcts", level) for level in range(1, 5)]
    # The first level may overlook this win.
    cases += [("gomoku", "c3 a1 d3 a3 e3 a5 f3 a7", "zoo", 1)]
    for spec, record, agent, level in cases:
        question = {"spec": spec, "steps": record.split(), "agent": agent, "level": level}
        steps = [both("step", **question, seed=seed) for seed in range(12)]
        # A stall of the machine cuts a search short.
        assert sum(own == served for own, served in steps) >= 10, question
