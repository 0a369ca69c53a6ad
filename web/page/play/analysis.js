// An agent's opinion of the game: the win estimate, the policy, hints, and the review.

/** @import {Judgement, Offers, Player, Reviewed} from "../types.js" */
/** @import {Pointer} from "../board/marks.js" */
/** @import {Game} from "./game.js" */
import * as api from "../api.js";
import { messageOf, toast } from "../dom.js";
import { preferences } from "../storage.js";

/** The marks of a review, the gravest first. */
export const FAULTS = [
  { name: "blunder", plural: "blunders", sign: "??" },
  { name: "mistake", plural: "mistakes", sign: "?" },
  { name: "inaccuracy", plural: "inaccuracies", sign: "?!" },
];
const MOST_POINTERS = 8;
const REVIEWERS = 2;

export class Analysis {
  /** @param {Game} game @param {Offers} offers @param {() => void} changed */
  constructor(game, offers, changed) {
    this.game = game;
    this.changed = changed;
    // The judge is the zoo's network, or else the first other that can play here, or else plain search.
    const usable = offers.agents.filter(({ levels }) => levels.length > 0);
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
    /** `steps` are by their numbers. @type {{of: object, steps: Map<number, Reviewed>, total: number} | null} */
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
    if (preferences.policy) this.game.noteHelp();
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
    return this.review?.of === this.game.log;
  }

  /**
   * Has each step of a player judged. Each reviewer takes a run of steps, as one's end is the next one's start.
   * @param {[number, Reviewed][]} known The steps that have been judged before.
   */
  async beginReview(known = []) {
    const { log } = this.game;
    const indices = [...log.keys()].filter((index) => log[index].actor !== "chance");
    const review = (this.review = { of: log, steps: new Map(known), total: indices.length });
    const isCurrent = () => this.review === review && this.isReviewing;
    const share = Math.ceil(indices.length / REVIEWERS);
    const work = async (/** @type {number} */ first) => {
      for (const index of indices.slice(first, first + share)) {
        const question = { ...this.game.line(index + 1), agent: this.judge.id };
        const isKnown = review.steps.has(index);
        const reviewed = review.steps.get(index) ?? (await api.review(question, this.game.left));
        if (!isCurrent()) return;
        this.judgements.set(this.key(index), reviewed.before).set(this.key(index + 1), reviewed.after);
        review.steps.set(index, reviewed);
        if (!isKnown) this.changed();
      }
    };
    this.changed();
    await Promise.all(Array.from({ length: REVIEWERS }, (_, reviewer) => work(reviewer * share))).catch((error) => {
      if (isCurrent()) this.review = null;
      this.report(error);
    });
    this.changed();
  }

  endReview() {
    this.review = null;
    this.changed();
  }

  /** What the review holds against a step. @param {number} index */
  fault(index) {
    const step = this.isReviewing ? this.review?.steps.get(index)?.step : undefined;
    const fault = step && FAULTS.find(({ name }) => name === step.mark);
    if (!step || !fault) return null;
    const { value, loss, margin, margin_loss } = step;
    const [from, to] =
      margin !== null && margin_loss !== null
        ? [margin, margin - margin_loss].map((lead) => (lead > 0 ? `+${lead}` : String(lead).replace("-", "−")))
        : [value, value - loss].map((worth) => percent((1 + worth) / 2));
    return { ...fault, loss, cost: `from ${from} to ${to}`, better: step.best };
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
