// A position as data. Lengths are in cells, `x` grows to the right, and `y` upward.

export type Player = 0 | 1;
/** Who makes the next step. It is `null` once the game is over. */
export type Actor = Player | "chance" | null;
/** The player who won, or a draw. */
export type Outcome = "0" | "1" | "draw";
export type Point = [number, number];

export interface Scene {
  sides: [Side, Side];
  spots: Spot[];
  lines: { points: Point[]; owner: Player | null }[];
  /** Ornaments: polygons, and lines of two points. */
  inlays: Point[][];
  /** Later ones lie on top. */
  pieces: Piece[];
  labels: { at: Point; text: string }[];
  /** What the board does not show, a short line each. */
  notes: string[];
  tallies: { what: string; counts: string[] }[];
  /** What the mover is to do, where a turn has several kinds of step. */
  prompt: string | null;
  /** What the rules call out in this position. */
  announcement: string | null;
  /** Once the game is over, the spots that show why. */
  decisive: number[];
  /** The stick dice as they lie: true for a marked face. */
  sticks: boolean[];
  /** In a game whose pieces slide freely. */
  table: Table | null;
  /** The legal steps of the player to move. */
  choices: Choice[];
  series: { margin: string | null };
}

export interface Side {
  name: string;
  colour: string;
}

/** A place that can be clicked. */
export interface Spot {
  id: number;
  name: string;
  at: Point;
  shape: string;
  size: number;
  tone: string | { of: Player };
  arrows: number;
  named: boolean;
  perch: { at: Point; level: number } | null;
}

export interface Piece {
  spot: number | null;
  at: Point;
  owner: Player | null;
  form: string;
  colour: string;
  size: number;
  height: number;
  hollow: boolean;
  emblem: [string, string] | null;
  text: string | null;
  active: boolean;
}

/** A step, and the spots to click for it. */
export interface Choice {
  token: string;
  clicks: number[];
  any_order: boolean;
  caption: string;
}

export interface Table {
  corners: [Point, Point];
  frame: number;
  circles: { at: Point; size: number; filled: boolean }[];
  aim: Aim | null;
  /** How the last shot went. */
  motion: Track[];
}

export interface Aim {
  striker: Piece;
  rail: [Point, Point];
  place: Control;
  angle: Control;
  force: Control;
}

/** One number of a continuous step. */
export interface Control {
  name: string;
  letter: string;
  about: string;
  low: number;
  high: number;
  decimals: number;
}

export interface Track {
  piece: Piece;
  path: { seconds: number; at: Point }[];
  falls: boolean;
}

/** What a search thinks of one step. */
export interface AnalysedStep {
  step: string;
  /** From −1 to 1, for the player who makes it. */
  value: number;
  visits: number;
  prior: number;
  proven: boolean;
  /** The step, and the best play that was found after it. */
  line: string[];
}
