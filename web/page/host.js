// Who answers the page: the server. An export puts `web/export/host.js` in the place of this file.

/** @import {Site} from "./types.js" */
import { sleep } from "./dom.js";
import { Refused, Unreachable } from "./errors.js";

/** @type {Site} */
export const site = { title: "Tavola", spec: null, hasRuns: true };

/**
 * A busy server is asked again, for as long as the answer is wanted. Dropping a request ends its search.
 * @template Answer
 * @param {string} route @param {object} [question] @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function ask(route, question, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  for (;;) {
    const response = await fetch(`api/${route}`, { ...(question && post), signal }).catch(() => {
      signal?.throwIfAborted();
      throw new Unreachable("the server does not answer; is `tavola serve` still running?");
    });
    const answer = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
    signal?.throwIfAborted();
    if (response.ok) return answer;
    if (response.status !== 503) throw new (response.status === 400 ? Refused : Error)(answer.error);
    await sleep(500 + 1000 * Math.random());
    signal?.throwIfAborted();
  }
}
