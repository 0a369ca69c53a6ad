"""An exported agent in Chromium: its page's size and start, and its simulations a second against the command's.

    python benches/browser_speed.py target/release/tavola

It needs Playwright, and Chromium on PATH. The positions are those of `search_speed.py`. The page is opened from a file
in a new profile, and its time runs from the navigation to the first frame with the board.
"""

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from command import Tavola
from playwright.sync_api import Browser, Page, sync_playwright
from search_speed import rate, records
from side_by_side import ROUNDS, compare, use_one_core

LOAD = """async (code) => {
    const { load } = await import(URL.createObjectURL(new Blob([code], {type: "text/javascript"})));
    globalThis.agent = await load();
}"""
RATE = """([records, sims]) => {
    const started = performance.now();
    const analyses = records.map((record) => agent.analyse(record.split(" ").slice(1), {sims}));
    return (1000 * analyses.reduce((sum, { simulations }) => sum + simulations, 0)) / (performance.now() - started);
}"""
BOARD_SHOWN = "() => document.querySelector('.setup svg') && performance.now()"


@contextmanager
def chromium() -> Iterator[Browser]:
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def browser_rate(page: Page, positions: str, sims: int) -> float:
    return float(page.evaluate(RATE, [positions.splitlines(), sims]))


def seconds_to_board(browser: Browser, file: Path) -> float:
    with browser.new_page() as page:
        page.goto(file.as_uri(), wait_until="commit")
        return float(page.wait_for_function(BOARD_SHOWN).json_value()) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--specs", nargs="+", default=["othello", "hex", "gomoku"])
    parser.add_argument("--sims", type=int, default=10_000)
    arguments = parser.parse_args()
    tavola = Tavola(arguments.binary)
    with tempfile.TemporaryDirectory() as folder:
        with chromium() as browser:
            for spec in arguments.specs:
                file = Path(folder, f"{spec}.html")
                size = tavola("export", "zoo", "--game", spec, "--out", file)["bytes"]
                times = [seconds_to_board(browser, file) for _ in range(ROUNDS)]
                print(f"{spec}: {size / 1e6:.2f} MB, board in {statistics.median(times):.2f} s (most {max(times):.2f})")
        positions = {spec: records(tavola, spec) for spec in arguments.specs}
        # The browser inherits the one core.
        use_one_core()
        with chromium() as browser:
            for spec in arguments.specs:
                module = Path(tavola("export", "zoo", "--game", spec, "--out", Path(folder, "agent.mjs"))["file"])
                page = browser.new_page()
                page.evaluate(LOAD, module.read_text())
                in_browser = partial(browser_rate, page, positions[spec], arguments.sims)
                compare(spec, in_browser, "the command", partial(rate, tavola, positions[spec], arguments.sims))


if __name__ == "__main__":
    main()
