"""The page explains the game, loses nothing, says what is so, and takes input as it was meant, on a phone too."""

import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from visitor import PHONE, Visitor

LOST_HEX = "hex:size=3 a1 b2 a2 c2 c3 a3"


@pytest.fixture
def visit(browser, url):
    visitors = []

    def visit(**device):
        visitors.append(Visitor(browser, url, **device))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []


@pytest.fixture
def visitor(visit):
    return visit()


def phone(width, height):
    return {**PHONE, "viewport": {"width": width, "height": height}}


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name, exact=True)


def stored_games(visitor):
    return visitor.page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('tavola.game.')).length")


# The game says what happened.


def test_an_ending_has_its_reason_and_its_line(visitor):
    visitor.load("quarto give4 a2 give7 b2 give13 c2 give14 d2")
    expect(visitor.status).to_contain_text("Four tall pieces on rank 2")
    expect(visitor.page.locator(".table .decisive")).to_have_count(4)


def test_a_foul_a_debt_a_lost_throw_and_a_capture_are_told(visitor):
    for record, words in [
        ("carrom x0a90f0 slip1", "White pocketed nothing. Foul by White: the striker did not leave the strip."),
        ("tablan:max_turns=1 roll8 roll0", "White loses the 8, which no piece can play."),
        ("tablan:max_turns=1 @12/12/7x4/11p:x:throws=8:moving h3:8h", "White loses the other half of the 8"),
        ("hnefatafl h11-h9 g7-g10 k8-j8 f4-c4 h9-g9", "Attackers: h9-g9, taking g10."),
    ]:
        visitor.load(record)
        expect(visitor.status).to_contain_text(words)


def test_a_piece_that_may_not_move_is_explained_and_no_other_moves_for_it(visitor):
    visitor.load("fanorona e2-e3:a")
    expect(visitor.status).to_contain_text("You can capture, so you must")
    visitor.page.mouse.click(*visitor.spot("d5"))
    expect(visitor.status).to_contain_text("The piece on d5 cannot move now")
    visitor.page.mouse.click(*visitor.spot("e5"))
    expect(visitor.page.locator(".table .picked")).to_have_count(0)
    assert visitor.record()["steps"] == ["e2-e3:a"]


def test_the_rules_are_pictured_and_say_how_this_game_differs(visitor):
    page = visitor.page
    page.goto(f"{visitor.home}#/new/hex:size=7")
    expect(page.locator(".variation")).to_contain_text("size 7, not 11")
    expect(page.locator(".figure .label").first).to_be_visible()
    expect(page.locator(".example .advice")).to_have_count(2)
    expect(page.locator(".rules")).not_to_contain_text("player 1")


# No game is lost or rewritten.


def test_an_older_tab_follows_the_game_and_never_replaces_it(visitor):
    visitor.load("hex:size=3 a1 b2 a2 c2")
    following, asleep = [visitor.page.context.new_page() for _ in range(2)]
    asleep.add_init_script("addEventListener('storage', event => event.stopImmediatePropagation())")
    for tab in following, asleep:
        tab.goto(visitor.page.url)
        expect(tab.locator(".board.live")).to_be_visible()
    visitor.type("a3")
    expect(following.locator(".status")).to_contain_text("(Red) won")
    asleep.get_by_label("Type a step").fill("c3")
    asleep.keyboard.press("Enter")
    expect(asleep.locator(".status")).to_contain_text("(Red) won")
    assert visitor.record()["steps"][-1] == "a3"


def test_a_review_shows_the_advice_for_the_clicked_step_survives_a_reload_and_has_no_undo(visitor):
    page = visitor.page
    visitor.load(LOST_HEX)
    visitor.press("Review")
    page.locator(".moves [data-step='4'].blunder").click()
    expect(page.locator("progress")).to_have_count(0)
    for _ in range(2):
        expect(visitor.status).to_contain_text(re.compile("Blunder: c3.*Better: a3"))
        expect(button(visitor, "Undo")).to_be_hidden()
        page.keyboard.press("u")
        page.reload()
    assert len(visitor.record()["steps"]) == 6
    visitor.press("Close review")
    visitor.press("Back to the game")
    expect(button(visitor, "Undo")).to_be_visible()


