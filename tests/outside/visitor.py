"""A server, and a person in a real browser."""

import json
import random
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

GAMES = sorted(path.stem for path in (Path(__file__).parents[2] / "docs/games").glob("*.md"))
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}

expect.set_options(timeout=30_000)


@contextmanager
def serving(binary, *arguments):
    command = [binary, "serve", "--port", "0", "--seed", "1", "--json", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


class Visitor:
    """A person at the page. They learn what is legal from the server, and act only on what is drawn.

    The page is the server's, or else the `exported` one at that address.
    """

    def __init__(self, browser, url, exported=None, **device):
        self.url, self.errors, self.by_touch = url, [], device.get("has_touch", False)
        self.home, self.requests = exported or f"{url}/", []
        self.page = browser.new_context(**{"viewport": {"width": 1200, "height": 760}, **device}).new_page()
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", self.note)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(exported or f"{url}/#/runs")

    def note(self, request):
        if not request.url.startswith(("blob:", "data:")):
            self.requests.append(request.url)
            if not request.url.startswith(self.home.rpartition("/")[0]):
                self.errors.append(request.url)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def begin(self, spec, opponent="person", *, player="person", side="0", level=1, pace="Instant"):
        self.page.goto(f"{self.home}#/new/{spec}")
        self.page.get_by_label("Player", exact=True).select_option(player)
        self.page.get_by_label("Opponent", exact=True).select_option(opponent)
        self.page.get_by_label("Plays as").select_option(side)
        if opponent in ("mcts", "zoo"):
            slider = self.page.get_by_label("Opponent: level")
            slider.press("End") if level == "full" else slider.fill(str(level))
        self.press("Play")
        self.page.get_by_label("Pace").select_option(label=pace)

    def load(self, record):
        before = self.page.url
        listed = [word for word in record.split()[1:] if not word.startswith(("@", "slip"))]
        self.press("Load")
        self.page.get_by_label("Record", exact=True).fill(record)
        self.page.locator("dialog").get_by_role("button", name="Load").click()
        self.page.wait_for_url(lambda url: url != before)
        expect(self.page.locator(".moves button")).to_have_count(len(listed))

    def record(self):
        saved = self.page.evaluate("JSON.parse(localStorage['tavola.game.' + location.hash.split('/')[2]]).data")
        return {"spec": saved["spec"], "steps": saved["steps"]}

    def wait_for_steps(self, count):
        stored = "JSON.parse(localStorage['tavola.game.' + location.hash.split('/')[2]]).data.steps.length"
        self.page.wait_for_function(f"count => {stored} >= count", arg=count)

    def scene(self):
        """Waits for a person's turn. Gives its scene, or `None` if the game is over."""
        self.page.wait_for_function("() => document.querySelector('.board.live, .sheet .primary:not([hidden])')")
        frame = self.page.request.post(f"{self.url}/api/position", data=self.record()).json()
        return None if frame["outcome"] else frame["scene"]

    def centre(self, selector):
        script = "s => { const m = document.querySelector(s).getScreenCTM(); return [m.e, m.f]; }"
        return self.page.evaluate(script, f".table {selector}")

    def spot(self, name):
        spot = next(spot for spot in self.scene()["spots"] if spot["name"] == name)
        return self.centre(f"[data-spot='{spot['id']}']")

    def drag(self, *points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point, steps=3)
        self.page.mouse.up()

    def make(self, choice, scene, dragging=False):
        before = len(self.record()["steps"])
        self.page.evaluate("scrollTo(0, 0)")
        points = [self.centre(f"[data-spot='{spot}']") for spot in choice["clicks"]]
        if dragging and len(points) > 1 and not choice["any_order"]:
            self.drag(*points)
        else:
            for point in points:
                self.page.touchscreen.tap(*point) if self.by_touch else self.page.mouse.click(*point)
            if self.page.locator(".proposal").count():
                self.page.locator(".proposal").click()
        if not points or sum(other["clicks"] == choice["clicks"] for other in scene["choices"]) > 1:
            self.page.locator(f"button[data-token='{choice['token']}']").click()
        self.wait_for_steps(before + 1)
        assert self.record()["steps"][before] == choice["token"]

    def shoot(self, pull):
        before, (x, y) = len(self.record()["steps"]), self.centre(".striker .piece")
        self.drag((x, y), (x + pull[0], y + pull[1]))
        self.wait_for_steps(before + 1)
        return [float(number) for number in re.findall(r"-?[\d.]+", self.record()["steps"][before])]

    def play(self, most=1000, seed=0):
        """Makes random steps, by clicks and by drags, and says how many."""
        rng = random.Random(seed)
        for made in range(most):
            if not (scene := self.scene()):
                return made
            if scene["table"]:
                self.shoot((rng.uniform(-15, 15), 70))
            else:
                self.make(rng.choice(scene["choices"]), scene, dragging=rng.random() < 0.3 and not self.by_touch)
        return most

    def type(self, *tokens):
        for token in tokens:
            self.scene()
            before = len(self.record()["steps"])
            self.page.get_by_label("Type a step").fill(token)
            self.page.keyboard.press("Enter")
            self.wait_for_steps(before + 1)

    @property
    def status(self):
        return self.page.locator(".status")

    def series(self):
        rows = self.page.locator(".series tbody tr").all()
        return [row.locator("th, td:not(.games)").all_inner_texts() for row in rows]
