// A game in progress: its steps, who makes the next one, and which position is on view. It draws nothing.

/** @import {Frame, Outcome, Player, Saved, Step} from "../types.js" */
import * as api from "../api.js";
import { messageOf, sleep } from "../dom.js";
import { preferences, saveGame } from "../storage.js";
import { standing } from "./wording.js";

/** The least time from one step to an agent's next, and around a throw, so that a person can follow. */
const BEAT_MS = 450;

/**
 * @typedef {object} Watcher
 * @property {(isNext: boolean) => Promise<void>} show Another position is on view; `isNext` if it follows the last.
 * @property {() => void} update Anything else has changed.
 */

export class Game {
  /**
   * @param {Saved} saved @param {Frame} end With the log of all steps. @param {Watcher} watcher
   * @param {AbortSignal} left
   */
  constructor(saved, end, watcher, left) {
    this.saved = saved;
    this.watcher = watcher;
    this.log = end.log;
    this.end = end;
    /** The position on view, and how many steps lead to it. */
    this.shown = end;
    this.cursor = saved.steps.length;
    /** Where the view is heading. */
    this.wanted = this.cursor;
    this.isBusy = false;
    this.isPaused = false;
    this.problem = "";
    this.notice = "";
    this.work = new AbortController();
    this.left = left;
  }

  /** @returns {Outcome | null} */
  get outcome() {
    const { resigned, recorded } = this.saved;
    return this.end.outcome ?? recorded ?? (resigned === null ? null : resigned === 0 ? "1" : "0");
  }

  get isAtEnd() {
    return this.cursor === this.log.length;
  }

  /** The players who are people. */
  get people() {
    return /** @type {Player[]} */ ([0, 1]).filter((player) => !this.contestant(player).agent);
  }

  get isPersonsTurn() {
    return !this.outcome && !this.isBusy && this.people.some((player) => player === this.end.actor);
  }

  /** @param {Player} player */
  contestant(player) {
    return this.saved.contestants[player ^ this.saved.first];
  }

  /** The record of the first so many steps. @param {number} length */
  line(length = this.log.length) {
    const { spec, steps, seed } = this.saved;
    return { spec, steps: steps.slice(0, length), seed };
  }

  /** The position after a step that is not made. @param {string} token */
  async foresee(token) {
    const line = this.line();
    line.steps.push(token);
    const frame = await api.position({ ...line, known: line.steps.length }).catch(() => null);
    return frame?.scene ?? null;
  }

  /** @param {string} token */
  play(token) {
    if (this.isPersonsTurn && this.isAtEnd) this.proceed((signal) => this.extend([token], signal));
  }

  /**
   * Drops whatever was under way, does `first`, and then lets chance and the agents act until a person must.
   * @param {(signal: AbortSignal) => Promise<void>} [first]
   */
  async proceed(first) {
    this.work.abort();
    this.work = new AbortController();
    const signal = AbortSignal.any([this.work.signal, this.left]);
    [this.isBusy, this.problem] = [true, ""];
    this.watcher.update();
    try {
      await first?.(signal);
      while (!this.outcome && !this.isPaused && this.end.actor !== null) {
        const { actor, scene } = this.end;
        const beat = sleep(BEAT_MS * preferences.pace);
        if (actor === "chance") {
          if (!scene.table) await beat;
          await this.extend([], signal);
          continue;
        }
        const { agent, level } = this.contestant(actor);
        if (!agent) break;
        const [{ token, notice }] = await Promise.all([api.step({ ...this.line(), agent, level }, signal), beat]);
        this.notice = notice ?? "";
        await this.extend([token], signal);
      }
    } catch (error) {
      this.problem = signal.aborted ? this.problem : messageOf(error);
    }
    if (signal.aborted) return;
    this.isBusy = false;
    this.watcher.update();
  }

  /** Adds a step, or with none has chance make its own. @param {string[]} tokens @param {AbortSignal} signal */
  async extend(tokens, signal) {
    const { steps, ...line } = this.line();
    const question = { ...line, steps: [...steps, ...tokens], known: steps.length, throw: tokens.length === 0 };
    const frame = await api.position(question, signal);
    const follows = this.wanted === this.log.length;
    this.settle([...this.log, ...frame.log], frame);
    if (follows) await this.view(frame, this.log.length, true);
    else this.watcher.update();
    signal.throwIfAborted();
  }

  /** @param {Step[]} log @param {Frame} end */
  settle(log, end) {
    [this.log, this.end] = [log, end];
    this.saved.steps = log.map(({ token }) => token);
    this.save();
  }

  save() {
    this.saved.standing = standing(this);
    saveGame(this.saved);
  }

  /** @param {Frame} frame @param {number} length @param {boolean} isNext */
  view(frame, length, isNext) {
    [this.shown, this.cursor, this.wanted] = [frame, length, length];
    return this.watcher.show(isNext);
  }

  /** Shows the position after so many steps. @param {number} length */
  async visit(length) {
    this.wanted = length;
    try {
      const question = { ...this.line(length), known: length };
      const frame = length === this.log.length ? this.end : await api.position(question, this.left);
      if (this.wanted === length)
        await this.view(frame, length, length === this.stopAfter(this.cursor, 1) && length !== this.cursor);
    } catch (error) {
      [this.problem, this.wanted] = [messageOf(error), this.cursor];
      this.watcher.update();
    }
  }

  /**
   * The next position worth a look, forward or back: one that waits for an unseen throw is not.
   * @param {number} length @param {1 | -1} way
   */
  stopAfter(length, way) {
    for (let next = length + way; next >= 0 && next <= this.log.length; next += way) {
      const step = this.log[next];
      if (!step || step.actor !== "chance" || step.throw) return next;
    }
    return length;
  }

  /** How many steps an undo would leave, or −1: those before a person's latest choice. */
  get undoLength() {
    const { people } = this;
    const isChoice = (/** @type {Step} */ { actor, forced }) =>
      actor !== "chance" && !forced && (people.length === 0 || people.includes(actor));
    return this.outcome && !this.end.outcome ? this.log.length : this.log.findLastIndex(isChoice);
  }

  undo() {
    const length = this.undoLength;
    if (length < 0) return;
    this.isPaused = this.people.length === 0;
    this.proceed(async (signal) => {
      const frame = await api.position({ ...this.line(length), known: length }, signal);
      [this.saved.resigned, this.saved.recorded] = [null, undefined];
      this.settle(this.log.slice(0, length), frame);
      await this.view(frame, length, false);
    });
  }

  /** The person who is to move gives up, or the only person. */
  resign() {
    this.saved.resigned = this.people.find((player) => player === this.end.actor) ?? this.people[0];
    this.save();
    this.proceed();
  }

  togglePause() {
    this.isPaused = !this.isPaused;
    this.proceed();
  }
}
