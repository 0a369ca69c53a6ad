// What is drawn over and under the pieces: the last move, legal targets, previews and advice.

/** @import {Point, Scene, Step} from "../types.js" */
/** @import {Layout} from "./layout.js" */
/** @import {Picker} from "./picker.js" */
import { svg } from "../dom.js";
import { shotLine } from "./aim.js";
import { ahead, between, distance, heading } from "./geometry.js";
import { changes } from "./motion.js";
import { figure, lettering, placed, translation } from "./pieces.js";
import { cross, outline } from "./surface.js";

/**
 * A step to point out, with a kind that the style sheet knows.
 * @typedef {{token: string, kind: string, share?: number}} Pointer
 */

/** @param {Point} point @param {SVGElement[]} children */
function at(point, ...children) {
  return svg("g", { transform: translation(point) }, ...children);
}

/** @param {Layout} layout @param {number} id @param {string} classes */
export function highlight(layout, id, classes) {
  return at(layout.centre(id), outline(layout, layout.spot(id), classes));
}

/** The spots of the latest turn, and a trail for each of its moves. @param {Layout} layout @param {Step[]} steps */
export function lastTurn(layout, steps) {
  const spots = [...new Set(steps.flatMap(({ clicks }) => clicks))].map((id) => highlight(layout, id, "last"));
  const moves = steps.filter(({ clicks, any_order }) => clicks.length > 1 && !any_order);
  const d = moves.map(({ clicks }) => `M${clicks.map((id) => layout.centre(id)).join("L")}`).join("");
  return [...spots, svg("path", { class: "trail", d })];
}

/** A ring on each piece that the latest turn put down. @param {Layout} layout @param {Step[]} steps */
export function lastPieces(layout, steps) {
  const ends = steps.filter(({ any_order }) => !any_order).map(({ clicks }) => clicks.at(-1));
  const pieces = layout.scene.pieces.filter(({ spot, height, form }) => {
    // A square's corners show its highlight around any piece.
    return (
      spot !== null && ends.includes(spot) && layout.spot(spot).shape !== "square" && height === 0 && form !== "tile"
    );
  });
  const ring = (/** @type {number} */ size) =>
    svg("circle", { class: "latest", r: layout.isStacked ? 0.47 : Math.min(size, 0.84) / 2 + 0.02 });
  return pieces.map((piece) => at(layout.centreOf(piece), ring(piece.size)));
}

/** What has decided the game, such as the winning line. @param {Layout} layout @param {number[]} spots */
export function decisive(layout, spots) {
  return spots.map((id) => at(layout.centre(id), svg("circle", { class: "decisive", r: 0.46 })));
}

/** @param {Layout} layout @param {Picker} picker */
export function targets(layout, picker) {
  const { spots, pieces } = layout.scene;
  const [taken, open] = [new Set(pieces.map(({ spot }) => spot)), picker.open];
  const isFirst = picker.picked.length === 0;
  // Where any empty cell will do, a dot on each would only hide the board.
  const empty = spots.filter(({ id, shape }) => !taken.has(id) && shape !== "tray");
  const isAnywhere = isFirst && !picker.isAnyOrder && empty.length > 16 && empty.every(({ id }) => open.includes(id));
  return open.map((id) => {
    const isPiece = taken.has(id) && !picker.isAnyOrder;
    const kind = isAnywhere && !isPiece ? "unseen" : !isPiece ? "dot" : picker.lifts(id) ? "source" : "ring";
    return at(layout.centre(id), svg("circle", { class: `target ${kind}`, r: kind === "dot" ? 0.14 : 0.45 }));
  });
}

/**
 * What a step would do: pale pieces where they would come, and a cross on each that would go.
 * @param {Layout} layout @param {Scene} after @param {number[]} clicks
 */
export function preview(layout, after, clicks) {
  const { moved, turned, come, gone } = changes(layout.scene, after, clicks);
  const ghosts = [...moved.map(([, to]) => to), ...come].map((piece) => placed(piece, layout));
  const turns = turned.map((piece) => at(layout.centreOf(piece), svg("g", { transform: "scale(.5)" }, figure(piece))));
  const crosses = gone.map((piece) => at(layout.centreOf(piece), cross(0.2, "doomed")));
  return [svg("g", { class: "ghost" }, ...ghosts), ...turns, ...crosses];
}

/** @param {Point} from @param {Point} to @param {number} width */
function arrow(from, to, width) {
  const [angle, head] = [heading(from, to), Math.min(width * 2.4, distance(from, to) * 0.6)];
  const neck = ahead(to, angle, -head);
  /** @param {Point} point @param {number} offset */
  const aside = (point, offset) => ahead(point, angle + Math.PI / 2, offset);
  const side = (/** @type {number} */ sign) => [
    aside(from, (sign * width) / 2),
    aside(neck, (sign * width) / 2),
    aside(neck, sign * width * 1.4),
  ];
  return svg("polygon", { points: [...side(1), to, ...side(-1).reverse()].join(" ") });
}

/** @param {Layout} layout @param {Pointer[]} pointers */
export function advice(layout, pointers) {
  const { choices, table } = layout.scene;
  const unit = table ? 2.4 : 1;
  /** @type {Point[]} */
  const written = [];
  const drawn = pointers.map(({ token, kind, share }) => {
    const choice = choices.find((choice) => choice.token === token);
    const shot = table?.aim ? shotLine(layout.scene, table.aim, token) : null;
    const points = shot?.map((point) => layout.place(point)) ?? choice?.clicks.map((id) => layout.centre(id)) ?? [];
    const [first, last, weight] = [points[0], points[points.length - 1], Math.sqrt(share ?? 0.7)];
    const isArrow = points.length > 1 && !choice?.any_order;
    const shapes = isArrow
      ? [arrow(first, last, unit * (0.05 + 0.15 * weight))]
      : points.map(([cx, cy]) => svg("circle", { cx, cy, r: 0.22 + 0.18 * weight }));
    const where = isArrow ? between(first, last, 0.6) : last;
    const hasRoom = share !== undefined && where && written.every((other) => distance(other, where) > 0.45 * unit);
    if (hasRoom) written.push(where);
    const text = hasRoom && lettering(Math.round(100 * share), where, 0.27 * unit, "share");
    return { shape: svg("g", { class: `advice ${kind}`, opacity: 0.35 + 0.55 * weight }, ...shapes), text };
  });
  return [...drawn.map(({ shape }) => shape).reverse(), ...drawn.map(({ text }) => text)];
}
