// A game's rules, with its worked positions drawn.

/** @import {Card} from "./types.js" */
import * as api from "./api.js";
import { picture, stepPicture } from "./board/picture.js";
import { fill, html } from "./dom.js";

/** @param {Card} card */
export function rulePage(card) {
  const article = html("article", { class: "rules" });
  // Tavola made this from the game's Markdown, and escaped any markup in it.
  article.innerHTML = card.rules;
  article.querySelector("h1")?.remove();
  // One that cannot be drawn stays as its record.
  for (const example of article.querySelectorAll(".example")) draw(example).catch(() => {});
  return article;
}

/** What to keep in mind while reading the rules of a game with these options. @param {Card} card @param {string} spec */
export function variation(card, spec) {
  const given = new Map(optionsOf(spec));
  const changes = card.options
    .filter(({ name, default: usual }) => given.has(name) && given.get(name) !== usual)
    .map(({ name, default: usual }) => `${name.replaceAll("_", " ")} ${given.get(name)}, not ${usual}`);
  return changes.length > 0 ? `The rules below are for the usual game. This one has ${changes.join("; ")}.` : "";
}

/** @param {string} spec */
export function optionsOf(spec) {
  const pairs = spec.split(/[:, ]/).slice(1);
  return pairs.map((pair) => /** @type {[string, string]} */ (pair.split("=")));
}

/** Draws a record's last step, or its position if it has none. @param {Element} example */
async function draw(example) {
  const [spec, ...steps] = (example.textContent ?? "").split(" ");
  const token = steps.at(-1);
  const { scene } = await api.position({ spec, steps, known: steps.length });
  if (!token || token.startsWith("@")) return fill(example, picture(scene));
  const before = await api.position({ spec, steps: steps.slice(0, -1), known: steps.length });
  fill(example, stepPicture(before.scene, token, scene));
}
