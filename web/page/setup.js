// A game's own page: its rules, and the form that starts it. The address is `#/new/SPEC`, then perhaps `/AGENT`.

/** @import {Card, Option} from "./types.js" */
import * as api from "./api.js";
import { picture } from "./board/picture.js";
import { capitalised, fill, html, messageOf } from "./dom.js";
import { SeatField, toldApart } from "./seating.js";
import { beginGame, prefer, preferences } from "./storage.js";

/** @param {Card} card */
export function rulePage(card) {
  const article = html("article", { class: "rules" });
  // Tavola made this from the game's Markdown, and escaped any markup in it.
  article.innerHTML = card.rules;
  article.querySelector("h1")?.remove();
  return article;
}

/** @param {string} argument */
export async function setupPage(argument) {
  const [named, ...agent] = argument.split("/");
  const { spec } = await api.open(named);
  const card = await api.cardOf(spec);
  /** The options that were set, as against left to their defaults, which may depend on the others. */
  const given = new Map(
    spec
      .split(/[:,]/)
      .slice(1)
      .map((pair) => /** @type {[string, string]} */ (pair.split("="))),
  );
  const chosenSpec = () => [card.name, ...[...given].map((pair) => pair.join("="))].join(" ");

  const you = new SeatField("Player", null, preferences.level);
  const opponent = new SeatField("Opponent", agent.join("/") || preferences.opponent, preferences.level);
  const sides = card.scene.sides.map(({ name }, player) => html("option", { value: player }, name));
  const side = html("select", {}, ...sides, html("option", { value: "random" }, "Either, at random"));
  const [figure, problem] = [html("div", { class: "figure" }), html("p", { class: "problem", role: "alert" })];
  const start = html("button", { class: "primary" }, "Play");
  const edit = html("a", { hidden: true }, "Set up a position");

  let latest = 0;
  const refresh = async () => {
    const [request, spec] = [++latest, chosenSpec()];
    try {
      const [{ scene, text }, offers] = await Promise.all([api.position({ spec, steps: [], known: 0 }), api.agents(spec)]);
      if (request !== latest) return;
      fill(figure, picture(scene));
      [you, opponent].forEach((seat) => seat.offer(offers));
      problem.textContent = "";
      [edit.hidden, edit.href] = [!text, `#/edit/${text?.split(" ")[0]}`];
    } catch (error) {
      if (request === latest) problem.textContent = messageOf(error);
    }
  };
  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    const first = (side.value === "random" ? Math.random() < 0.5 : side.value === "0") ? 0 : 1;
    if (agent.length === 0) prefer({ opponent: opponent.wanted, level: Number(opponent.level.value) });
    try {
      beginGame(await api.open(chosenSpec()), toldApart([you.contestant, opponent.contestant]), first);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  };
  const fields = card.options.map((option) => optionField(option, given, refresh));
  const options = html("details", { open: given.size > 0 }, html("summary", {}, "Options"), ...fields);
  const sideField = html("label", { class: "field" }, html("span", {}, "Plays as"), side);
  const seats = [you.element, sideField, opponent.element];
  const form = html("form", { class: "panel", submit }, ...seats, fields.length > 0 && options, problem, start, edit);
  await refresh();
  const aliases = card.aliases.length > 0 && html("p", { class: "muted" }, `Also called ${card.aliases.join(", ")}`);
  const title = html("header", {}, html("h1", {}, card.title), aliases);
  return html("div", { class: "page setup" }, title, html("div", {}, figure, form), rulePage(card));
}

/** @param {Option} option @param {Map<string, string>} given @param {() => unknown} changed */
function optionField({ name, about, default: fallback, range, choices }, given, changed) {
  const value = given.get(name) ?? fallback;
  /** @param {string} choice */
  const label = (choice) => ({ false: "no", true: "yes" })[choice] ?? choice;
  const input = range
    ? html("input", {
        name,
        type: "number",
        min: range[0],
        max: range[1],
        value: given.get(name),
        placeholder: "default",
      })
    : html("select", { name }, ...choices.map((c) => html("option", { value: c, selected: c === value }, label(c))));
  input.addEventListener("input", () => {
    if (input.value === "") given.delete(name);
    else given.set(name, input.value);
    if (input.checkValidity()) changed();
  });
  const row = html("label", { class: "field" }, html("span", {}, capitalised(name.replaceAll("_", " "))), input);
  const bounds = range ? ` (${range[0]} to ${range[1]}, usually ${fallback})` : "";
  return html("div", { class: "seat" }, row, html("small", {}, capitalised(about) + bounds));
}
