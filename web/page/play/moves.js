// The move list: a row for each pair of turns.

/** @import {Step} from "../types.js" */
/** @import {Analysis} from "./analysis.js" */
import { html, refill } from "../dom.js";

/** Whose step or throw it is. Chance's other steps are nobody's, and are not listed. @param {Step} step */
export function ownerOf({ actor, throw: thrown }) {
  return actor === "chance" ? (thrown?.thrower ?? null) : actor;
}

export class MoveList {
  /** @param {Analysis} analysis */
  constructor(analysis) {
    this.analysis = analysis;
    this.element = html("div", { class: "moves", role: "group", "aria-label": "Moves" });
    this.element.addEventListener("click", ({ target }) => {
      const index = target instanceof HTMLElement ? target.dataset.step : undefined;
      const { game, isReviewing } = analysis;
      // A review speaks of the step that is about to be made.
      if (index !== undefined) game.visit(isReviewing ? Number(index) : game.stopAfter(Number(index), 1));
    });
    /** The step that was last scrolled to. */
    this.current = -1;
  }

  update() {
    const { log, cursor } = this.analysis.game;
    const reach = this.analysis.isReviewing ? cursor : cursor - 1;
    const current = log.findLastIndex((step, index) => index <= reach && ownerOf(step) !== null);
    /** @type {{turn: number, steps: HTMLElement[]}[]} */
    const turns = [];
    const opener = log.map(ownerOf).find((owner) => owner !== null);
    log.forEach((step, index) => {
      const owner = ownerOf(step);
      if (owner === null) return;
      if (turns.at(-1)?.turn !== step.turn) {
        if (turns.length % 2 !== Number(owner !== opener)) turns.push({ turn: -1, steps: [] });
        turns.push({ turn: step.turn, steps: [] });
      }
      turns[turns.length - 1].steps.push(this.entry(step, index, index === current));
    });
    const cells = turns.flatMap(({ steps }, n) => [n % 2 === 0 && html("b", {}, n / 2 + 1), html("div", {}, ...steps)]);
    refill(this.element, ...cells);
    const entry = this.element.querySelector("[aria-current]");
    if (current !== this.current) {
      this.element.scrollTop = entry instanceof HTMLElement ? entry.offsetTop - this.element.clientHeight / 2 : 0;
    }
    if (this.element.isConnected) this.current = current;
  }

  /** @param {Step} step @param {number} index @param {boolean} isCurrent */
  entry({ token, caption, news, throw: thrown }, index, isCurrent) {
    const fault = this.analysis.fault(index);
    // A shot's outcome belongs to the slip after it, which is not listed.
    const next = this.analysis.game.log[index + 1];
    const sequel = next && ownerOf(next) === null ? next.news : [];
    const told = [thrown ? `A throw of ${thrown.worth}.` : caption, ...news, ...sequel].filter(Boolean).join(" ");
    const title = fault ? `${fault.name}: ${fault.better} was better` : told || null;
    const classes = thrown ? "throw" : token.length > 12 ? `long ${fault?.name ?? ""}` : fault?.name;
    const attributes = { class: classes, title, tabindex: -1, "data-step": index, "aria-current": isCurrent && "step" };
    return html("button", attributes, thrown ? thrown.worth : token + (fault?.sign ?? ""));
  }
}
