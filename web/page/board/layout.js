// Where a scene's parts fall in the picture, whose `y` grows downward and which may be turned.

/** @import {Piece, Point, Scene, Spot} from "../types.js" */
import { area, boxAround, distance, hull, least } from "./geometry.js";

/** On a phone, the pixels that the header, a player and the status usually take of the first screen. */
const AROUND_THE_BOARD = 170;

export class Layout {
  /** @param {Scene} scene @param {number} turns Quarter turns, clockwise. */
  constructor(scene, turns) {
    this.scene = scene;
    this.turns = turns % 4;
    this.spots = new Map(scene.spots.map((spot) => [spot.id, spot]));
    /** A board of several levels is seen from above, without the labels of its plan. */
    this.isStacked = scene.spots.some(({ perch }) => perch);
    this.labels = this.isStacked ? [] : scene.labels;

    const onBoard = scene.spots.filter(({ shape }) => shape !== "tray").map(({ id }) => this.centre(id));
    const points = scene.table?.corners.map((corner) => this.place(corner)) ?? (onBoard.length ? onBoard : [[0, 0]]);
    const { width, height } = (this.inner = boxAround(points, 0));
    const outline = scene.table ? [] : hull(points);
    /** The corners of a board that is far from a rectangle. */
    this.outline = outline.length > 2 && area(outline) < 0.85 * width * height ? outline : null;
    this.hasEdges = scene.lines.some(({ owner }) => owner !== null);
    this.margin = scene.table?.frame ?? (this.labels.length === 0 ? 0.8 : this.hasEdges ? 1.36 : 0.92);

    const { x, y, ...slab } = (this.slab = boxAround(points, this.margin));
    const trays = scene.spots.filter(({ shape }) => shape === "tray").map(({ id }) => this.centre(id));
    /** @type {Point[]} */
    const extremes = [
      [x, y],
      [x + slab.width, y + slab.height],
    ];
    for (const [x, y] of trays) extremes.push([x - 0.6, y - 0.6], [x + 0.6, y + 0.6]);
    this.box = boxAround(extremes, 0.02);
  }

  get viewBox() {
    return [this.box.x, this.box.y, this.box.width, this.box.height].join(" ");
  }

  /** @param {Point} point In the scene. @returns {Point} */
  place([x, y]) {
    return /** @type {Point[]} */ ([
      [x, -y],
      [y, x],
      [-x, y],
      [-y, -x],
    ])[this.turns];
  }

  /** The way back from the picture to the scene, which happens to be the same map. @param {Point} point */
  unplace(point) {
    return this.place(point);
  }

  /** @param {number} id */
  spot(id) {
    return /** @type {Spot} */ (this.spots.get(id));
  }

  /** @param {number} id */
  centre(id) {
    const { perch, at } = this.spot(id);
    return this.place(perch?.at ?? at);
  }

  /** @param {Piece} piece */
  centreOf({ spot, at }) {
    return spot === null ? this.place(at) : this.centre(spot);
  }

  /** @param {Piece} piece */
  levelOf({ spot }) {
    return spot === null ? 0 : (this.spot(spot).perch?.level ?? 0);
  }

  /** The nearest of these spots, unless the point belongs to another. @param {Point} point @param {number[]} ids */
  hit(point, ids) {
    const away = (/** @type {number} */ id) => distance(this.centre(id), point);
    const [nearest, owner] = [least(ids, away), least([...this.spots.keys()], away)];
    if (nearest === undefined || owner === undefined) return null;
    return away(nearest) < (nearest === owner ? 0.75 : 0.5) ? nearest : null;
  }
}

/** Whether the sides sit at opposite ends, so that player 1 would turn the board round. @param {Scene} start */
export function hasEnds(start) {
  const [zero, one] = [0, 1].map((player) => {
    const heights = start.pieces.filter(({ owner }) => owner === player).map(({ at }) => at[1]);
    return heights.reduce((sum, y) => sum + y, 0) / heights.length;
  });
  return start.table !== null || (one - zero > 1.5 && !start.pieces.some(({ form }) => form === "tile"));
}

/** The quarter turns that stand a board upright: with player 0's tray below, if it has one. @param {Scene} scene */
export function uprightTurns({ spots }) {
  const [zero, one] = [0, 1].map((player) => {
    return spots.find(({ shape, tone }) => shape === "tray" && typeof tone !== "string" && tone.of === player);
  });
  return zero && one && zero.at[0] < one.at[0] ? 3 : 1;
}

/** Whether a board is too long to have the rules beside it. @param {Scene} scene */
export function isLong(scene) {
  const { width, height } = new Layout(scene, 0).box;
  return width > 12.5 && width > 1.4 * height;
}

/** Whether a long board would have much larger cells on this screen if it stood upright. @param {Scene} scene */
export function fitsBetterUpright(scene) {
  const { width, height } = new Layout(scene, 0).box;
  const room = innerHeight - AROUND_THE_BOARD;
  const cell = (/** @type {number} */ w, /** @type {number} */ h) => Math.min(innerWidth / w, room / h);
  return innerWidth < 600 && cell(width, height) < 45 && cell(height, width) > 1.1 * cell(width, height);
}
