// Takes the place of the page's `host.js` in an export: the engine answers, in workers.

/** @import {Card, Site} from "../page/types.js" */

/** @type {{site: Site, cards: Card[], worker: string, engine: PackedEngine}} */
const bundle = JSON.parse(document.getElementById("bundle")?.textContent ?? "");
const script = URL.createObjectURL(new Blob([bundle.worker], { type: "text/javascript" }));
const SEARCHES = ["step", "judge", "review"];

export const { site } = bundle;

/** @typedef {{answer?: unknown, error?: string, failure?: string}} Reply */

class EngineWorker {
  worker = new Worker(script);
  /** Whoever waits for a reply, in order. @type {((reply: Reply) => void)[]} */
  waiting = [];
  /** What it has been sent. @type {Set<unknown>} */
  sent = new Set();
  hasEnded = false;

  constructor() {
    this.worker.onmessage = ({ data }) => (data.failure ? this.end(data.failure) : this.waiting.shift()?.(data));
    this.worker.onerror = () => this.end("the engine could not start");
  }

  /** @param {string} route @param {object} question @param {Network[]} [networks] @returns {Promise<Reply>} */
  ask(route, question, networks) {
    /** @template T @param {T} part */
    const once = (part) => (this.sent.has(part) ? undefined : this.sent.add(part) && part);
    this.worker.postMessage({ engine: once(bundle.engine), networks: once(networks), route, question });
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** @param {string} error */
  end(error) {
    this.worker.terminate();
    this.hasEnded = true;
    for (const resolve of this.waiting.splice(0)) resolve({ error });
  }
}

/** The rules have a worker to themselves, so that a person's move never waits for a search. */
let referee = new EngineWorker();
/** @type {EngineWorker[]} */
const idle = [];

/**
 * Nothing can reach a worker while it searches, so a search that is no longer wanted ends with its worker.
 * @param {string} route @param {object} question @param {Network[] | undefined} networks @param {AbortSignal} [signal]
 */
async function search(route, question, networks, signal) {
  const worker = idle.pop() ?? new EngineWorker();
  const end = () => worker.end("the search was dropped");
  signal?.addEventListener("abort", end);
  const reply = await worker.ask(route, question, networks);
  signal?.removeEventListener("abort", end);
  if (!worker.hasEnded) idle.push(worker);
  return reply;
}

/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/** A page of one game has its network. A site loads a game's when they are first needed. @param {string} spec */
async function networksOf(spec) {
  const [game] = spec.split(/[: ]/);
  if (!globalThis.tavolaNetworks?.[game] && bundle.cards.some(({ name }) => name === game)) {
    if (!loading.has(game)) loading.set(game, loadScript(`networks/${game}.js`));
    await loading.get(game)?.finally(() => loading.delete(game));
  }
  return globalThis.tavolaNetworks?.[game];
}

/** @param {string} src */
function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`the file ${src} cannot be loaded; is it beside this page?`));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

/**
 * @template Answer
 * @param {string} route @param {object} [question] @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function ask(route, question = {}, signal) {
  if (route === "games") return /** @type {Answer} */ (bundle.cards);
  const needsAgents = [...SEARCHES, "agents"].includes(route) && "spec" in question;
  const networks = needsAgents ? await networksOf(String(question.spec)) : undefined;
  signal?.throwIfAborted();
  if (referee.hasEnded) referee = new EngineWorker();
  const { answer, error } = await (SEARCHES.includes(route)
    ? search(route, question, networks, signal)
    : referee.ask(route, question, networks));
  signal?.throwIfAborted();
  if (error) throw new Error(error);
  return /** @type {Answer} */ (answer);
}
