// The shapes of what the host sends, and of what the browser stores. Scenes are explained in env/src/scene/.

import type { Actor, AnalysedStep, Outcome, Player, Scene } from "./scene.js";

export type * from "./scene.js";

/**
 * `spec` is the game of a page that has only one. Exports that are opened from files, or from one site, share the
 * browser's storage, so each keeps to the saved games that name its `shelf`.
 */
export type Site = { title: string; spec: string | null; hasRuns: boolean; shelf?: string };

export type Throw = { thrower: Player; sticks: boolean[]; worth: number };
export type Step = {
  token: string;
  actor: Player | "chance";
  turn: number;
  clicks: number[];
  any_order: boolean;
  caption: string | null;
  forced: boolean;
  throw: Throw | null;
};
export type Frame = {
  log: Step[];
  scene: Scene;
  actor: Actor;
  outcome: Outcome | null;
  cause: string | null;
  score: [number, number];
  turns_left: number | null;
  rematch: string | null;
};
/** `value` is player 0's. */
export type Judgement = {
  value: number;
  sure: boolean;
  best: string | null;
  rivals: string[];
  policy: Record<string, number>;
  proven: boolean;
  moves: AnalysedStep[];
};
export type Option = { name: string; about: string; default: string; range: [number, number] | null; choices: string[] };
export type Card = {
  name: string;
  title: string;
  aliases: string[];
  summary: string;
  rules: string;
  options: Option[];
  scene: Scene;
};
export type Offer = { id: string; name: string; about: string; has_levels: boolean; available: boolean };
export type Offers = { agents: Offer[]; levels: string[] };
export type Opened = { spec: string; steps: string[]; seed: number; more: boolean };

export type Training = { seconds: number; games: number; samples: number };
export type Rating = {
  agent: string;
  elo: number;
  low: number;
  high: number;
  games: number;
  training: Training | null;
  superseded: boolean;
};
export type Run = {
  id: string;
  name: string;
  spec: string | null;
  training: Training | null;
  seconds_idle: number | null;
  checkpoints: { id: string; name: string }[];
  ratings: Rating[];
  warnings: string[];
};

/** A person has no agent. */
export type Contestant = { agent: string | null; level: number; name: string; rank: string };
/** A finished game of a series. `winner` and `margin` speak of contestants, not of players. */
export type Result = { winner: Player | null; margin: number; extra: boolean };
/** `opener` is the contestant who was player 0 in the latest ordinary game; `extra` marks this game as a rematch. */
export type Series = { spec: string; results: Result[]; opener: Player; extra: boolean };
/** `first` is the contestant who is player 0. `standing` is a line for the list of recent games. */
export type Saved = {
  id: string;
  spec: string;
  steps: string[];
  seed: number;
  contestants: [Contestant, Contestant];
  first: Player;
  resigned: Player | null;
  series: Series;
  standing: string;
  time: number;
  shelf?: string;
};