def test_results_stay_with_their_players_when_the_seats_are_swapped(visitor):
    page = visitor.page
    visitor.begin("hex:size=5", "random")
    visitor.press("Resign")
    visitor.press("Next game")
    visitor.scene()
    visitor.press("Players")
    page.locator("dialog").get_by_label("Red", exact=True).select_option("person")
    page.locator("dialog").get_by_label("Blue", exact=True).select_option("random")
    visitor.press("Apply")
    expect(page.locator(".player", has_text="You")).to_contain_text("Red")
    assert visitor.series() == [["You", "0"], ["Random", "1"]]


def test_a_resignation_names_its_side_keeps_its_players_and_costs_the_whole_board(visitor):
    visitor.load("othello f5")
    visitor.press("Resign as Black")
    expect(visitor.status).to_contain_text("Player 2 (White) won by resignation")
    expect(button(visitor, "Players")).to_be_hidden()
    assert visitor.series() == [["Player 1", "0", "−64"], ["Player 2", "1", "+64"]]


def test_a_resigned_fanorona_leads_to_vela_and_a_branch_stays_in_its_series(visitor):
    page = visitor.page
    visitor.load("fanorona")
    visitor.press("Resign as Black")
    visitor.press("Rematch")
    expect(page.locator(".player.moving")).to_contain_text("Player 2")
    visitor.type("e2-e3:a")
    visitor.press("Back")
    before = page.url
    visitor.press("Play from here")
    page.wait_for_url(lambda url: url != before)
    expect(page.locator(".moves button")).to_have_count(0)
    visitor.press("Resign as White")
    expect(button(visitor, "Next game")).to_be_visible()
    assert visitor.series() == [["Player 1", "2"], ["Player 2", "0"]]
    visitor.press("Next game")
    expect(visitor.status).to_contain_text("to move")
    assert visitor.record()["spec"] == "fanorona"


def test_the_dice_are_the_same_whether_a_throw_is_played_whole_or_in_halves(visitor):
    def next_throw(seed, *steps):
        question = {"spec": "tablan", "steps": ["roll2", "roll0", *steps], "seed": seed, "known": 9, "throw": True}
        return visitor.page.request.post(f"{visitor.url}/api/position", data=question).json()["log"][0]["token"]

    whole, halves = ([next_throw(seed, *steps) for seed in range(20)] for steps in (["l1:2"], ["l1:2h", "k1:2h"]))
    assert whole == halves and len(set(whole)) > 1


# The page says only what is so.


def test_runs_show_their_time_their_own_checkpoints_and_a_curve_for_each_budget(visitor, tavola, runs, tmp_path):
    page, run = visitor.page, runs / "a"
    for out in tmp_path / "a", tmp_path / "b":
        tavola("train", "hex:size=3", "--minutes", 0.03, "--threads", 1, "--out", out)
    others = sorted((tmp_path / "b/checkpoints").glob("*.safetensors"))[0]
    for budget in 32, 4:
        tavola("ladder", tmp_path / "a", others, "--sims", budget, "--games", 40, "--top", 10)
    for _ in range(2):
        shutil.rmtree(run, ignore_errors=True)
        expect(page.get_by_text("There are no runs")).to_be_visible()
        shutil.copytree(tmp_path / "a", tmp_path / "copy")
        (tmp_path / "copy").rename(run)
        expect(page.locator(".run header")).to_contain_text(re.compile(r"· [1-9]\d* s of training"))
    expect(page.locator(".curve .legend")).to_have_count(2)
    expect(page.locator(".ladder tr", has_text="b/checkpoints").first).to_be_visible()
    expect(page.locator(".ladder tr", has_text="b/checkpoints").get_by_role("link")).to_have_count(0)

    page.locator(".ladder").get_by_role("link", name="Play").first.click()
    visitor.press("Play")
    expect(page.locator(".far")).to_contain_text("checkpoint")
    shutil.rmtree(run / "checkpoints")
    assert visitor.play(2) == 2
    expect(visitor.status).to_contain_text("no longer kept")
    expect(page.locator(".far")).not_to_contain_text("checkpoint")


