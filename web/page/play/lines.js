// The judge's best steps in the position on view, each with its value, its visits and the play that follows.

/** @import {AnalysedStep} from "../types.js" */
/** @import {Analysis} from "./analysis.js" */
import { html } from "../dom.js";
import { preferences } from "../storage.js";
import { percent } from "./analysis.js";

/** @param {AnalysedStep} step */
function worth({ value, proven }) {
  if (!proven) return percent((1 + value) / 2);
  return value > 0 ? "Wins" : value < 0 ? "Loses" : "Draws";
}

/** They are shown only where advice was asked for. @param {Analysis} analysis */
export function bestLines(analysis) {
  const judgement = analysis.at(analysis.game.cursor);
  if (!judgement?.sure || judgement.moves.length === 0 || !(analysis.advised || preferences.policy)) return null;
  const heads = ["Chance", "Visits", "Line"].map((head) => html("th", { scope: "col" }, head));
  const rows = judgement.moves.map((step) =>
    html(
      "tr",
      {},
      html("td", step.proven ? { class: "proven", title: "Proven, against any defence" } : {}, worth(step)),
      html("td", {}, step.visits.toLocaleString("en")),
      html("td", { title: step.line.join(" ") }, html("b", {}, step.step), ` ${step.line.slice(1).join(" ")}`),
    ),
  );
  return html("table", { "aria-label": "The best steps" }, html("tr", {}, ...heads), ...rows);
}
