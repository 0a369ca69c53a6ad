"""A player's own positions and files, in the page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from visitor import GAMES, Visitor

INPUTS = Path(__file__).parents[2] / "env/tests/inputs"
PGN = (INPUTS / "othello-multiline-with-tags.pgn").read_text()


@pytest.fixture(scope="module")
def shared_visitor(browser, url):
    return Visitor(browser, url)


@pytest.fixture
def visitor(shared_visitor):
    yield shared_visitor
    assert shared_visitor.errors == []


def choose_file(visitor, path):
    visitor.press("Load")
    visitor.page.get_by_label("A file of records").set_input_files(path)


def test_a_position_is_set_up_by_clicks_and_played(visitor):
    page = visitor.page
    page.goto(f"{visitor.home}#/new/hex:size=3")
    page.get_by_role("link", name="Set up a position").click()
    text, standing = page.get_by_label("Position"), page.locator(".editor [role=status]")
    expect(text).to_have_value("hex:size=3 @3/3/3:x")
    for spot in (0, 3, 6):
        page.mouse.click(*visitor.centre(f"[data-spot='{spot}']"))
    expect(standing).to_contain_text("impossible")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_disabled()
    page.mouse.click(*visitor.centre("[data-spot='6']"))
    page.get_by_role("radio", name="Blue").check()
    for spot in (4, 5):
        page.mouse.click(*visitor.centre(f"[data-spot='{spot}']"))
    expect(text).to_have_value("hex:size=3 @x2/xoo/3:x")
    page.reload()
    expect(text).to_have_value("hex:size=3 @x2/xoo/3:x")
    page.get_by_label("Blue", exact=True).last.select_option("person")
    page.get_by_label("Red", exact=True).last.select_option("person")
    visitor.press("Play")
    page.wait_for_url("**/play/*")
    visitor.type("a3")
    expect(visitor.status).to_contain_text("(Red) won")
    visitor.press("Undo")
    expect(page.locator(".moves button")).to_have_count(0)
    expect(page.locator(".table .piece")).to_have_count(4)


def test_every_game_opens_in_the_editor_at_its_start(visitor, answers):
    for game, start in zip(GAMES, answers("replay", "-", stdin="\n".join(GAMES)), strict=True):
        visitor.page.goto(f"{visitor.home}#/edit/{game}")
        expect(visitor.page.get_by_label("Position")).to_have_value(start["position"])
        expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_enabled()


def test_one_game_is_chosen_from_a_file_and_saved_in_another_format(visitor, tavola, tmp_path):
    page, path = visitor.page, tmp_path / "club.pgn"
    path.write_text(f"{PGN}\n{PGN.replace('Player A', '<b>Ada</b>')}", "utf-16")
    choose_file(visitor, path)
    page.get_by_label("Which game").select_option(index=1)
    visitor.press("Open this game")
    expect(visitor.status).to_contain_text("<b>Ada</b> (Black) won")
    visitor.press("Save")
    page.get_by_label("Format").select_option(label="GGF")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    page.keyboard.press("Escape")
    saved = tavola("replay", download.value.path())
    assert download.value.suggested_filename == "othello.ggf"
    assert (saved["players"], len(saved["steps"])) == (["<b>Ada</b>", "Player B"], 9)


def test_a_resignation_is_loaded_reviewed_and_saved(visitor):
    choose_file(visitor, INPUTS / "hex-hexgui.sgf")
    expect(visitor.status).to_contain_text("(Blue) won by resignation")
    visitor.press("Review")
    expect(visitor.page.locator("progress")).to_have_count(0)
    visitor.press("Save")
    expect(visitor.page.get_by_label("Record", exact=True)).to_have_value("hex:size=5 c3 b4 resign")
    visitor.page.keyboard.press("Escape")


def test_a_bare_transcript_is_of_the_game_on_view(visitor):
    visitor.page.goto(f"{visitor.home}#/new/othello")
    visitor.press("Load")
    expect(visitor.page.get_by_role("combobox", name="Game", exact=True)).to_have_value("othello")
    visitor.page.get_by_label("A file of records").set_input_files(INPUTS / "othello-bare-transcript.txt")
    expect(visitor.page.locator(".moves button")).to_have_text(["f5", "d6", "c3"])
