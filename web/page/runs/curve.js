// A run's Elo against its training time, with the 95% band and the yardsticks that it was rated against.

/** @import {Rating} from "../types.js" */
import { svg } from "../dom.js";

const HEIGHT = 280;
const MARGIN = { left: 46, right: 14, top: 22, bottom: 38 };

/** Round numbers between two bounds, about so many. @param {number} low @param {number} high @param {number} count */
function ticks(low, high, count) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = [1, 2, 5, 10].map((n) => n * power).find((n) => (high - low) / n <= count) ?? power;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) =>
    Number(((first + n) * step).toPrecision(6)),
  );
}

/** @param {Rating[]} ratings @param {number} width */
export function eloCurve(ratings, width) {
  const points = ratings.flatMap((rating) =>
    rating.training && !rating.superseded ? [{ ...rating, seconds: rating.training.seconds }] : [],
  );
  if (points.length === 0) return null;
  points.sort((a, b) => a.seconds - b.seconds);
  const span = Math.max(1, points[points.length - 1].seconds);
  const [unit, unitName] = span > 3 * 3600 ? [3600, "hours"] : span > 180 ? [60, "minutes"] : [1, "seconds"];
  const [low, high] = [Math.min(0, ...points.map((p) => p.low)), Math.max(100, ...points.map((p) => p.high))];
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (/** @type {number} */ seconds) => left + ((right - left) * seconds) / span;
  const y = (/** @type {number} */ elo) => bottom - ((bottom - MARGIN.top) * (elo - low)) / (high - low);
  /** @param {string} classes @param {number} elo */
  const level = (classes, elo) => svg("path", { class: classes, d: `M${left} ${y(elo)}H${right}` });

  const eloAxis = ticks(low, high, 6).flatMap((elo) => [
    level("grid", elo),
    svg("text", { class: "end", x: left - 6, y: y(elo) + 4 }, elo),
  ]);
  const timeAxis = ticks(0, span / unit, 6).map((time) =>
    svg("text", { class: "middle", x: x(time * unit), y: bottom + 16 }, time),
  );
  let lastLabel = -Infinity;
  const yardsticks = ratings
    .filter(({ training, bridge, elo }) => !training && !bridge && elo >= low && elo <= high)
    .flatMap(({ agent, elo }) => {
      if (y(elo) - lastLabel < 14) return [];
      lastLabel = y(elo);
      return [level("yardstick", elo), svg("text", { class: "end", x: right, y: y(elo) - 3 }, agent)];
    });
  // More simulations make a checkpoint stronger without any training, so each budget has a curve of its own.
  const budgets = [...new Set(points.map(({ budget }) => budget))];
  const curves = budgets.map((budget, index) => {
    const own = points.filter((point) => point.budget === budget);
    const band = [...own.map((p) => [x(p.seconds), y(p.high)]), ...own.toReversed().map((p) => [x(p.seconds), y(p.low)])];
    const dots = own.map(({ agent, elo, seconds }) => {
      const title = svg("title", {}, `${agent}: ${Math.round(elo)}`);
      return svg("circle", { cx: x(seconds), cy: y(elo), r: own.length > 60 ? 1.5 : 3 }, title);
    });
    return svg(
      "g",
      { class: "budget" },
      svg("polygon", { class: "band", points: band.join(" ") }),
      svg("polyline", { points: own.map((p) => [x(p.seconds), y(p.elo)]).join(" ") }),
      ...dots,
      svg("text", { class: "legend", x: left + 10 + 90 * index, y: 11 }, budget),
    );
  });
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": "Elo against training time" },
    ...eloAxis,
    ...timeAxis,
    svg("text", { class: "end", x: left - 6, y: 11 }, "Elo"),
    svg("text", { class: "middle", x: (left + right) / 2, y: HEIGHT - 4 }, `${unitName} of training`),
    ...yardsticks,
    ...curves,
  );
}
