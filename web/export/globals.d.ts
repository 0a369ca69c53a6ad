// What the scripts here have in common, and what an export puts beside them.

/** The bindings, from `web/engine/built/`. */
declare const wasm_bindgen: {
  (source: { module_or_path: Uint8Array }): Promise<unknown>;
  Engine: new (seed: number, hasRelaxedSimd: boolean) => {
    add(label: string, model: Uint8Array): void;
    ask(route: string, question: string): string;
  };
};

interface PackedEngine {
  module: string;
  /** Where the functions lie that use relaxed SIMD. */
  relaxed: [number, number][];
}

interface Network {
  label: object;
  model: string;
}

interface Runtime {
  add(network: Network): Promise<void>;
  ask<Answer>(route: string, question: object): Answer;
}

/** A worker is sent the engine and each network once, with the first question that needs them. */
interface Order {
  engine?: PackedEngine;
  networks?: Network[];
  route: string;
  question: object;
}

/** In a module. */
declare const BUNDLE: { spec: string; engine: PackedEngine; network: Network };
/** In a page, by game. */
declare var tavolaNetworks: Record<string, Network[]> | undefined;
