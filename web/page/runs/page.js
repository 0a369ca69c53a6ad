// The runs, each with its curve and its ladder. The page asks for them again every few seconds.

/** @import {Rating, Run} from "../types.js" */
import * as api from "../api.js";
import { fill, html, messageOf, refill, sleep } from "../dom.js";
import { eloCurve } from "./curve.js";

const POLL_MS = 2000;

/** @param {string} _argument @param {AbortSignal} left */
export async function runsPage(_argument, left) {
  const [list, problem] = [html("div", { class: "runs" }), html("p", { class: "problem", role: "alert" })];
  /** @type {Map<string, RunCard>} */
  const cards = new Map();
  const refresh = async () => {
    const { folder, runs } = await api.runs();
    // A card keeps its place, or the page would shuffle while several runs train.
    const fresh = runs
      .filter(({ id }) => !cards.has(id))
      .map(({ id }) => cards.set(id, new RunCard()).get(id)?.element);
    const gone = [...cards.keys()].filter((id) => !runs.some((run) => run.id === id));
    gone.forEach((id) => cards.delete(id));
    if (runs.length === 0) refill(list, noRuns(folder));
    else if (fresh.length + gone.length > 0) fill(list, ...runs.map(({ id }) => cards.get(id)?.element));
    runs.forEach((run) => cards.get(run.id)?.update(run));
  };
  const poll = async () => {
    for (await sleep(POLL_MS); !left.aborted; await sleep(POLL_MS)) {
      if (!document.hidden) problem.textContent = await refresh().then(() => "", messageOf);
    }
  };
  await refresh();
  poll();
  return html("div", { class: "page" }, html("div", { class: "heading" }, html("h1", {}, "Runs")), problem, list);
}

/** @param {string} folder */
function noRuns(folder) {
  const code = (/** @type {string} */ text) => html("code", {}, text);
  const advice = html("p", {}, "Start one with ", code("tavola train hex:size=7"), ", and watch it here as it learns.");
  return html("div", { class: "empty" }, html("p", {}, "There are no runs in ", code(folder), " yet."), advice);
}

class RunCard {
  constructor() {
    this.header = html("header");
    this.curve = html("div");
    this.ladder = html("div", { class: "ladder" });
    this.warnings = html("div", { class: "warnings muted" });
    this.element = html("section", { class: "panel run" }, this.header, this.curve, this.ladder, this.warnings);
  }

  /** @param {Run} run */
  update(run) {
    const { name, spec, training, seconds_idle: idle } = run;
    const facts = [
      spec ?? "no model to play",
      training && `${duration(training.seconds)} of training`,
      training && `${training.games.toLocaleString("en")} games`,
      idle !== null && (idle < 60 ? "saved just now" : `saved ${duration(idle)} ago`),
    ];
    const about = html("p", { class: "muted" }, facts.filter(Boolean).join(" · "));
    refill(
      this.header,
      html("div", {}, html("h2", {}, name), about),
      playLink(run, run.id, "Play the newest", "button primary"),
    );
    const curve = eloCurve(run.ratings, Math.min(620, innerWidth - 56));
    refill(this.curve, curve ?? html("p", { class: "empty" }, "No checkpoint has been rated yet."));
    refill(this.ladder, ladder(run));
    refill(this.warnings, ...run.warnings.map((warning) => html("p", {}, `Note: ${warning}`)));
  }
}

/** @param {Run} run @param {string} agent @param {string} label @param {string} classes */
function playLink({ spec }, agent, label, classes) {
  return spec && html("a", { class: classes, href: `#/new/${spec}/${encodeURIComponent(agent)}` }, label);
}

/** The rated agents, and below them the checkpoints that have no rating. @param {Run} run */
function ladder(run) {
  /** A run's own go by their numbers, and any other run's by its path. @param {Rating} rating */
  const checkpointOf = ({ agent }) => run.checkpoints.find(({ name }) => agent.split(/[: ]/)[0] === name);
  /** @param {(string | number)[]} cells @param {string} [id] */
  const row = (cells, id) =>
    html(
      "tr",
      {},
      ...cells.map((cell) => html("td", {}, cell)),
      html("td", {}, id && playLink(run, id, "Play", "button")),
    );
  const shown = run.ratings.filter(({ bridge }) => !bridge);
  const rated = shown.map((rating) => {
    const [elo, low, high] = [rating.elo, rating.low, rating.high].map((n) => String(Math.round(n)).replace("-", "−"));
    return row([rating.agent, elo, low === high ? "" : `${low} to ${high}`, rating.games], checkpointOf(rating)?.id);
  });
  const known = new Set(run.ratings.map(checkpointOf));
  const unrated = run.checkpoints
    .filter((checkpoint) => !known.has(checkpoint))
    .map(({ id, name }) => row([name, "–", "", ""], id));
  const head = html("tr", {}, ...["Agent", "Elo", "95%", "Games", ""].map((text) => html("th", {}, text)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rated, ...unrated.reverse()));
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  if (seconds < 2 * 3600) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}
