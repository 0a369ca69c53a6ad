// A page's worker. It follows the runtime in one script, and answers its orders one by one.

/** @type {Runtime} */
let runtime;
let answered = Promise.resolve();

/** @param {Order} order */
async function answer({ engine, networks, route, question }) {
  if (engine) runtime = await start(engine);
  for (const network of networks ?? []) await runtime.add(network);
  // Anything else that goes wrong may leave the engine in any state.
  try {
    return { answer: runtime.ask(route, question) };
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "Error") throw error;
    return { error: error.message };
  }
}

addEventListener("message", ({ data }) => {
  answered = answered.then(() => answer(data).then(postMessage, (error) => postMessage({ failure: error.message })));
});
