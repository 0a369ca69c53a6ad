import type { Actor, AnalysedStep, Outcome, Scene } from "../page/scene.js";
// An agent that was exported by Tavola.

/** Starts the engine, and gives an agent with a search of its own. */
export function load(): Promise<Agent>;

/** A game so far, as the tokens of its steps. Throws of the dice are steps too. */
export type Steps = readonly string[];

/** Every method blocks until it is done, and throws an `Error` for a step that is not legal. */
export interface Agent {
  /** The game and its options. */
  readonly spec: string;
  /** The steps that may come next. Where steps are continuous, these are the ones that the agent chooses from. */
  legal(steps?: Steps): string[];
  state(steps?: Steps): State;
  /** The picture of the position as data, with the clicks that make each step. */
  scene(steps?: Steps): Scene;
  /** The same picture, as an SVG document. */
  svg(steps?: Steps): string;
  /** The step that the agent makes next, or a throw if it is chance's turn. */
  play(steps?: Steps, options?: Options): string;
  /** What `tavola analyse --json` gives. */
  analyse(steps?: Steps, options?: Options): Analysis;
}

/** Without `sims`, `ms` or `level` the agent plays as it was exported, by default 200 simulations. */
export interface Options {
  /** 0 is the bare network. */
  sims?: number;
  ms?: number;
  /** From 1 up, as in `zoo:level=3`. */
  level?: number;
  /** Fixes the dice: a whole number from 0 to 2³² − 1. */
  seed?: number;
}

export interface State {
  actor: Actor;
  result: Outcome | null;
  /** What ended the game. */
  cause: string | null;
  score: [number, number];
}

/** It has no step once the game is over, or while chance is to act. */
export interface Analysis {
  best: string | null;
  /** The steps that the search cannot tell from `best`. */
  rivals: string[];
  /** From −1 to 1, for the player to move. */
  value: number | null;
  policy: Record<string, number>;
  simulations: number;
  /** Whether `value` is what best play gives. */
  proven: boolean;
  /** The best first. */
  moves: AnalysedStep[];
  actor: Actor;
  result: Outcome | null;
}
