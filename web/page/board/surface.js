// The board without its pieces.

/** @import {Point, Spot, Table} from "../types.js" */
/** @import {Layout} from "./layout.js" */
import { svg } from "../dom.js";
import { ahead, between, clamp, distance, heading, least, seenFrom } from "./geometry.js";
import { badge, lettering, translation } from "./pieces.js";

const HEXAGON_RADIUS = 1 / Math.sqrt(3);
const LABEL_REACH = 0.7;

/** @param {Layout} layout */
export function surface(layout) {
  const { scene } = layout;
  /** @param {Point[]} points */
  const placed = (points) => points.map((point) => layout.place(point));
  const plain = scene.lines.filter(({ owner }) => owner === null).map(({ points }) => `M${placed(points).join("L")}`);
  return [
    ...slab(layout),
    ...(scene.table ? table(layout, scene.table) : []),
    ...scene.inlays.map((p) => svg("polygon", { class: p.length > 2 ? "inlay" : "ink", points: placed(p).join(" ") })),
    ...edges(layout),
    svg("path", { class: "ink", d: plain.join("") }),
    ...scene.spots.map((spot) => cell(layout, spot)),
    ...layout.labels.map(({ at, text }) => label(layout, layout.place(at), text)),
  ];
}

/** @param {Layout} layout */
function slab({ outline, margin, slab, scene }) {
  if (!outline) return [svg("rect", { class: scene.table ? "frame" : "slab", ...slab, rx: margin / 4 })];
  const points = outline.join(" ");
  return [svg("polygon", { class: "slab shaped", points, "stroke-width": 2 * margin })];
}

/** @param {Layout} layout @param {Table} table */
function table(layout, { circles }) {
  const rings = circles.map(({ at, size, filled }) => {
    return svg("circle", {
      class: filled ? "ink painted" : "ink",
      r: size / 2,
      transform: translation(layout.place(at)),
    });
  });
  return [svg("rect", { class: "playfield", ...layout.inner }), ...rings];
}

/** The sides' own edges. Beside hexagons they reach in under the cells, to fill the notches. @param {Layout} layout */
function edges(layout) {
  const { scene, inner } = layout;
  const isNotched = scene.spots.some(({ shape }) => shape === "hexagon");
  return scene.lines.flatMap(({ points, owner }) => {
    if (owner === null) return [];
    const ends = points.map((point) => layout.place(point));
    const middle = [inner.x + inner.width / 2, inner.y + inner.height / 2];
    const band = svg("polygon", { points: [...ends, ...(isNotched ? [middle] : [])].join(" ") });
    const count = Math.round(distance(ends[0], ends[1]));
    const marks = Array.from({ length: count - 1 }, (_, index) => {
      return svg("g", { transform: translation(between(ends[0], ends[1], (index + 1) / count)) }, badge(owner, 0.07));
    });
    return svg("g", { class: `edge ${scene.sides[owner].colour}` }, band, ...marks);
  });
}

/** A spot's outline, around the origin. @param {Layout} layout @param {Spot} spot @param {string} classes */
export function outline({ turns }, { shape, size }, classes) {
  if (shape === "hexagon") {
    const corner = (/** @type {number} */ n) =>
      ahead([0, 0], ((2 * n + 1 + 3 * turns) * Math.PI) / 6, size * HEXAGON_RADIUS);
    return svg("polygon", { class: classes, points: [0, 1, 2, 3, 4, 5].map(corner).join(" ") });
  }
  if (shape !== "square" && shape !== "tray") return svg("circle", { class: classes, r: size / 2 });
  const rx = shape === "tray" ? 0.14 : 0;
  return svg("rect", { class: classes, x: -size / 2, y: -size / 2, width: size, height: size, rx });
}

/** @param {Layout} layout @param {Spot} spot */
function cell(layout, spot) {
  const { id, shape, tone, size } = spot;
  const owner = typeof tone === "string" ? null : tone.of;
  const look = owner === null ? tone : `camp ${layout.scene.sides[owner].colour}`;
  const group = svg("g", {
    class: `spot ${shape} ${look}`,
    "data-spot": id,
    transform: translation(layout.centre(id)),
  });
  const isRaised = Boolean(spot.perch?.level);
  group.append(outline(layout, spot, isRaised ? "unseen" : "ground"));
  if (isRaised) return group;
  if (owner !== null) group.append(outline(layout, spot, "tint"));
  if (shape === "hole") group.append(svg("circle", { class: "pit", r: size * (layout.scene.table ? 0.5 : 0.34) }));
  if (shape === "point") group.append(svg("circle", { class: "dot", r: 0.06 }));
  if (shape === "point" && tone === "blocked") group.append(cross(0.16, "closed"));
  if (shape === "square" && tone === "marked")
    group.append(svg("path", { class: "sign", d: "M0-.42.42 0 0 .42-.42 0Z" }));
  if (owner !== null) {
    const transform = shape === "hole" ? null : "translate(-.37 -.37)";
    group.append(svg("g", { class: "owner", transform }, badge(owner, shape === "hole" ? 0.1 : 0.07)));
  }
  group.append(...arrows(spot.arrows, layout.turns));
  if ((spot.named || layout.isStacked) && owner === null) group.append(lettering(spot.name, [0, shape === "point" ? 0.3 : 0], 0.27, "name"));
  return group;
}

/** @param {number} reach @param {string} classes */
export function cross(reach, classes) {
  return svg("path", {
    class: classes,
    d: `M${-reach} ${-reach}L${reach} ${reach}M${reach} ${-reach}L${-reach} ${reach}`,
  });
}

/** A lone arrow only shows the way of a track, and is drawn faintly. @param {number} bits @param {number} turns */
function arrows(bits, turns) {
  const ways = [0, 1, 2, 3, 4, 5, 6, 7].filter((way) => (bits >> way) & 1);
  const [classes, d] =
    ways.length === 1 ? ["way lone", "M-.13 .07 0-.07.13 .07"] : ["way", "M0 0V-.27M-.05-.26 0-.35.05-.26Z"];
  return ways.map((way) => svg("path", { class: classes, d, transform: `rotate(${45 * way + 90 * turns})` }));
}

/**
 * A label is drawn in toward the cells, to leave those more room, or out beyond a side's edge.
 * @param {Layout} layout @param {Point} at @param {string} text
 */
function label(layout, at, text) {
  const { inner, scene } = layout;
  const size = scene.table ? 0.6 : clamp(0.13 + 0.016 * Math.max(inner.width, inner.height), 0.18, 0.33);
  if (layout.hasEdges) {
    const corners = layout.outline ?? [];
    const sides = corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);
    const [from, to] = least(sides, ([from, to]) => distance(between(from, to, 0.5), at)) ?? [at, at];
    const outward = Math.sign(seenFrom(from, heading(from, to), at)[1]);
    return lettering(text, ahead(at, heading(from, to) + Math.PI / 2, 0.22 * outward), size, "label");
  }
  const x = clamp(at[0], inner.x - LABEL_REACH, inner.x + inner.width + LABEL_REACH);
  const y = clamp(at[1], inner.y - LABEL_REACH, inner.y + inner.height + LABEL_REACH);
  return lettering(text, [x, y], size, "label");
}
