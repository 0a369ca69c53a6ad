// The front page: every game, and the ones that were played lately.

/** @import {Card, Saved} from "./types.js" */
import * as api from "./api.js";
import { picture } from "./board/picture.js";
import { button, fill, html } from "./dom.js";
import { setupPage } from "./setup.js";
import { forgetGame, savedGames } from "./storage.js";

const RECENT = innerWidth < 600 ? 2 : 3;

export async function galleryPage() {
  const cards = await api.games();
  const tiles = cards.map(tile);
  const none = html("p", { class: "empty", hidden: true }, "No game has that name.");
  const search = html("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game" });
  search.addEventListener("input", () => {
    cards.forEach(({ name, title, aliases, summary }, index) => {
      const isNamed = [name, title, ...aliases].some((text) => folded(text).includes(folded(search.value)));
      tiles[index].hidden = !isNamed && !summary.toLowerCase().includes(search.value.trim().toLowerCase());
    });
    none.hidden = tiles.some(({ hidden }) => !hidden);
  });
  const heading = html("div", { class: "heading" }, html("h1", {}, "Choose a game"), search);
  return html("div", { class: "page" }, recent(cards), heading, html("div", { class: "gallery" }, ...tiles), none);
}

/** The front page where there is one game. @param {string} spec */
export async function onlyGamePage(spec) {
  const page = await setupPage(spec);
  page.querySelector("header")?.append(recent(await api.games()));
  return page;
}

/** @param {Card[]} cards */
function recent(cards) {
  const section = html("section", { class: "recent", "aria-label": "Your games" });
  showRecent(section, cards, RECENT);
  return section;
}

/** Without accents, spaces or hyphens. @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/** @param {Card} card */
function tile({ name, title, summary, scene }) {
  const figure = html("div", { class: "figure" }, picture(scene));
  return html("a", { class: "tile", href: `#/new/${name}` }, figure, html("h2", {}, title), html("p", {}, summary));
}

/** @param {HTMLElement} section @param {Card[]} cards @param {number} most */
function showRecent(section, cards, most) {
  const games = savedGames();
  /** @param {Saved} saved */
  const entry = ({ id, spec, steps, contestants, standing }) => {
    const title = cards.find(({ name }) => name === spec.split(":")[0])?.title ?? spec;
    const forget = () => {
      if (steps.length === 0 || confirm(`Delete this game of ${title}?`)) forgetGame(id);
      showRecent(section, cards, most);
    };
    const about = [contestants.map(({ name }) => name).join(" – "), standing].filter(Boolean).join(" · ");
    const link = html("a", { href: `#/play/${id}` }, html("strong", {}, title), html("small", {}, about));
    return html("div", {}, link, button("×", forget, { class: "plain", "aria-label": `Delete this game of ${title}` }));
  };
  const more = games.length > most && button(`All ${games.length}`, () => showRecent(section, cards, Infinity));
  fill(section, ...games.slice(0, most).map(entry), more);
}
