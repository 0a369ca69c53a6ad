// Pieces. Black and white differ in lightness; pieces of any other colour also bear their side's badge.

/** @import {Piece, Player, Point, Scene} from "../types.js" */
/** @import {Layout} from "./layout.js" */
import { svg } from "../dom.js";
import { distance } from "./geometry.js";

const CROWN = "M-.24 .17-.29-.15-.13-.02 0-.25.13-.02.29-.15.24 .17Z";
const KNIGHT =
  "M-.28 .4H.33C.36 .08.33-.28.03-.34L-.01-.45-.09-.33-.17-.41-.19-.28C-.25-.2-.33-.08-.39 .02L-.36 .11" +
  "-.27 .14-.19 .06C-.11 .06-.05 .02-.01-.04C0 .14-.25 .2-.28 .4Z";

/** @param {Point} point */
export function translation([x, y]) {
  return `translate(${x} ${y})`;
}

/**
 * Centred text. It is set large and scaled down, since browsers round the measures of a tiny font.
 * @param {string | number} text @param {Point} at @param {number} size @param {string} classes
 */
export function lettering(text, at, size, classes) {
  return svg(
    "text",
    { class: classes, y: 7, "font-size": 20, transform: `${translation(at)} scale(${size / 20})` },
    text,
  );
}

/** Player 0's is a diamond, and player 1's a ring. @param {Player} player @param {number} r */
export function badge(player, r) {
  if (player === 1) return svg("circle", { class: "badge ring", r, "stroke-width": r * 0.42 });
  return svg("path", { class: "badge", d: `M0 ${-r}L${r} 0 0 ${r} ${-r} 0Z` });
}

/** @param {string} form @param {number} r @param {string} classes */
function body(form, r, classes) {
  if (form !== "square" && form !== "tile") return svg("circle", { class: classes, r });
  return svg("rect", { class: classes, x: -r, y: -r, width: 2 * r, height: 2 * r, rx: r / 6 });
}

/** A piece that stands up, seen from above and in front. @param {Piece} piece */
function upright({ form, height, hollow }) {
  const [r, depth, foot] = [0.27, 0.15, 0.08 + height / 4];
  const top = foot - height * 0.85;
  const isRound = form !== "square";
  const flank = isRound
    ? `M${-r} ${top}V${foot}A${r} ${depth} 0 0 0 ${r} ${foot}V${top}Z`
    : `M${-r} ${top}V${foot + depth}H${r}V${top}Z`;
  const lid = isRound
    ? svg("ellipse", { class: "body", cy: top, rx: r, ry: depth })
    : svg("rect", { class: "body", x: -r, y: top - depth, width: 2 * r, height: 2 * depth - 0.02 });
  const hole = hollow && svg("ellipse", { class: "bore", cy: top, rx: r * 0.58, ry: depth * 0.56 });
  const shadow = svg("ellipse", { class: "shadow", cy: foot + 0.02, rx: r + 0.07, ry: depth + 0.04 });
  return [shadow, svg("path", { class: "body", d: flank }), svg("path", { class: "flank", d: flank }), lid, hole];
}

/**
 * A tile joins the pieces of its side beside it: as one slab with tiles, and as a bridge between others.
 * @param {Piece} piece @param {Layout} layout
 */
function tile(piece, layout) {
  const [x, y] = layout.centreOf(piece);
  const beside = layout.scene.pieces.filter(({ owner, at }) => owner === piece.owner && distance(at, piece.at) === 1);
  const isBridge = beside.some(({ form }) => form !== "tile");
  const [r, reach] = isBridge ? [0.2, 1] : [0.42, 0.6];
  const arms = beside
    .map((other) => layout.centreOf(other))
    .map(([u, v]) => `M0 0L${(u - x) * reach} ${(v - y) * reach}`);
  return [svg("path", { class: "arms", d: arms.join(""), "stroke-width": 2 * r }), body("tile", r, "plate")];
}

/** @param {Piece} piece @param {Layout} [layout] */
function shapes(piece, layout) {
  const { form, hollow } = piece;
  const r = layout?.isStacked ? 0.47 + 0.015 * layout.levelOf(piece) : piece.size / 2;
  if (piece.height > 0) return upright(piece);
  if (form === "tile" && layout) return tile(piece, layout);
  if (form === "knight") {
    return [
      svg("path", { class: "body", d: KNIGHT }),
      svg("circle", { class: "badge", cx: -0.15, cy: -0.17, r: 0.03 }),
    ];
  }
  if (hollow) return [body(form, r - 0.03, "rim outer"), body(form, r - 0.03, "rim")];
  const groove = form === "disc" && !piece.emblem && !piece.text && body(form, r * 0.72, "groove");
  const crown = form === "king" && svg("path", { class: "crown", d: CROWN });
  return [body(form, r, "shadow"), body(form, r, "body"), groove, body(form, r, "gloss"), crown];
}

/** A piece around the origin. @param {Piece} piece @param {Layout} [layout] */
export function figure(piece, layout) {
  const { owner, colour, emblem, text, size, hollow } = piece;
  const group = svg("g", { class: `figure ${piece.form} ${colour}` }, ...shapes(piece, layout));
  if (piece.active) group.prepend(svg("circle", { class: "halo", r: Math.max(size / 2 + 0.07, 0.47) }));
  if (emblem) group.append(body(emblem[0], size * (emblem[0] === "square" ? 0.22 : 0.26), `emblem ${emblem[1]}`));
  const isLettered = text && piece.height === 0;
  if (owner !== null && colour !== "black" && colour !== "white") {
    const [transform, r] = hollow
      ? ["translate(0 .37)", 0.055]
      : isLettered
        ? [`translate(0 ${size * 0.32})`, size * 0.08]
        : [null, 0.13];
    group.append(svg("g", { transform }, badge(owner, r)));
  }
  if (isLettered) group.append(lettering(text, [0, 0], size * 0.5, "count"));
  return group;
}

/** @param {Piece} piece @param {Layout} layout */
export function placed(piece, layout) {
  return svg("g", { class: "piece", transform: translation(layout.centreOf(piece)) }, figure(piece, layout));
}

/** The scene's pieces with their drawings, in the order of painting. @param {Layout} layout */
export function drawPieces(layout) {
  /** @param {Piece} piece */
  const depth = (piece) => {
    if (piece.height > 0) return layout.centreOf(piece)[1];
    return layout.levelOf(piece) - Number(piece.form === "tile" || piece.spot === null);
  };
  return new Map(
    layout.scene.pieces.toSorted((a, b) => depth(a) - depth(b)).map((piece) => [piece, placed(piece, layout)]),
  );
}

/** A small picture of a side's pieces. @param {Scene} scene @param {Player} owner */
export function sideIcon(scene, owner) {
  const plain = {
    spot: null,
    form: "disc",
    size: 0.9,
    height: 0,
    hollow: false,
    emblem: null,
    text: null,
    active: false,
  };
  const piece = figure({ ...plain, at: [0, 0], owner, colour: scene.sides[owner].colour });
  return svg("svg", { class: "board icon", viewBox: "-.5 -.5 1 1", "aria-hidden": "true" }, piece);
}
