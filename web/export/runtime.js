// Starts the engine. In a page's workers and in a module alike, this follows the engine's bindings in one script.

/** @param {string} packed Base64 of zlib. */
async function unpack(packed) {
  const text = atob(packed);
  // `Uint8Array.from` takes many times as long.
  const stream = new Blob([new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))]).stream();
  return new Uint8Array(await new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

/** @param {Uint8Array} bytes A file's even bytes, and then its odd ones. */
function interleave(bytes) {
  const evens = Math.ceil(bytes.length / 2);
  return bytes.map((_, index) => bytes[(index >> 1) + (index & 1) * evens]);
}

/** Says whether the engine can use relaxed SIMD here. @param {PackedEngine} engine */
async function instantiate({ module, relaxed }) {
  const bytes = await unpack(module);
  const hasRelaxedSimd = WebAssembly.validate(bytes);
  if (!hasRelaxedSimd) {
    // Zeros are a function with no locals, which traps.
    for (const [start, end] of relaxed) bytes.fill(0, start, end - 1);
    if (!WebAssembly.validate(bytes)) throw new Error("the engine needs a newer browser, or Node 18 or later");
  }
  await wasm_bindgen({ module_or_path: bytes });
  return hasRelaxedSimd;
}

/** @type {Promise<boolean> | undefined} */
let instance;

/** The engine's refusals arrive as bare text. @template T @param {() => T} call */
function withErrors(call) {
  try {
    return call();
  } catch (error) {
    throw typeof error === "string" ? new Error(error) : error;
  }
}

/** JSON would make null of these numbers, which reads as none given. @param {string} key @param {unknown} value */
function finite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} cannot be ${value}`);
  return value;
}

function randomSeed() {
  return Math.floor(Math.random() * 2 ** 32);
}

/** @param {PackedEngine} packed @returns {Promise<Runtime>} */
async function start(packed) {
  const hasRelaxedSimd = await (instance ??= instantiate(packed));
  const engine = new wasm_bindgen.Engine(randomSeed(), hasRelaxedSimd);
  return {
    async add({ label, model }) {
      const file = interleave(await unpack(model));
      withErrors(() => engine.add(JSON.stringify(label), file));
    },
    ask: (route, question) => JSON.parse(withErrors(() => engine.ask(route, JSON.stringify(question, finite)))),
  };
}