def test_the_zoo_keeps_its_seat_in_vela(visitor):
    visitor.begin("fanorona", "zoo")
    visitor.press("Resign")
    visitor.press("Rematch")
    expect(visitor.page.locator(".player.moving")).to_have_count(1)
    expect(visitor.page.locator(".series tbody tr")).to_have_count(2)
    assert "vela=true" in visitor.record()["spec"]
    expect(visitor.page.locator(".far")).to_contain_text("Trained network")


def test_a_stand_in_and_two_levels_go_by_their_own_names(visitor):
    page = visitor.page
    visitor.begin("othello", "zoo")
    visitor.scene()
    page.evaluate("""() => {
        const key = "tavola.game." + location.hash.split("/")[2];
        localStorage[key] = localStorage[key].replaceAll('"othello"', '"othello:size=4"');
    }""")
    page.reload()
    expect(page.locator(".far")).to_contain_text("Tree search")

    page.goto(f"{visitor.home}#/new/hex:size=2")
    for seat, level in ("Player", "1"), ("Opponent", "2"):
        page.get_by_label(seat, exact=True).select_option("mcts")
        page.get_by_label(f"{seat}: level").fill(level)
    visitor.press("Play")
    expect(page.locator(".series tbody th")).to_have_text(["Tree search at level 1", "Tree search at level 2"])


def test_a_step_is_sent_again_after_a_failure_and_by_itself_once_the_server_is_back(visitor):
    page = visitor.page
    visitor.begin("carrom:slip=0")
    visitor.scene()
    page.route("**/api/position", lambda route: route.fulfill(status=500, body=json.dumps({"error": "it broke"})))
    page.get_by_role("slider", name="Angle").fill("77")
    visitor.press("Shoot")
    expect(visitor.status).to_contain_text("It broke")
    expect(page.get_by_role("slider", name="Angle")).to_have_value("77")
    page.unroute("**/api/position")
    visitor.press("Try again")
    visitor.wait_for_steps(1)
    assert "a77.00" in visitor.record()["steps"][0]

    visitor.begin("hex:size=5", "mcts")
    page.route("**/api/step", lambda route: route.abort())
    visitor.type("c3")
    expect(visitor.status).to_contain_text("Waiting for the server")
    page.unroute("**/api/step")
    expect(visitor.status).to_contain_text("Your turn")
    expect(visitor.status.locator(".problem")).to_have_count(0)
    visitor.errors[:] = [error for error in visitor.errors if "Failed to load resource" not in error]


# Input goes where it was meant to.


def test_a_slide_that_starts_crookedly_is_no_shot(visitor):
    visitor.begin("carrom")
    visitor.scene()
    x, y = visitor.centre(".striker .piece")
    visitor.drag((x, y), (x + 9, y + 4), (x + 18, y + 8), (x + 100, y + 8))
    assert visitor.centre(".striker .piece")[0] == pytest.approx(x + 100, abs=2)
    expect(visitor.status).to_contain_text("White to move")
    assert visitor.record()["steps"] == []


def test_an_early_key_does_not_rewind_and_an_earlier_position_leads_back(visitor):
    page, held = visitor.page, []
    visitor.begin("hex:size=5", "mcts")
    page.route("**/api/step", lambda route: held.append(route))
    visitor.type("c3")
    page.locator(".table .board").focus()
    expect(visitor.status).to_contain_text("is thinking")
    asked = len(visitor.requests)
    page.keyboard.press("ArrowLeft")
    assert not any(url.endswith("position") for url in visitor.requests[asked:])
    for go_back in (lambda: visitor.press("Back to the game"), lambda: page.locator(".table .board").click()):
        visitor.press("Back")
        expect(visitor.status).to_contain_text("An earlier position")
        go_back()
        expect(visitor.status).to_contain_text("is thinking")
    held[0].continue_()


