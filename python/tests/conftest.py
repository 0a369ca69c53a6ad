import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def example():
    """Runs a script of `examples/` as a module, and gives its names."""
    return lambda name: runpy.run_path(Path(__file__).parents[2] / "examples" / f"{name}.py")


@pytest.fixture(scope="session")
def command():
    """Runs the package's own command, which must succeed, and gives its JSON."""

    def run(*arguments, stdin=None):
        words = [sys.executable, "-m", "tavola", *map(str, arguments), "--json"]
        done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAVOLA_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
