"""`tavola serve` in a real browser. Any error on the console, and any request to another site, fails a test."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect
from visitor import GAMES, PHONE, Visitor

# Played to the end. The options keep the longer ones short.
WHOLE = {
    "columns-and-rows": "columns-and-rows",
    "hex": "hex:size=4,swap=true",
    "knight-chase": "knight-chase",
    "l-game": "l-game:max_turns=6",
    "othello": "othello:size=4",
    "puluc": "puluc:pieces=2,max_turns=24",
    "pylos": "pylos:rules=children",
    "quarto": "quarto",
    "three-musketeers": "three-musketeers",
}
OPENINGS = {"trippples": "trippples:layout=dealt"}


@pytest.fixture(scope="module")
def visitors(browser, url):
    return {"desktop": Visitor(browser, url), "phone": Visitor(browser, url, **PHONE)}


@pytest.fixture
def visitor(visitors, request):
    visitor = visitors[getattr(request, "param", "desktop")]
    yield visitor
    errors, visitor.errors[:] = list(visitor.errors), []
    assert errors == []


def test_the_gallery_draws_every_game_and_leads_to_its_rules(visitor, tavola):
    page = visitor.page
    page.goto(f"{visitor.url}/#/")
    assert sorted(game["name"] for game in tavola("games")) == GAMES
    expect(page.locator(".tile:has(svg .piece)")).to_have_count(len(GAMES))
    page.get_by_label("Find a game").fill("konane")
    page.locator(".tile:visible").click()
    expect(page.locator(".rules")).to_contain_text("every move is a capture")
    page.get_by_text("Options", exact=True).first.click()
    page.get_by_label("Files").fill("4")
    expect(page.locator(".setup div.figure .spot")).to_have_count(32)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_by_clicks(visitor, tavola, game):
    visitor.begin(WHOLE.get(game) or OPENINGS.get(game, game), "mcts", side=str(GAMES.index(game) % 2))
    made = visitor.play(1000 if game in WHOLE else 2 if game == "carrom" else 5)
    result = tavola("replay", "-", stdin=json.dumps(visitor.record()))["result"]
    assert made >= 2
    if game in WHOLE:
        assert result is not None
        you = str(GAMES.index(game) % 2)
        expect(visitor.status).to_contain_text({"draw": "Drawn", you: "You ("}.get(result, "Tree search ("))


@pytest.mark.parametrize("visitor", ["phone"], indirect=True)
@pytest.mark.parametrize("game", ["kolowis", "shape-and-colour", "tablan"])
def test_a_phone_plays_by_taps_and_never_scrolls_sideways(visitor, game):
    visitor.begin(game)
    assert visitor.play(4) == 4
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_a_turn_of_several_steps_is_previewed_asked_about_and_marked(visitor):
    page = visitor.page
    visitor.begin("fanorona")
    page.mouse.click(*visitor.spot("e2"))
    expect(page.locator(".target.dot")).to_have_count(1)
    page.mouse.move(*visitor.spot("e3"))
    expect(page.locator(".table .doomed")).to_have_count(2)
    visitor.drag(visitor.spot("d3"), visitor.spot("e3"))
    expect(page.locator(".menu button")).to_have_text(["Approach, taking f3", "Withdraw, taking c3"])
    visitor.press("Withdraw, taking c3")
    expect(page.locator(".table .last")).to_have_count(2)
    expect(visitor.status).to_contain_text("White: Withdraw, taking c3")


def test_the_keyboard_alone_plays_and_goes_through_the_game(visitor):
    page = visitor.page
    visitor.begin("tablut")
    page.reload()
    visitor.scene()
    while not page.evaluate("document.activeElement.matches('.board')"):
        page.keyboard.press("Tab")
    for key in ["ArrowRight", "Enter", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".moves button")).to_have_text(["d9-d8"])
    page.keyboard.press("Home")
    expect(visitor.status).to_contain_text("An earlier position")
    page.keyboard.press("End")
    expect(visitor.status).to_contain_text("to move")
    page.keyboard.press("u")
    expect(page.locator(".moves button")).to_have_count(0)


def test_a_game_survives_a_reload_an_undo_and_a_file(visitor, tavola):
    page = visitor.page
    visitor.begin("puluc", "mcts")
    visitor.play(3)
    scene, record = visitor.scene(), visitor.record()
    page.reload()
    assert (visitor.scene(), visitor.record()) == (scene, record)
    visitor.press("Save")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert tavola("replay", download.value.path())["steps"] == record["steps"]
    page.keyboard.press("Escape")

    before = page.url
    visitor.press("Load")
    page.get_by_label("A file of records").set_input_files(download.value.path())
    page.wait_for_url(lambda url: url != before)
    expect(page.locator(".near")).to_contain_text("Player 1")
    assert visitor.record() == record

    visitor.begin("hex:size=5", "mcts")
    visitor.play(2)
    visitor.scene()
    visitor.press("Undo")
    expect(page.locator(".moves button")).to_have_count(2)


def test_a_bad_record_is_explained_as_text(visitor):
    visitor.press("Load")
    visitor.page.get_by_label("Record", exact=True).fill("hex <b>z99</b>")
    visitor.page.locator("dialog").get_by_role("button", name="Load").click()
    expect(visitor.page.locator("dialog .problem")).to_contain_text("`<b>z99</b>` is not legal")
    visitor.page.keyboard.press("Escape")
    assert ["400" in error for error in visitor.errors] == [True]
    visitor.errors.clear()


def test_the_hint_the_estimate_and_the_review_find_the_one_winning_step(visitor):
    page = visitor.page
    # Red wins at once on a3. After anything else, Blue takes it and wins.
    visitor.load("hex:size=3 a1 b2 a2 c2")
    visitor.press("Hint")
    expect(visitor.status).to_contain_text("Hint: a3")
    expect(page.locator(".lines tr").nth(1)).to_contain_text("a3")
    for label in ["Win estimate", "Policy"]:
        page.get_by_label(label).check()
    expect(page.locator(".estimate")).to_contain_text("Red 100%")
    expect(page.locator(".advice.policy")).not_to_have_count(0)
    for label in ["Win estimate", "Policy"]:
        page.get_by_label(label).uncheck()
    visitor.type("c3", "a3")
    visitor.press("Review")
    expect(page.locator(".moves .blunder").last).to_have_text("c3??")
    expect(page.locator(".moves [data-step='4']")).to_have_attribute("title", "blunder: a3 was better")


def test_a_hint_lists_the_networks_best_steps_and_says_what_is_proven(visitor):
    rows = visitor.page.locator(".lines tr")
    visitor.load("othello e6 f4 e3 f6 g5 d6")
    expect(rows).to_have_count(0)
    visitor.press("Hint")
    expect(rows).to_have_count(5)
    expect(rows.nth(1).locator("td").last).to_have_text(re.compile(r"^([a-h][1-8] ){2}"))
    visitor.load("othello e6 f4 e3 f6 g5 d6 e7 f5")
    visitor.press("Hint")
    expect(rows.nth(1).locator("td")).to_have_text(["Wins", "1", "c5"])


def test_two_agents_are_watched_to_the_end(visitor):
    visitor.begin("hex:size=5", "mcts", player="random", pace="Normal")
    visitor.press("Pause")
    expect(visitor.status).to_contain_text("Paused")
    visitor.page.get_by_label("Pace").select_option(label="Instant")
    visitor.press("Resume")
    expect(visitor.status).to_contain_text("won")


def test_a_series_of_othello_alternates_and_sums_the_discs(visitor):
    wipeout = "e6 f4 e3 f6 g5 d6 e7 f5 c5"
    visitor.load(f"othello {wipeout}")
    assert visitor.series() == [["Player 1", "1", "+13"], ["Player 2", "0", "−13"]]
    visitor.press("Next game")
    expect(visitor.page.locator(".player.moving")).to_contain_text("Player 2")
    visitor.type(*wipeout.split())
    expect(visitor.status).to_contain_text("Player 2 (Black) won")
    assert visitor.series() == [["Player 1", "1", "0"], ["Player 2", "1", "0"]]


def test_a_won_game_of_fanorona_is_followed_by_a_vela_game_for_the_loser(visitor):
    visitor.load("fanorona:max_turns=1,at_limit=score e2-e3:a")
    for button, opener, is_vela in [("Rematch", "Player 2", True), ("Next game", "Player 2", False)]:
        visitor.press(button)
        expect(visitor.page.locator(".player.moving")).to_contain_text(opener)
        assert ("vela=true" in visitor.record()["spec"]) == is_vela
        visitor.type("e2-e3:a")
    visitor.press("Rematch")
    expect(visitor.page.locator(".player.moving")).to_contain_text("Player 1")
    visitor.press("Resign as White")
    expect(visitor.status).to_contain_text("Player 2 (Black) won by resignation")
    assert visitor.series() == [["Player 1", "1"], ["Player 2", "3"]]


def test_an_open_three_is_announced(visitor):
    visitor.load("gomoku d4 a1 e4 a10")
    visitor.type("f4")
    expect(visitor.status.locator("mark")).to_have_text("3: Black has an open three")


def test_a_carrom_shot_goes_as_it_is_pulled_and_doubles_move_round_the_table(visitor):
    visitor.begin("carrom:points=5,doubles=true", pace="Normal")
    visitor.scene()
    x, y = visitor.centre(".striker .piece")
    visitor.drag((x, y), (x + 80, y))
    place, angle, force = visitor.shoot((30, 30))
    assert place > 5 and angle == pytest.approx(135, abs=1) and 0 < force < 50
    visitor.page.wait_for_function("() => document.querySelector('.table').getAnimations({subtree: true}).length")
    visitor.scene()
    assert visitor.centre(".striker .piece")[0] > x + 100


def test_a_run_is_shown_as_it_trains_and_its_checkpoints_play(visitor, binary, runs):
    page = visitor.page
    page.goto(f"{visitor.url}/#/runs")
    expect(page.get_by_text("There are no runs")).to_be_visible()
    command = [binary, "train", "hex:size=4", "--minutes", "0.1", "--threads", "1", "--out", runs / "a <b> run"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as training:
        expect(page.locator(".run h2")).to_have_text("a <b> run")
    assert training.returncode == 0
    expect(page.locator(".curve circle")).not_to_have_count(0)
    page.locator(".ladder").get_by_role("link", name="Play").first.click()
    visitor.press("Play")
    expect(page.locator(".far")).to_contain_text("Run a <b> run, checkpoint")
    assert visitor.play(2) == 2


def test_a_taken_port_a_missing_folder_and_an_unknown_agent_are_bad_input(binary, url):
    assert url.startswith("http://127.0.0.1:")
    for arguments, cause in [
        (["--port", url.rsplit(":")[-1]], "--port"),
        (["--runs", "no-such"], "no such folder"),
        (["--agent", "mtcs"], "did you mean `mcts`"),
    ]:
        done = subprocess.run([binary, "serve", *arguments], capture_output=True, text=True, timeout=30, check=False)
        assert done.returncode == 2 and cause in done.stderr
