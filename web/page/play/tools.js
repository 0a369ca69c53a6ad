// The buttons and settings beside the board, and their keys.

/** @import {Offers, Player} from "../types.js" */
/** @import {Analysis} from "./analysis.js" */
/** @import {Game} from "./game.js" */
import { button, html, messageOf, openDialog, toast } from "../dom.js";
import { openSaver } from "../records.js";
import { SeatField } from "../seating.js";
import { beginGame, prefer, preferences } from "../storage.js";
import { PLAYERS } from "./game.js";
import { beginNextGame } from "./series.js";
import { sideName } from "./wording.js";

/**
 * @typedef {object} Tool
 * @property {string | (() => string)} label
 * @property {() => unknown} use
 * @property {() => unknown} [enabled]
 * @property {() => unknown} [shown]
 * @property {string} [key]
 * @property {string} [icon] Stands in place of the label.
 * @property {string} [style]
 */

const PACES = { Slow: 2, Normal: 1, Instant: 0 };

export class Tools {
  /** @param {Analysis} analysis @param {Offers} offers @param {() => void} flip @param {() => void} changed */
  constructor(analysis, offers, flip, changed) {
    const { game } = analysis;
    /** @type {Map<Tool, HTMLButtonElement>} */
    this.buttons = new Map();
    this.game = game;
    const [hasPast, hasFuture] = [() => game.stopAfter(game.cursor, -1) !== game.cursor, () => !game.isAtEnd];
    this.history = this.row("history repeats", [
      { label: "Start", icon: "«", key: "Home", enabled: hasPast, use: () => game.visit(game.stopAfter(-1, 1)) },
      {
        label: "Back",
        icon: "‹",
        key: "ArrowLeft",
        enabled: hasPast,
        use: () => game.visit(game.stopAfter(game.wanted, -1)),
      },
      {
        label: "Forward",
        icon: "›",
        key: "ArrowRight",
        enabled: hasFuture,
        use: () => game.visit(game.stopAfter(game.wanted, 1)),
      },
      { label: "End", icon: "»", key: "End", enabled: hasFuture, use: () => game.visit(game.log.length) },
    ]);
    const canHint = () => typeof game.shown.actor === "number" && !analysis.isHinting;
    const hint = () => {
      game.noteHelp();
      return analysis.hint();
    };
    // A game that was loaded has people on both sides, and may have stopped anywhere.
    const canReview = () => game.outcome || (game.people.length === 2 && game.undoLength >= 0);
    this.main = this.row("buttons", [
      {
        label: () => (game.end.rematch && game.outcome !== "draw" ? "Rematch" : "Next game"),
        style: "primary",
        shown: () => game.outcome,
        use: () => beginNextGame(game),
      },
      { label: "Review", shown: () => canReview() && !analysis.isReviewing, use: () => void analysis.beginReview() },
      { label: "Close review", shown: () => analysis.isReviewing, use: () => analysis.endReview() },
      {
        label: () => (game.isPaused ? "Resume" : "Pause"),
        key: "p",
        shown: () => game.people.length === 0 && !game.outcome,
        use: () => game.togglePause(),
      },
      {
        label: "Undo",
        key: "u",
        style: "repeats",
        // It takes back the game's last steps, which must be those on view.
        shown: () => game.isAtEnd && !analysis.isReviewing,
        enabled: () => game.undoLength >= 0,
        use: () => game.undo(),
      },
      { label: "Hint", key: "h", shown: () => !game.outcome, enabled: canHint, use: hint },
      ...PLAYERS.map((player) => resignation(game, player)),
      {
        label: "Play from here",
        shown: hasFuture,
        use: () => beginGame(game.line(game.cursor), game.saved.contestants, game.saved.first, game.saved.series),
      },
    ]);
    const names = () => PLAYERS.map((player) => game.contestant(player).name);
    this.more = this.row("buttons", [
      { label: "Flip", key: "f", use: flip },
      { label: "Players", shown: () => !game.outcome, use: () => openSeating(game, offers) },
      { label: "Save", use: () => openSaver(game.saved, names(), game.shown.text) },
      {
        label: "Edit",
        shown: () => game.shown.text,
        use: () => (location.hash = `#/edit/${game.shown.text?.replace(" ", "/")}`),
      },
    ]);
    this.settings = html(
      "div",
      { class: "settings" },
      toggle("Win estimate", "estimate", changed),
      toggle("Policy", "policy", changed),
      paceField(),
    );
    this.entry = html("input", {
      "aria-label": "Type a step",
      placeholder: "Type a step",
      autocomplete: "off",
      autocapitalize: "off",
    });
    this.entry.addEventListener("keydown", ({ key }) => key === "Enter" && this.playTyped());
    addEventListener("keydown", (event) => this.press(event), { signal: game.left });
  }

