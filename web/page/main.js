// The frame of every page, and which page the address stands for.

import { fill, html, messageOf, sleep } from "./dom.js";
import { editorPage } from "./editor.js";
import { RETRY_MS, Unreachable } from "./errors.js";
import { galleryPage, onlyGamePage } from "./gallery.js";
import { site } from "./host.js";
import { playPage } from "./play/page.js";
import { openLoader } from "./records.js";
import { runsPage } from "./runs/page.js";
import { setupPage } from "./setup.js";
import { prefer, preferences } from "./storage.js";

/**
 * A page stops its work when the signal says that it was left.
 * @type {Record<string, (argument: string, left: AbortSignal) => Promise<HTMLElement>>}
 */
const PAGES = {
  "": () => (site.spec ? onlyGamePage(site.spec) : galleryPage()),
  new: setupPage,
  edit: editorPage,
  play: playPage,
  ...(site.hasRuns && { runs: runsPage }),
};
const THEMES = ["auto", "light", "dark"];

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const themeButton = /** @type {HTMLElement} */ (document.getElementById("theme"));
let visit = new AbortController();

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [, name = "", ...rest] = location.hash.split("/");
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  /** @type {HTMLElement} */
  let page;
  try {
    if (!Object.hasOwn(PAGES, name)) throw new Error("there is no such page");
    page = await PAGES[name](decodeURIComponent(rest.join("/")), signal);
  } catch (error) {
    if (error instanceof Unreachable) sleep(RETRY_MS).then(() => (signal.aborted ? undefined : route()));
    const back = html("a", { href: "#/" }, site.spec ? "Back to the start" : "Back to the games");
    page = html("section", { class: "empty" }, html("p", { role: "alert" }, messageOf(error)), back);
  }
  if (signal.aborted) return;
  fill(main, page);
  const heading = page.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · ${site.title}` : site.title;
  scrollTo(0, 0);
}

/**
 * A double click presses a button once. Its second half would press it again, or whatever has taken its place.
 * @param {MouseEvent} event
 */
function dropSecondClick(event) {
  if (event.detail < 2 || !(event.target instanceof Element)) return;
  if (!event.target.closest("button, a") || event.target.closest(".repeats, .moves, .faults, #theme")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {string} theme */
function showTheme(theme) {
  document.documentElement.dataset.theme = theme;
  themeButton.textContent = `Theme: ${theme}`;
}

themeButton.addEventListener("click", () => {
  prefer({ theme: THEMES[(THEMES.indexOf(preferences.theme) + 1) % THEMES.length] });
  showTheme(preferences.theme);
});
document.querySelector(".brand span")?.replaceChildren(site.title);
if (!site.hasRuns) document.querySelector("nav")?.replaceChildren();
document.getElementById("load")?.addEventListener("click", openLoader);
addEventListener("click", dropSecondClick, { capture: true });
addEventListener("hashchange", route);
showTheme(preferences.theme);
route();
