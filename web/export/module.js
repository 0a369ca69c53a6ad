/** @import {Agent} from "./module-types.js" */

/** @returns {Promise<Agent>} */
export async function load() {
  const { spec, engine, network } = BUNDLE;
  const runtime = await start(engine);
  await runtime.add(network);
  /** @template Answer @param {string} route @returns {(steps?: readonly string[], options?: object) => Answer} */
  const method =
    (route) =>
    (steps = [], options = {}) =>
      runtime.ask(route, { spec, steps, options, seed: randomSeed() });
  return {
    spec,
    legal: method("legal"),
    state: method("state"),
    scene: method("scene"),
    svg: method("svg"),
    play: method("play"),
    analyse: method("analyse"),
  };
}
