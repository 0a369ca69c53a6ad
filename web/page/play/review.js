// The review's panel: the course of the game, and each side's faults.

/** @import {Analysis} from "./analysis.js" */
import { sideIcon } from "../board/pieces.js";
import { button, html, svg } from "../dom.js";
import { FAULTS, chances } from "./analysis.js";
import { PLAYERS } from "./game.js";
import { sideName } from "./wording.js";

const [WIDTH, HEIGHT] = [300, 80];

/** @param {Analysis} analysis */
export function reviewPanel(analysis) {
  const { game, review } = analysis;
  if (!review || !analysis.isReviewing) return [];
  const [value, max] = [review.steps.size, review.total];
  const progress = value < max && html("progress", { max, value, "aria-label": "Review" });
  const rows = PLAYERS.map((player) => {
    const counts = FAULTS.toReversed().map(({ name, plural }) => {
      const found = () =>
        [...game.log.keys()].filter((i) => game.log[i].actor === player && analysis.fault(i)?.name === name);
      const visitNext = () => game.visit(found().find((index) => index > game.cursor) ?? found()[0]);
      const count = found().length;
      return button(`${count} ${count === 1 ? name : plural}`, visitNext, {
        class: `plain ${name}`,
        disabled: count === 0,
      });
    });
    return html(
      "div",
      { class: "faults", role: "group", "aria-label": sideName(game, player) },
      sideIcon(game.end.scene, player),
      ...counts,
    );
  });
  const unsure = game.log.filter((_, length) => analysis.at(length)?.sure === false).length;
  const caveat = `${analysis.judge.name} was too slow to judge ${unsure} of the positions.`;
  return [progress, graph(analysis), ...rows, unsure > 0 && html("small", {}, caveat)];
}

/** Player 0's chances, from the first step to the last. @param {Analysis} analysis */
function graph(analysis) {
  const { game } = analysis;
  const x = (/** @type {number} */ length) => (WIDTH * length) / Math.max(1, game.log.length);
  const points = [...game.log.keys(), game.log.length].flatMap((length) => {
    const judgement = analysis.at(length);
    return judgement?.sure ? [{ length, cx: x(length), cy: HEIGHT * chances(judgement, 1) }] : [];
  });
  const dots = points.map(({ length, ...centre }) => {
    const fault = analysis.fault(length - 1);
    return fault && svg("circle", { class: fault.name, r: 2.5 + 2.5 * fault.loss, ...centre });
  });
  const curve = points.map(({ cx, cy }) => `L${cx} ${cy}`).join("");
  const chart = svg(
    "svg",
    {
      class: "course",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${sideName(game, 0)}'s chances over the game`,
    },
    svg("path", { class: "area", d: `M0 ${HEIGHT / 2}${curve}V${HEIGHT / 2}Z` }),
    svg("path", { class: "now", d: `M${x(game.cursor)} 0V${HEIGHT}` }),
    svg("text", { x: 4, y: 12 }, `${sideName(game, 0)} ahead`),
    svg("text", { x: 4, y: HEIGHT - 5 }, `${sideName(game, 1)} ahead`),
    ...dots,
  );
  chart.addEventListener("click", ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    const length = Math.round(Math.max(0, Math.min(1, (clientX - left) / width)) * game.log.length);
    // A fault's dot is where it has led, and its advice is in the position before.
    game.visit(analysis.fault(length - 1) ? length - 1 : length);
  });
  return chart;
}