def test_a_double_click_makes_one_game_and_one_step(visitor):
    page = visitor.page
    page.goto(f"{visitor.home}#/new/hex:size=3")
    button(visitor, "Play").dblclick()
    visitor.press("Resign")
    button(visitor, "Next game").dblclick(delay=60)
    expect(visitor.status).not_to_contain_text("won")
    visitor.press("Load")
    page.get_by_label("Record", exact=True).fill("pylos 1a1 1d4 1b1 1d3 1a2 1d1")
    page.locator("dialog").get_by_role("button", name="Load").dblclick()
    expect(page.locator(".moves button")).to_have_count(6)
    assert stored_games(visitor) == 3
    page.mouse.dblclick(*visitor.spot("1b2"), delay=100)
    expect(visitor.status).to_contain_text("Take back one of your free balls")
    assert len(visitor.record()["steps"]) == 7


def test_setup_names_a_bad_option_and_remembers_its_choices(visitor):
    page = visitor.page
    page.goto(f"{visitor.home}#/")
    for typed, title in ("bridgit", "Bridg-it"), ("l-game", "The L game"), ("hex", "Hex"):
        page.get_by_label("Find a game").fill(typed)
        expect(page.locator(".tile:visible h2").first).to_have_text(title)
    page.locator(".tile:visible").first.click()
    options = page.locator("summary", has_text="Options")
    options.click()
    page.get_by_label("Size").fill("99")
    options.click()
    visitor.press("Play")
    expect(page.locator(".setup .problem")).to_contain_text("2 to 19")
    page.get_by_label("Size").fill("4")
    page.get_by_label("Plays as").select_option("1")
    visitor.press("Play")
    expect(visitor.status).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Size")).to_have_value("4")
    expect(page.get_by_label("Plays as")).to_have_value("1")
    visitor.errors[:] = [error for error in visitor.errors if "400" not in error]


def test_a_pause_survives_a_reload(visitor):
    visitor.begin("hex", "random", player="random", pace="Slow")
    visitor.press("Pause")
    visitor.page.reload()
    expect(visitor.status).to_contain_text("Paused")


# Phones.


@pytest.mark.parametrize("game", ["kolowis", "puluc", "tablan"])
def test_a_long_board_stands_upright(visit, game):
    visitor = visit(**phone(390, 720))
    visitor.begin(game)
    visitor.scene()
    board = visitor.page.locator(".table .board").bounding_box()
    assert board["height"] > board["width"]


@pytest.mark.parametrize("size", [(360, 560), (740, 340), (390, 720)])
def test_the_board_the_status_and_the_turns_buttons_are_in_view(visit, size):
    visitor = visit(**phone(*size))
    for record, name in ("pylos 1a1 1d4 1b1 1d3 1a2 1d1 1b2 x1a1", "Stop at one ball"), ("carrom", "Shoot"):
        visitor.load(record)
        for part in visitor.page.locator(".table"), visitor.status, button(visitor, name):
            expect(part).to_be_in_viewport(ratio=0.99)


def test_a_small_cell_takes_a_second_tap(visit):
    visitor = visit(**phone(390, 720))
    visitor.load("hex:size=19")
    for name in "j10", "j11":
        visitor.page.touchscreen.tap(*visitor.spot(name))
        expect(button(visitor, f"Play {name}")).to_be_in_viewport()
    assert visitor.record()["steps"] == []
    visitor.page.touchscreen.tap(*visitor.spot("j11"))
    visitor.wait_for_steps(1)
    assert visitor.record()["steps"] == ["j11"]


def test_the_terminal_and_replay_say_the_same(binary):
    record = "hnefatafl @11/11/3x7/2xkx6/11/11/3x7/11/8o2/11/11:x"
    told = subprocess.run([binary, "replay", f"{record} d7-d5", "--words"], capture_output=True, text=True, check=True)
    command = [binary, "play", record, "--against", "human"]
    played = subprocess.run(command, input="d7-d5\n", capture_output=True, text=True, check=True)
    assert "Attackers: d7-d5" in told.stdout
    assert all("the king was captured on d4" in said.stdout for said in (told, played))
