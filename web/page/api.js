// What the page asks of its host.

/** @import {Card, Change, Edited, Frame, Judgement, Listing, Offers, Opened, Reviewed, Run, Source} from "./types.js" */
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

/** @param {string} text A record, or a bare spec. */
export function open(text) {
  return read({ text });
}

/** @param {Source} source @returns {Promise<Opened>} */
export async function read(source) {
  const opened = /** @type {Opened} */ (await ask("open", source));
  if (opened.games.length === 0) await cardOf(opened.spec);
  return opened;
}

/** @param {object} record In JSON's form. @returns {Promise<{format: string, text: string}[]>} */
export function save(record) {
  return ask("save", { text: JSON.stringify(record) });
}

/** @param {{spec: string, text: string, change?: Change}} question @returns {Promise<Edited>} */
export function edit(question) {
  return ask("edit", question);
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
 * @returns {Promise<{token: string, stand_in: Listing | null}>}
 */
export function step(question, signal) {
  return ask("step", question, signal);
}

/** @param {Line & {agent: string, deep: boolean}} question @param {AbortSignal} signal @returns {Promise<Judgement>} */
export function judge(question, signal) {
  return ask("judge", question, signal);
}

/** Of the line's last step. @param {Line & {agent: string}} question @param {AbortSignal} signal @returns {Promise<Reviewed>} */
export function review(question, signal) {
  return ask("review", question, signal);
}
