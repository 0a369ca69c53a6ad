// Points in the plane.

/** @import {Point} from "../types.js" */

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function between(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** In radians. @param {Point} from @param {Point} to */
export function heading(from, to) {
  return Math.atan2(to[1] - from[1], to[0] - from[0]);
}

/** @param {Point} from @param {number} angle @param {number} length @returns {Point} */
export function ahead(from, angle, length) {
  return [from[0] + Math.cos(angle) * length, from[1] + Math.sin(angle) * length];
}

/**
 * How far `point` lies ahead of `from` in a direction, and to the side of it.
 * @param {Point} from @param {number} angle @param {Point} point @returns {Point}
 */
export function seenFrom(from, angle, point) {
  return ahead([0, 0], heading(from, point) - angle, distance(from, point));
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {Point[]} points @param {number} margin @returns {Box} */
export function boxAround(points, margin) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

/** The convex hull, by gift wrapping. @param {Point[]} points */
export function hull(points) {
  const start = points.reduce((a, b) => ((b[0] - a[0] || b[1] - a[1]) < 0 ? b : a));
  const corners = [start];
  while (corners.length <= points.length) {
    const from = corners[corners.length - 1];
    const next = points.reduce((best, point) => {
      const side = seenFrom(from, heading(from, best), point)[1];
      const isFurther = Math.abs(side) < 1e-3 && distance(from, point) > distance(from, best);
      return best === from || isFurther || side >= 1e-3 ? point : best;
    });
    if (next === start) break;
    corners.push(next);
  }
  return corners;
}

/** @param {Point[]} polygon */
export function area(polygon) {
  const next = [...polygon.slice(1), polygon[0]];
  const cross = polygon.map(([x, y], i) => x * next[i][1] - y * next[i][0]);
  return Math.abs(cross.reduce((sum, term) => sum + term)) / 2;
}

/** The item with the least cost. @template T @param {T[]} items @param {(item: T) => number} cost */
export function least(items, cost) {
  return items.length > 0 ? items.reduce((best, item) => (cost(item) < cost(best) ? item : best)) : undefined;
}
