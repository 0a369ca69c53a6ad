import io
import pickle
import random
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter

import tavola
from tavola._paint import paint


def random_positions(game, steps):
    position, rng = tavola.Position(game), random.Random(1)
    while len(position.steps) < steps and not position.result:
        yield position
        position = position.after(rng.choice(position.legal))
    yield position


def test_othello_has_its_published_counts():
    positions, counts = [tavola.Position("othello")], []
    for _ in range(5):
        positions = [position.after(step) for position in positions for step in position.legal]
        counts.append(len(positions))
    assert counts == [4, 12, 56, 244, 1396]


def test_a_position_is_a_value():
    position = tavola.Position("Hex: size = 3, B2")
    same = [
        tavola.Game("hex:size=3").start().after(4),
        tavola.Position("hex:size=3", ["b2"]),
        eval(f"tavola.{position!r}"),
    ]
    assert {position, *same, pickle.loads(pickle.dumps(position))} == {position}
    assert position.after("a1") != position != tavola.Position("hex:size=4 b2")
    assert (position.record, position.actor, position.result, position.odds) == ("hex:size=3 b2", 1, None, {})


def test_actions_are_in_the_movers_view_and_tokens_in_the_boards():
    position = tavola.Position("hex:size=3 b2")
    assert (position.token(1), position.action("a2")) == ("a2", 1)
    assert position.after(1).observation(1)[0, 0, 1] == 1


def test_chance_has_the_odds_of_four_sticks():
    position = tavola.Position("puluc")
    assert position.actor == "chance"
    assert position.odds == {"roll1": 4 / 16, "roll2": 6 / 16, "roll3": 4 / 16, "roll4": 1 / 16, "roll5": 1 / 16}
    assert not position.mask().any()


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: tavola.Position("otelo"), ValueError, "did you mean `othello`"),
        (lambda: tavola.Position(""), ValueError, "empty"),
        (lambda: tavola.Position("othello a1"), ValueError, "the legal steps are"),
        (lambda: tavola.Position("othello", "f5"), TypeError, "list of tokens"),
        (lambda: tavola.Position("othello").after("f5", "f5"), ValueError, "step 2"),
        (lambda: tavola.Position("othello").after(-1), ValueError, "not legal"),
        (lambda: tavola.Position("othello").after(None), TypeError, "NoneType"),
        (lambda: tavola.Position("othello").observation(2), ValueError, "0 or 1"),
        (lambda: tavola.Game("hex:size=99"), ValueError, "size"),
        (lambda: tavola.env("hex", render_mode="svg"), ValueError, "rgb_array"),
    ],
)
def test_bad_input_is_explained(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize("game", tavola.games())
def test_frames_keep_their_size_and_agree_with_another_renderer(game):
    first, *_, last = random_positions(game, 41)
    image = last.image()
    assert image.shape == first.image().shape
    assert not np.array_equal(image, first.image())
    assert last._repr_svg_() == last.svg()

    png = subprocess.run(["rsvg-convert"], input=last.svg().encode(), capture_output=True, check=True).stdout
    pictures = [Image.fromarray(paint(last.svg())), Image.open(io.BytesIO(png)).convert("RGB")]
    # The fonts differ, and a blur forgives that. It does not forgive a piece that is missing.
    ours, theirs = (np.asarray(picture.filter(ImageFilter.BoxBlur(6)), int) for picture in pictures)
    assert np.abs(ours - theirs).max() < 70


def test_text_is_painted():
    svg = tavola.Position("hex:size=3").svg()
    assert not np.array_equal(paint(svg), paint(svg.replace("to move", "")))
