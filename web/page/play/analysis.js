// An agent's opinion of the game: the win estimate, the policy, hints, and the review.

/** @import {Judgement, Offers, Player} from "../types.js" */
/** @import {Pointer} from "../board/marks.js" */
/** @import {Game} from "./game.js" */
import * as api from "../api.js";
import { messageOf, toast } from "../dom.js";
import { preferences } from "../storage.js";

/** By the share of a win that a step gives away, the gravest first. */
export const FAULTS = [
  { loss: 0.3, name: "blunder", plural: "blunders", sign: "??" },
  { loss: 0.2, name: "mistake", plural: "mistakes", sign: "?" },
  { loss: 0.1, name: "inaccuracy", plural: "inaccuracies", sign: "?!" },
];
const MOST_POINTERS = 8;
const REVIEWERS = 2;

export class Analysis {
  /** @param {Game} game @param {Offers} offers @param {() => void} changed */
  constructor(game, offers, changed) {
    this.game = game;
    this.changed = changed;
    // The judge is the zoo's network, or else the first other that can play here, or else plain search.
    const usable = offers.agents.filter(({ available, has_levels }) => available && has_levels);
    this.judge =
      usable.find(({ id }) => id === "zoo") ??
      usable.find(({ id }) =>
        game.saved.contestants.some(({ agent }) => id !== "mcts" && agent?.split("/")[0] === id),
      ) ??
      usable[0];
    /** By the last step before the position, which an undo replaces. @type {WeakMap<object, Judgement>} */
    this.judgements = new WeakMap();
    /** @type {object | null} */
    this.hinted = null;
    /** What has been asked for the view. A failure is not tried again. @type {WeakSet<object>} */
    this.asked = new WeakSet();
    this.isAsking = false;
    this.isHinting = false;
    /** @type {{of: object, done: number, total: number} | null} */
    this.review = null;
  }

  /** @param {number} length */
  key(length) {
    return this.game.log[length - 1] ?? this;
  }

  /** @param {number} length */
  at(length) {
    return this.judgements.get(this.key(length));
  }

  /** @param {number} length @param {boolean} deep */
  async ask(length, deep) {
    const key = this.key(length);
    const judgement = await api.judge({ ...this.game.line(length), agent: this.judge.id, deep }, this.game.left);
    if (deep || !this.judgements.has(key)) this.judgements.set(key, judgement);
  }

  /** @param {unknown} error */
  report(error) {
    if (!this.game.left.aborted) toast(messageOf(error));
  }

  /** Judges the position on view, if that is wanted. There is one request at a time, however fast the game goes. */
  async follow() {
    const { cursor } = this.game;
    const isWanted =
      (preferences.estimate || preferences.policy) && !this.at(cursor) && !this.asked.has(this.key(cursor));
    if (!isWanted || this.isAsking) return;
    this.isAsking = true;
    this.asked.add(this.key(cursor));
    await this.ask(cursor, false).catch((error) => this.report(error));
    this.isAsking = false;
    this.changed();
  }

  async hint() {
    const [{ cursor }, key] = [this.game, this.key(this.game.cursor)];
    this.isHinting = true;
    this.changed();
    await this.ask(cursor, true).catch((error) => this.report(error));
    [this.hinted, this.isHinting] = [key, false];
    this.changed();
  }

  get isReviewing() {
    return this.review?.of === this.game.log && this.game.outcome !== null;
  }

  /** Judges the position before and after each step of a player. */
  async beginReview() {
    const { log } = this.game;
    const around = log.flatMap(({ actor }, index) => (actor === "chance" ? [] : [index, index + 1]));
    const lengths = [...new Set([...around, log.length])];
    const review = (this.review = { of: log, done: 0, total: lengths.length });
    const isCurrent = () => this.review === review && this.isReviewing;
    const work = async () => {
      for (let length = lengths.shift(); length !== undefined && isCurrent(); length = lengths.shift()) {
        if (!this.at(length)) await this.ask(length, false);
        review.done++;
        this.changed();
      }
    };
    await Promise.all(Array.from({ length: REVIEWERS }, work)).catch((error) => {
      this.review = null;
      this.report(error);
    });
    this.changed();
  }

  /** What the review holds against a step. @param {number} index */
  fault(index) {
    const [step, before, after] = [this.game.log[index], this.at(index), this.at(index + 1)];
    if (
      !this.isReviewing ||
      !step ||
      step.actor === "chance" ||
      !before?.sure ||
      !before.best ||
      !after?.sure ||
      before.best === step.token
    )
      return null;
    const [from, to] = [chances(before, step.actor), chances(after, step.actor)];
    const fault = FAULTS.find(({ loss }) => from - to >= loss);
    return fault ? { ...fault, from, to, better: before.best } : null;
  }

  /** The step that is advised in the position on view, if advice was asked for. */
  get advised() {
    const { cursor } = this.game;
    return (this.isReviewing || this.hinted === this.key(cursor) ? this.at(cursor)?.best : null) ?? null;
  }

  /** @returns {Pointer[]} */
  get pointers() {
    const [{ cursor, log }, { advised }] = [this.game, this];
    const policy = preferences.policy ? Object.entries(this.at(cursor)?.policy ?? {}) : [];
    const likely = policy
      .sort((a, b) => b[1] - a[1])
      .filter(([, share]) => share >= 0.01)
      .slice(0, MOST_POINTERS);
    return [
      ...(advised ? [{ token: advised, kind: "best" }] : []),
      ...(this.fault(cursor) ? [{ token: log[cursor].token, kind: "faulty" }] : []),
      ...likely.map(([token, share]) => ({ token, share, kind: "policy" })),
    ];
  }
}

/** A player's expected score, from 0 to 1. @param {Judgement} judgement @param {Player} player */
export function chances({ value }, player) {
  return (1 + (player === 0 ? value : -value)) / 2;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
