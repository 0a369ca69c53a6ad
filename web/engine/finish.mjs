// The last step of `build`: takes what wasm-bindgen wrote, and writes what exports carry. The module loses its names, once
// they have told where its functions of relaxed SIMD lie.
//
//     node finish.mjs FROM TO

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";

const [from, to] = process.argv.slice(2);
const bytes = readFileSync(`${from}/engine_bg.wasm`);
const HEADER = 8;
const [CUSTOM, IMPORTS, CODE] = [0, 2, 10];
const FUNCTION_NAMES = 1;
let at = HEADER;

/** Reads a LEB128 number. */
function number() {
  let value = 0;
  for (let unit = 1; ; unit *= 128) {
    value += (bytes[at] & 127) * unit;
    if (bytes[at++] < 128) return value;
  }
}

/** Passes over bytes that follow their length. @returns {[number, number]} */
function span() {
  const length = number();
  return [at, (at += length)];
}

/** Reads sections or subsections. @param {number} end */
function sections(end) {
  const found = [];
  while (at < end) found.push({ first: at, id: bytes[at++], span: span() });
  return found;
}

/** @param {ReturnType<typeof sections>} among @param {number} wanted */
function enter(among, wanted) {
  [at] = among.find(({ id }) => id === wanted)?.span ?? [NaN];
}

/** @template T @param {() => T} item */
const vector = (item) => Array.from({ length: number() }, item);
const text = () => bytes.toString("utf8", ...span());

const all = sections(bytes.length);
const custom = all.filter(({ id }) => id === CUSTOM);
// All that it imports are functions, and they are numbered first.
enter(all, IMPORTS);
const imported = number();
enter(all, CODE);
const bodies = vector(span);
const names = custom.find(({ span }) => (([at] = span), text() === "name"));
enter(sections(names?.span[1] ?? 0), FUNCTION_NAMES);
const named = vector(() => ({ body: bodies[number() - imported], name: text() }));
const relaxed = named.filter(({ name }) => /(?<!allow_)relaxed_/.test(name)).map(({ body }) => body);

// Custom sections come last, so nothing moves.
const engine = bytes.subarray(0, custom[0].first);
writeFileSync(`${to}/engine.wasm`, engine);
copyFileSync(`${from}/engine.js`, `${to}/bindings.js`);

for (const [start, end] of relaxed) engine.fill(0, start, end - 1);
const bindings = new Function(`${readFileSync(`${to}/bindings.js`)}; return wasm_bindgen;`)();
bindings.initSync({ module: engine });
writeFileSync(`${to}/contents.json`, `${JSON.stringify({ games: bindings.Engine.games(), relaxed })}\n`);