  /** @param {string} classes @param {Tool[]} tools */
  row(classes, tools) {
    for (const tool of tools) {
      const attempt = () => Promise.resolve(tool.use()).catch((error) => toast(messageOf(error)));
      // A step through the game does not wait for the one before.
      const use = tool.icon ? () => void attempt() : attempt;
      const title = tool.key && `Key: ${tool.key.replace("Arrow", "")}`;
      this.buttons.set(tool, button("", use, { class: tool.style, title, "aria-keyshortcuts": tool.key }));
    }
    return html("div", { class: classes }, ...tools.map((tool) => this.buttons.get(tool)));
  }

  playTyped() {
    const token = this.entry.value.trim().replace(/[\s-]+(?=[a-z])/gi, "-");
    if (!token || !this.game.isPersonsTurn || !this.game.isAtEnd) return;
    this.game.play(token);
    this.entry.value = "";
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isTyping =
      event.target instanceof Element && event.target.closest("input:not([type=checkbox]), select, dialog");
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const element = [...this.buttons].find(([{ key }]) => key === event.key)?.[1];
    if (element && !element.hidden) element.click();
    else if (event.key === "/") this.entry.focus();
    else return;
    event.preventDefault();
  }

  update() {
    for (const [{ label, icon, enabled, shown }, element] of this.buttons) {
      const text = typeof label === "string" ? label : label();
      if (element.textContent !== (icon ?? text)) element.textContent = icon ?? text;
      element.ariaLabel = icon ? text : null;
      element.disabled = Boolean(enabled && !enabled());
      element.hidden = Boolean(shown && !shown());
    }
  }
}

/** @param {Game} game @param {Player} player @returns {Tool} */
function resignation(game, player) {
  const side = sideName(game, player);
  return {
    label: () => (game.people.length === 1 ? "Resign" : `Resign as ${side}`),
    shown: () => game.people.includes(player) && !game.outcome,
    use: () => confirm(`Resign this game as ${side}?`) && game.resign(player),
  };
}

/** @param {string} label @param {"estimate" | "policy"} name @param {() => void} changed */
function toggle(label, name, changed) {
  const input = html("input", { type: "checkbox", checked: preferences[name] });
  input.addEventListener("change", () => {
    prefer({ [name]: input.checked });
    changed();
  });
  return html("label", {}, input, label);
}

function paceField() {
  const options = Object.entries(PACES).map(([name, pace]) =>
    html("option", { value: pace, selected: pace === preferences.pace }, name),
  );
  const select = html("select", {}, ...options);
  select.addEventListener("change", () => prefer({ pace: Number(select.value) }));
  return html("label", {}, "Pace", select);
}

/** Changes who plays the rest of the game. @param {Game} game @param {Offers} offers */
function openSeating(game, offers) {
  const seats = PLAYERS.map((player) => {
    const { agent, level, top } = game.contestant(player);
    const seat = new SeatField(sideName(game, player), agent, agent ? { level, top } : null);
    seat.offer(offers);
    return seat;
  });
  const apply = () => {
    // The agents may have finished the game behind the dialog.
    if (!game.outcome) game.reseat(seats.map(({ contestant }) => contestant));
    dialog.close();
  };
  const buttons = html("div", { class: "buttons" }, button("Apply", apply, { class: "primary" }));
  const dialog = openDialog("Players", ...seats.map(({ element }) => element), buttons);
}
