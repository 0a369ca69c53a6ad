"""Tests that hold Tavola against outside programs. They run the binary that `TAVOLA_BINARY` names."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from visitor import serving


@pytest.fixture(scope="session")
def binary():
    path = Path(os.environ.get("TAVOLA_BINARY", Path(__file__).parents[2] / "target/debug/tavola")).resolve()
    assert path.exists(), f"{path} is missing; run `cargo build`, or set TAVOLA_BINARY"
    return path


@pytest.fixture(scope="session")
def answers(binary):
    """Runs a command that must succeed, and gives each line of its JSON."""

    def run(*arguments, stdin=None):
        command = [binary, *map(str, arguments), "--json"]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture(scope="session")
def tavola(answers):
    """The same, for a command with one result."""

    def run(*arguments, stdin=None):
        [result] = answers(*arguments, stdin=stdin)
        return result

    return run


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "install Chromium, and put it on PATH"
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def url(binary, runs):
    with serving(binary, "--runs", runs) as url:
        yield url
