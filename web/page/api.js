// The server's routes.

/** @import {Card, Frame, Judgement, Offers, Opened, Run} from "./types.js" */
import { sleep } from "./dom.js";

/**
 * A busy server is asked again, for as long as the answer is wanted. Dropping a request ends its search.
 * @template Answer
 * @param {string} route @param {object} [question] @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
async function ask(route, question, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  for (;;) {
    const response = await fetch(`api/${route}`, { ...(question && post), signal }).catch(() => {
      signal?.throwIfAborted();
      throw new Error("the server does not answer; is `tavola serve` still running?");
    });
    const answer = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
    signal?.throwIfAborted();
    if (response.ok) return answer;
    if (response.status !== 503) throw new Error(answer.error);
    await sleep(500 + 1000 * Math.random());
    signal?.throwIfAborted();
  }
}

/** @type {Card[] | null} */
let cards = null;

/** @returns {Promise<Card[]>} */
export async function games() {
  return (cards ??= /** @type {Card[]} */ (await ask("games")));
}

/** @param {string} spec */
export async function cardOf(spec) {
  const card = (await games()).find(({ name }) => name === spec.split(":")[0]);
  if (!card) throw new Error(`this server has no game “${spec}”`);
  return card;
}

/** @returns {Promise<{folder: string, runs: Run[]}>} */
export function runs() {
  return ask("runs");
}

/** @param {string} text A record, or a bare spec. @returns {Promise<Opened>} */
export function open(text) {
  return ask("open", { text });
}

/** @param {string} spec @returns {Promise<Offers>} */
export function agents(spec) {
  return ask("agents", { spec });
}

/** @typedef {{spec: string, steps: string[], seed?: number}} Line */

/** @param {Line & {known: number, throw?: boolean}} question @param {AbortSignal} [signal] @returns {Promise<Frame>} */
export function position(question, signal) {
  return ask("position", question, signal);
}

/**
 * @param {Line & {agent: string, level: number}} question @param {AbortSignal} signal
 * @returns {Promise<{token: string, notice: string | null}>}
 */
export function step(question, signal) {
  return ask("step", question, signal);
}

/** @param {Line & {agent: string, deep: boolean}} question @param {AbortSignal} signal @returns {Promise<Judgement>} */
export function judge(question, signal) {
  return ask("judge", question, signal);
}
