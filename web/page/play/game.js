// A game in progress: its steps, who makes the next one, and which position is on view. It draws nothing.

/** @import {Contestant, Frame, Listing, Offers, Outcome, Player, Saved, Step} from "../types.js" */
import * as api from "../api.js";
import { messageOf, sleep, toast } from "../dom.js";
import { RETRY_MS, Refused, Unreachable } from "../errors.js";
import { elosOf, levelLike } from "../levels.js";
import { seated, toldApart } from "../seating.js";
import { loadGame, preferences, rateGame, saveGame, watchGame } from "../storage.js";
import { standing, winnerOf } from "./wording.js";

/** The least time from one step to an agent's next, and around a throw, so that a person can follow. */
const BEAT_MS = 450;

/** @type {Player[]} */
export const PLAYERS = [0, 1];

/**
 * @typedef {object} Watcher
 * @property {(isNext: boolean) => Promise<void>} show Another position is on view; `isNext` if it follows the last.
 * @property {() => void} update Anything else has changed.
 */

export class Game {
  /**
   * @param {Saved} saved @param {Frame} end With the log of all steps. @param {Offers} offers
   * @param {Watcher} watcher @param {AbortSignal} left
   */
  constructor(saved, end, offers, watcher, left) {
    this.saved = saved;
    this.offers = offers;
    this.watcher = watcher;
    this.log = end.log;
    this.end = end;
    /** The position on view, and how many steps lead to it. */
    this.shown = end;
    this.cursor = saved.steps.length;
    /** Where the view is heading. */
    this.wanted = this.cursor;
    this.isBusy = false;
    this.wantsPause = false;
    /** Whether another tab has the game, and makes the steps of chance and of the agents. */
    this.isFollower = false;
    this.problem = "";
    /** What to do again after a failure, if that could help. @type {(() => unknown) | null} */
    this.retry = null;
    /** Who plays for an agent that cannot, by that agent's id. @type {Map<string | null, Listing | null>} */
    this.standIns = new Map(offers.agents.map(({ id, stand_in }) => [id, stand_in]));
    this.work = new AbortController();
    this.left = left;
    watchGame(saved.id, () => this.catchUp(), left);
    addEventListener("focus", () => this.isFollower && this.catchUp(), { signal: left });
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
    return PLAYERS.filter((player) => !this.contestant(player).agent);
  }

  /** Only two agents can be paused. */
  get isPaused() {
    return this.wantsPause && this.people.length === 0;
  }

  get isPersonsTurn() {
    return !this.outcome && !this.isBusy && this.people.some((player) => player === this.end.actor);
  }

  /** Whoever really plays, if that is an agent on offer. @param {Player} player */
  offer(player) {
    const { agent } = this.saved.contestants[player ^ this.saved.first];
    return this.offers.agents.find(({ id }) => id === (this.standIns.get(agent)?.id ?? agent));
  }

  /** Under the name of whoever really plays, and at a level that they have. @param {Player} player @returns {Contestant} */
  contestant(player) {
    const [contestant, offer] = [this.saved.contestants[player ^ this.saved.first], this.offer(player)];
    const standIn = this.standIns.get(contestant.agent);
    const name = standIn ? `${standIn.name}, standing in` : contestant.name;
    return { ...contestant, ...(offer && seated(offer, levelLike(offer, contestant))), agent: contestant.agent, name };
  }

  /** The agent that one person plays against, and its side. */
  get opponent() {
    const [player] = PLAYERS.filter((player) => !this.people.includes(player));
    const offer = this.people.length === 1 ? this.offer(player) : undefined;
    return offer && { offer, player };
  }

  /** From now on the game counts for no rating. */
  noteHelp() {
    if (!this.saved.isUnaided || this.outcome || !this.opponent?.offer.scale) return;
    this.saved.isUnaided = false;
    this.save();
  }

  /** Counts a game that has ended for the person's rating, if it was a fair one against a rated level. */
  rate() {
    const { opponent, saved } = this;
    if (!this.outcome || !saved.isUnaided || !opponent?.offer.scale) return;
    const elo = elosOf(opponent.offer)[this.contestant(opponent.player).level - 1];
    const winner = winnerOf(this);
    rateGame(opponent.offer.scale, { id: saved.id, elo, score: winner === null ? 0.5 : Number(winner !== opponent.player) });
  }

