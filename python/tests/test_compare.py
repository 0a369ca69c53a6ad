from pathlib import Path

import pytest

import tavola

QUICK = {"seeds": 2, "minutes": 0.003, "games": 8, "threads": 1}


def test_variants_may_be_text_or_dictionaries_and_the_command_finds_the_same_experiment(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = tavola.compare("hex:size=3", {}, [{"sims": 4, "rate": 1e-05}, "reuse=1"], **QUICK)
    names = ["default", "sims=4,rate=1e-05", "reuse=1"]
    assert [variant["name"] for variant in found["variants"]] == names
    assert set(found) == set(tavola.Findings.__annotations__)
    assert "reuse=1" in Path(found["folder"], "curves.svg").read_text()
    flags = [part for name, value in QUICK.items() for part in (f"--{name}", value)]
    assert command("compare", "hex:size=3", *names, *flags) == found


@pytest.mark.parametrize(
    ("variants", "error", "words"),
    [([], ValueError, "1 to 20 variants"), ([{"simms": 4}], ValueError, "did you mean"), ([3], TypeError, "variant")],
)
def test_bad_input_is_explained_and_makes_no_folder(variants, error, words, tmp_path):
    with pytest.raises(error, match=words):
        tavola.compare("hex", *variants, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
