// The shapes of what the host sends, and of what the browser stores. Scenes are explained in env/src/scene/.

import type { Actor, AnalysedStep, Outcome, Player, Point, Scene } from "./scene.js";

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
  /** Sentences on what came of it. */
  news: string[];
  forced: boolean;
  throw: Throw | null;
};
export type Frame = {
  log: Step[];
  scene: Scene;
  actor: Actor;
  outcome: Outcome | null;
  reason: string | null;
  score: [number, number];
  text: string | null;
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
export type Mark = "inaccuracy" | "mistake" | "blunder";
/** `value` and `loss` are the mover's. */
export type ReviewedStep = {
  best: string | null;
  value: number;
  loss: number;
  mark: Mark | null;
  margin: number | null;
  margin_loss: number | null;
};
export type Reviewed = { step: ReviewedStep; before: Judgement; after: Judgement };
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
export type Listing = { id: string; name: string; about: string };
/**
 * `levels` has the Elo of each, or null, and full strength comes after them. `level` is the one that it was named with, and
 * `scale` says what the ratings are of. `stand_in` plays for one that is not available.
 */
export type Offer = Listing & {
  levels: (number | null)[];
  level: number | null;
  scale: string | null;
  available: boolean;
  stand_in: Listing | null;
};
export type Offers = { agents: Offer[] };
/** Pasted text, or a file in base 64. `game` is for records that name none, and `number` picks one of several. */
export type Source = { text?: string; bytes?: string; game?: string; number?: number };
/** A position that was set up is the first of `steps`. `result` is one that the rules did not give. */
export type Opened = {
  spec: string;
  steps: string[];
  seed: number;
  players: [string, string] | null;
  result: Outcome | null;
  resigned: boolean;
  games: string[];
};
export type Change =
  | { spot: [number, string | null] }
  | { point: [Point, string | null] }
  | { second_moves: boolean }
  | "clear";
export type Edited = {
  word: string;
  mover: Player;
  kinds: { letter: string; name: string }[];
  scene: Scene;
  standing: string;
  is_possible: boolean;
};

export type Training = { seconds: number; games: number; samples: number };
export type Rating = {
  agent: string;
  budget: string | null;
  elo: number;
  low: number;
  high: number;
  games: number;
  training: Training | null;
  superseded: boolean;
  bridge: boolean;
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

/** `top` is the number of full strength, which was 6 where none is stored. */
export type Strength = { level: number; top?: number };
/** A person has no agent. */
export type Contestant = Strength & { agent: string | null; name: string; rank: string };
/** A game that counts for a person's rating: the opponent's Elo, and the person's score. */
export type RatedGame = { id: string; elo: number; score: number };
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
  /** The result that a loaded record names, if that is no resignation. */
  recorded?: Outcome;
  series: Series;
  /** Whether it was played from the start, and so far without help. */
  isUnaided?: boolean;
  standing: string;
  time: number;
  shelf?: string;
};
/** What a reload brings back besides the game. `time` is that of the saved game that it is a view of. */
export type View = { id: string; time: number; cursor: number; isPaused: boolean; review: [number, Reviewed][] | null };
