"""The notebooks and the manual's examples run as they stand."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("path", sorted(CHECKOUT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws_a_plot(path, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTEBOOK_EFFORT", "0.1")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = NotebookClient(nbformat.read(path, as_version=4), timeout=600).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("page", ["python", "own-network", "own-game"])
def test_the_examples_of_the_manual_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (CHECKOUT / f"docs/{page}.md").read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