  /** Why a seat has a stand-in. */
  get notice() {
    return this.saved.contestants.map(({ agent }) => this.standIns.get(agent)?.about).find(Boolean);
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
    [this.isBusy, this.problem, this.retry] = [true, "", null];
    this.watcher.update();
    let undone = first;
    try {
      await this.patiently(async () => first?.(signal), signal);
      undone = undefined;
      while (this.isOthersTurn) await this.patiently(() => this.letOthersAct(signal), signal);
    } catch (error) {
      if (signal.aborted) return;
      this.problem = messageOf(error);
      this.retry = undone && error instanceof Refused ? null : () => this.proceed(undone);
    }
    if (signal.aborted) return;
    this.isBusy = false;
    this.watcher.update();
  }

  get isOthersTurn() {
    const { actor } = this.end;
    return !this.outcome && !this.isPaused && !this.isFollower && !this.people.some((player) => player === actor);
  }

  /** Has chance or an agent make its step. @param {AbortSignal} signal */
  async letOthersAct(signal) {
    const { actor, scene } = this.end;
    const beat = sleep(BEAT_MS * preferences.pace);
    if (typeof actor !== "number") {
      if (!scene.table) await beat;
      return this.extend([], signal);
    }
    const { agent, level } = this.contestant(actor);
    const question = { ...this.line(), agent: agent ?? "", level };
    const [{ token, stand_in }] = await Promise.all([api.step(question, signal), beat]);
    this.standIns.set(agent, stand_in);
    await this.extend([token], signal);
  }

  /** Does some work, however long the host is away. @param {() => Promise<void>} work @param {AbortSignal} signal */
  async patiently(work, signal) {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        this.problem = `${messageOf(error)} The game goes on as soon as it is back.`;
        this.watcher.update();
        await sleep(RETRY_MS);
        signal.throwIfAborted();
      }
    }
  }

  /** Takes over what another tab has made of the game. */
  catchUp() {
    this.isFollower = !document.hasFocus();
    this.proceed(async (signal) => {
      const saved = loadGame(this.saved.id) ?? this.saved;
      const end = await api.position({ spec: saved.spec, steps: saved.steps, known: 0 }, signal);
      [this.saved, this.log, this.end] = [saved, end.log, end];
      await this.view(end, end.log.length, false);
    });
  }

  /** Adds a step, or with none has chance make its own. @param {string[]} tokens @param {AbortSignal} signal */
  async extend(tokens, signal) {
    const { steps, ...line } = this.line();
    const question = { ...line, steps: [...steps, ...tokens], known: steps.length, throw: tokens.length === 0 };
    const frame = await api.position(question, signal);
    const follows = this.wanted === this.log.length;
    this.settle([...this.log, ...frame.log], frame);
    signal.throwIfAborted();
    if (follows) await this.view(frame, this.log.length, true);
    else this.watcher.update();
    signal.throwIfAborted();
  }

  /** @param {Step[]} log @param {Frame} end */
  settle(log, end) {
    [this.log, this.end, this.problem] = [log, end, ""];
    this.saved.steps = log.map(({ token }) => token);
    this.save();
  }

  /** Stores the game, and says whether it did. If another tab has gone on with it, that tab's game stands. */
  save() {
    this.saved.standing = standing(this);
    if (saveGame(this.saved)) {
      this.rate();
      return true;
    }
    toast("This game has gone on in another tab, and is now shown as it stands there.");
    this.catchUp();
    return false;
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
      this.wanted = this.cursor;
      if (!this.left.aborted) toast(messageOf(error));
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
    this.wantsPause = true;
    this.proceed(async (signal) => {
      const frame = await api.position({ ...this.line(length), known: length }, signal);
      [this.saved.resigned, this.saved.recorded, this.saved.isUnaided] = [null, undefined, false];
      this.settle(this.log.slice(0, length), frame);
      signal.throwIfAborted();
      await this.view(frame, length, false);
    });
  }

  /** @param {Player} player */
  resign(player) {
    this.saved.resigned = player;
    if (this.save()) this.proceed();
  }

  /** The results so far stay with those who made them, so a newcomer begins a new series. @param {Contestant[]} seats */
  reseat(seats) {
    const { saved } = this;
    /** @param {Player} first */
    const fits = (first) =>
      seats.every(({ agent, level }, player) => {
        const own = this.contestant(/** @type {Player} */ (player ^ first ^ saved.first));
        return own.agent === agent && (!agent || own.level === level);
      });
    const first = [saved.first, ...PLAYERS].find(fits);
    if (first === undefined) [saved.contestants, saved.series.results] = [toldApart([seats[0], seats[1]]), []];
    saved.isUnaided &&= first === saved.first;
    [saved.first, this.wantsPause] = [first ?? 0, false];
    if (!saved.series.extra) saved.series.opener = saved.first;
    if (this.save()) this.proceed();
  }

  togglePause() {
    this.wantsPause = !this.wantsPause;
    this.proceed();
  }
}
