import xml.etree.ElementTree as ET

import pytest

import tavola


def test_specs_games_and_positions_may_be_mixed_and_the_result_has_its_types(tmp_path):
    starts = "hex:size=2", [tavola.Game("l-game"), tavola.Position("hex:size=3 a1")]
    found = tavola.balance(*starts, minutes=0.003, games=8, out=tmp_path)
    assert [(one["name"], one["first_side_score"]) for one in found["specs"]] == [
        ("hex:size=2", 1),
        ("l-game", 0.5),
        ("hex:size=3 a1", 0),
    ]
    assert found["fairest"] == "l-game" and "But 100% of its games are drawn" in found["text"]
    assert set(found) == set(tavola.Balance.__annotations__)
    assert set(found["specs"][0]) == set(tavola.Fairness.__annotations__)
    assert set(found["specs"][0]["trend"][0]) == set(tavola.BalanceStage.__annotations__)
    assert len(ET.fromstring(found["svg"]).findall(".//{http://www.w3.org/2000/svg}svg")) == 6


@pytest.mark.parametrize(("specs", "words"), [([], "1 to 50"), (["hexx"], "did you mean"), (["hex", "hex"], "twice")])
def test_bad_input_is_explained_and_makes_no_folder(specs, words, tmp_path):
    with pytest.raises(ValueError, match=words):
        tavola.balance(*specs, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
