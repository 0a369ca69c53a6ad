// A game's own page: its rules, and the form that starts it. The address is `#/new/SPEC`, then perhaps `/AGENT`.

/** @import {Option, Strength} from "./types.js" */
import * as api from "./api.js";
import { picture } from "./board/picture.js";
import { capitalised, field, fill, html, messageOf, oneAtATime } from "./dom.js";
import { optionsOf, rulePage, variation } from "./rules.js";
import { PERSON, SeatField, toldApart } from "./seating.js";
import { beginGame, prefer, preferences } from "./storage.js";

/**
 * The form as it was left. It is kept with the address in the browser's history, so it survives Back and a reload.
 * @typedef {{given: [string, string][], seats: [string, Strength | null][], side: string}} Choices
 */

/** @param {string} argument */
export async function setupPage(argument) {
  const [named, ...agent] = argument.split("/");
  const { spec } = await api.open(named);
  const card = await api.cardOf(spec);
  /** @type {Choices} */
  const choices = history.state ?? {
    given: optionsOf(spec),
    seats: [PERSON, agent.join("/") || preferences.opponent].map((who) => [who, null]),
    side: "0",
  };
  /** The options that were set, as against left to their defaults, which may depend on the others. */
  const given = new Map(choices.given);
  const chosenSpec = () => [card.name, ...[...given].map((pair) => pair.join("="))].join(" ");

  const [you, opponent] = ["Player", "Opponent"].map((label, seat) => {
    const [who, strength] = choices.seats[seat];
    return new SeatField(label, who, strength?.level ? strength : null);
  });
  const sides = card.scene.sides.map(({ name }, player) => html("option", { value: player }, name));
  const side = html("select", {}, ...sides, html("option", { value: "random" }, "Either, at random"));
  side.value = choices.side;
  const note = html("p", { class: "variation" });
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
      [problem.textContent, note.textContent] = ["", variation(card, spec)];
      [edit.hidden, edit.href] = [!text, `#/edit/${text?.split(" ")[0]}`];
    } catch (error) {
      if (request === latest) problem.textContent = messageOf(error);
    }
  };
  const begin = oneAtATime(async () => {
    const first = (side.value === "random" ? Math.random() < 0.5 : side.value === "0") ? 0 : 1;
    if (agent.length === 0) prefer({ opponent: opponent.wanted, ...opponent.strength });
    try {
      beginGame(await api.open(chosenSpec()), toldApart([you.contestant, opponent.contestant]), first);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  });
  const fields = card.options.map((option) => optionField(option, given, refresh));
  const options = html("details", { open: given.size > 0 }, html("summary", {}, "Options"), ...fields);
  const seats = [you.element, field("Plays as", side), opponent.element];
  // The browser's own check would stop at a bad option in a closed panel, and say nothing. The host names the cause.
  const form = html("form", { class: "panel", novalidate: true });
  fill(form, ...seats, fields.length > 0 && options, problem, start, edit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    options.open ||= !form.checkValidity();
    if (form.querySelector("input:invalid:placeholder-shown")) form.reportValidity();
    else begin();
  });
  form.addEventListener("change", () => {
    const seated = [you, opponent].map(({ wanted, strength }) => [wanted, strength]);
    history.replaceState({ given: [...given], seats: seated, side: side.value }, "");
  });
  await refresh();
  const aliases = card.aliases.length > 0 && html("p", { class: "muted" }, `Also called ${card.aliases.join(", ")}`);
  const title = html("header", {}, html("h1", {}, card.title), aliases);
  return html("div", { class: "page setup" }, title, html("div", {}, figure, form), html("div", {}, note, rulePage(card)));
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
  const row = field(capitalised(name.replaceAll("_", " ")), input);
  const bounds = range ? ` (${range[0]} to ${range[1]}, usually ${fallback})` : "";
  return html("div", { class: "seat" }, row, html("small", {}, capitalised(about) + bounds));
}
