// From clicks on spots to a step.

/** @import {Choice} from "../types.js" */

export class Picker {
  /** @param {Choice[]} choices */
  constructor(choices) {
    this.choices = choices.filter(({ clicks }) => clicks.length > 0);
    this.isAnyOrder = this.choices.some(({ any_order }) => any_order);
    this.firsts = this.openAfter([]);
    const isOnePiece = this.firsts.length === 1 && this.choices.every(({ clicks }) => clicks.length > 1);
    /** Where only one piece can move, it is picked already. */
    this.given = isOnePiece ? this.firsts : [];
    this.picked = this.given;
  }

  /** @param {number[]} picked */
  matching(picked) {
    return this.choices.filter(({ clicks, any_order }) => {
      return picked.every((spot, index) => (any_order ? clicks.includes(spot) : clicks[index] === spot));
    });
  }

  /** @param {number[]} picked */
  openAfter(picked) {
    const next = this.matching(picked).flatMap(({ clicks, any_order }) => {
      return any_order ? clicks.filter((spot) => !picked.includes(spot)) : (clicks[picked.length] ?? []);
    });
    return [...new Set(next)];
  }

  /** The spots that would carry on what is picked. */
  get open() {
    return this.openAfter(this.picked);
  }

  /** The spots on which a click does anything. */
  get active() {
    return [...new Set([...this.open, ...this.picked, ...this.firsts])];
  }

  /** The steps that these clicks spell out in full. @param {number[]} picked */
  complete(picked = this.picked) {
    return this.matching(picked).filter(({ clicks }) => clicks.length === picked.length);
  }

  /** Whether a press here takes up a piece, to be put down elsewhere. @param {number} spot */
  lifts(spot) {
    const isTarget = this.picked.length > 0 && this.open.includes(spot);
    return !this.isAnyOrder && !isTarget && this.matching([spot]).some(({ clicks }) => clicks.length > 1);
  }

  /** Someone who has reached for another piece does not mean to move the one that was picked for them. */
  letGo() {
    this.picked = this.given = [];
  }

  /** A click carries on, takes back a click, or starts afresh. @param {number | null} spot */
  click(spot) {
    if (spot !== null && this.open.includes(spot)) this.picked = [...this.picked, spot];
    else if (spot !== null && this.picked.includes(spot)) {
      this.picked = this.isAnyOrder ? this.picked.filter((other) => other !== spot) : this.given;
    } else this.picked = spot !== null && this.firsts.includes(spot) ? [spot] : this.given;
  }
}
