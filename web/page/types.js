// The shapes of what the server sends, and of what the browser stores. Scenes are explained in env/src/scene/.

/**
 * @typedef {[number, number]} Point
 * @typedef {0 | 1} Player
 * @typedef {{name: string, colour: string}} Side
 * @typedef {{
 *   id: number, name: string, at: Point, shape: string, size: number, tone: string | {of: Player}, arrows: number,
 *   named: boolean, perch: {at: Point, level: number} | null
 * }} Spot
 * @typedef {{
 *   spot: number | null, at: Point, owner: Player | null, form: string, colour: string, size: number, height: number,
 *   hollow: boolean, emblem: [string, string] | null, text: string | null, active: boolean
 * }} Piece
 * @typedef {{token: string, clicks: number[], any_order: boolean, caption: string}} Choice
 * @typedef {{name: string, letter: string, about: string, low: number, high: number, decimals: number}} Control
 * @typedef {{striker: Piece, rail: [Point, Point], place: Control, angle: Control, force: Control}} Aim
 * @typedef {{piece: Piece, path: {seconds: number, at: Point}[], falls: boolean}} Track
 * @typedef {{
 *   corners: [Point, Point], frame: number, circles: {at: Point, size: number, filled: boolean}[], aim: Aim | null,
 *   motion: Track[]
 * }} Table
 * @typedef {{
 *   sides: [Side, Side], spots: Spot[], lines: {points: Point[], owner: Player | null}[], inlays: Point[][],
 *   pieces: Piece[], labels: {at: Point, text: string}[], notes: string[], tallies: {what: string, counts: string[]}[],
 *   prompt: string | null, announcement: string | null, table: Table | null, choices: Choice[],
 *   series: {margin: string | null}
 * }} Scene
 */

/**
 * @typedef {{thrower: Player, sticks: boolean[], worth: number}} Throw
 * @typedef {{
 *   token: string, actor: Player | "chance", turn: number, clicks: number[], any_order: boolean,
 *   caption: string | null, forced: boolean, throw: Throw | null
 * }} Step
 * @typedef {"0" | "1" | "draw"} Outcome
 * @typedef {{
 *   log: Step[], scene: Scene, actor: Player | "chance" | null, outcome: Outcome | null, cause: string | null,
 *   score: [number, number], turns_left: number | null, rematch: string | null
 * }} Frame
 * @typedef {{
 *   step: string, value: number, visits: number, prior: number, proven: boolean, line: string[]
 * }} AnalysedStep `value` is the mover's.
 * @typedef {{
 *   value: number, sure: boolean, best: string | null, rivals: string[], policy: Record<string, number>,
 *   proven: boolean, moves: AnalysedStep[]
 * }} Judgement `value` is player 0's.
 * @typedef {{name: string, about: string, default: string, range: [number, number] | null, choices: string[]}} Option
 * @typedef {{
 *   name: string, title: string, aliases: string[], summary: string, rules: string, options: Option[], scene: Scene
 * }} Card
 * @typedef {{id: string, name: string, about: string, has_levels: boolean, available: boolean}} Offer
 * @typedef {{agents: Offer[], levels: string[]}} Offers
 * @typedef {{spec: string, steps: string[], seed: number, more: boolean}} Opened
 */

/**
 * @typedef {{seconds: number, games: number, samples: number}} Training
 * @typedef {{
 *   agent: string, elo: number, low: number, high: number, games: number, training: Training | null,
 *   superseded: boolean
 * }} Rating
 * @typedef {{
 *   id: string, name: string, spec: string | null, training: Training | null, seconds_idle: number | null,
 *   checkpoints: {id: string, name: string}[], ratings: Rating[], warnings: string[]
 * }} Run
 */

/**
 * A person has no agent.
 * @typedef {{agent: string | null, level: number, name: string, rank: string}} Contestant
 *
 * A finished game of a series. `winner` and `margin` speak of contestants, not of players.
 * @typedef {{winner: Player | null, margin: number, extra: boolean}} Result
 *
 * `opener` is the contestant who was player 0 in the latest ordinary game; `extra` marks this game as a rematch.
 * @typedef {{spec: string, results: Result[], opener: Player, extra: boolean}} Series
 *
 * `first` is the contestant who is player 0. `standing` is a line for the list of recent games.
 * @typedef {{
 *   id: string, spec: string, steps: string[], seed: number, contestants: [Contestant, Contestant], first: Player,
 *   resigned: Player | null, series: Series, standing: string, time: number
 * }} Saved
 */

export {};
