// What the page asks of its host.

/** @import {Card, Frame, Judgement, Offers, Opened, Run} from "./types.js" */
import { ask } from "./host.js";

/** @type {Card[] | null} */
let cards = null;

/** @returns {Promise<Card[]>} */
export async function games() {
  return (cards ??= /** @type {Card[]} */ (await ask("games")));
}

/** @param {string} spec */
export async function cardOf(spec) {
  const card = (await games()).find(({ name }) => name === spec.split(":")[0]);
  if (!card) throw new Error(`this page has no game “${spec}”`);
  return card;
}

/** @returns {Promise<{folder: string, runs: Run[]}>} */
export function runs() {
  return ask("runs");
}

/** @param {string} text A record, or a bare spec. @returns {Promise<Opened>} */
export async function open(text) {
  const opened = /** @type {Opened} */ (await ask("open", { text }));
  await cardOf(opened.spec);
  return opened;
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
