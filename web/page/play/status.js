// What stands around the board: the players, the sticks, the win estimate, and what is going on.

/** @import {Player, Step} from "../types.js" */
/** @import {Analysis} from "./analysis.js" */
/** @import {Game} from "./game.js" */
import { sideIcon } from "../board/pieces.js";
import { button, capitalised, html } from "../dom.js";
import { chances } from "./analysis.js";
import { PLAYERS } from "./game.js";
import { ownerOf } from "./moves.js";
import { headline, instruction, sideName } from "./wording.js";

/** The turn limit is mentioned once it is this near. */
const NEAR_LIMIT = 20;
/** Many turns can go by on throws alone. */
const MOST_NEWS = 2;

/**
 * The steps on view of the latest turn in which there was one that `counts`.
 * @param {Game} game @param {(step: Step) => unknown} counts
 */
export function latestTurn({ log, cursor }, counts) {
  const steps = log.slice(0, cursor).filter(counts);
  return steps.filter(({ turn }) => turn === steps[steps.length - 1].turn);
}

/** @param {Game} game @param {Player} player */
export function playerCard(game, player) {
  const [{ name, rank }, { scene, actor }] = [game.contestant(player), game.shown];
  const tallies = scene.tallies.map(({ what, counts }) =>
    html("span", {}, html("b", {}, counts[player]), html("small", {}, what)),
  );
  const names = html(
    "span",
    { class: "names" },
    html("b", {}, name),
    html("small", {}, [sideName(game, player), rank].filter(Boolean).join(" · ")),
  );
  const isToMove = actor === player && !(game.isAtEnd && game.outcome);
  return html("div", { class: isToMove ? "player moving" : "player" }, sideIcon(scene, player), names, ...tallies);
}

/** @param {Game} game */
export function notes({ shown: { scene, turns_left, outcome } }) {
  const untallied = scene.notes.filter((note) => !scene.tallies.some(({ what }) => note.startsWith(`${what}: `)));
  const limit = !outcome && turns_left !== null && turns_left <= NEAR_LIMIT ? [`Turns left: ${turns_left}`] : [];
  return [...untallied, ...limit].map((note) => html("p", {}, note));
}

/** The latest throw as it lies, and all the throws of its turn. @param {Game} game */
export function sticks(game) {
  const throws = latestTurn(game, (step) => step.throw).flatMap((step) => step.throw ?? []);
  const latest = throws.at(-1);
  if (!latest) return [];
  const number = game.log.findLastIndex((step, index) => index < game.cursor && step.throw);
  const faces = latest.sticks.map((isMarked) => html("i", { class: isMarked && "marked" }));
  const text = `${sideName(game, latest.thrower)} threw ${throws.map(({ worth }) => worth).join(", ")}`;
  return [html("span", { class: "sticks", "data-step": number }, ...faces), html("small", {}, text)];
}

/** @param {Analysis} analysis @param {string} refusal Why the last click did nothing. */
export function statusLines(analysis, refusal) {
  const { game } = analysis;
  const { scene, reason } = game.shown;
  const call = scene.announcement && html("mark", {}, capitalised(scene.announcement));
  const detail = reason ? capitalised(reason) : game.isPersonsTurn && game.isAtEnd && instruction(game);
  const back = !game.isAtEnd && button("Back to the game", () => game.visit(game.log.length), { class: "link" });
  const retry = game.retry && button("Try again", () => game.retry?.(), { class: "link" });
  const advised = advice(analysis);
  return [
    html("p", {}, html("strong", {}, headline(game)), call, detail && html("span", {}, detail), back),
    refusal && html("p", { class: "problem" }, refusal),
    game.problem && html("p", { class: "problem" }, game.problem, retry),
    advised ? html("p", { class: "advised" }, advised) : html("p", { class: "story muted" }, story(game)),
    game.notice && html("p", { class: "muted" }, game.notice),
  ];
}

/**
 * The latest turn in which a player acted, and what has come of it since. On a table, the shots since a
 * person's last, so that an agent's run of them hides none.
 * @param {Game} game
 */
function story(game) {
  const { log, cursor, shown } = game;
  if (shown.scene.table) {
    const [past, people] = [log.slice(0, cursor), game.people.length > 0 ? game.people : PLAYERS];
    const first = past.findLastIndex(({ actor }) => people.some((player) => player === actor));
    const shots = past.slice(Math.max(0, first));
    return shots.flatMap(({ news }) => news).join(" ");
  }
  const turn = latestTurn(game, ({ actor }) => actor !== "chance");
  const [mover, first] = turn.length > 0 ? [ownerOf(turn[0]), log.indexOf(turn[0])] : [null, 0];
  const steps = mover === null ? [] : [`${sideName(game, mover)}: ${turn.map((s) => s.caption ?? s.token).join("; ")}.`];
  const news = log.slice(first, cursor).flatMap((step) => step.news);
  return [...steps, ...news.slice(-MOST_NEWS)].join(" ");
}

/** A hint, or the review's verdict on the step that comes next. @param {Analysis} analysis */
function advice(analysis) {
  const { game, advised } = analysis;
  if (!advised) return null;
  const [{ scene }, fault] = [game.shown, analysis.fault(game.cursor)];
  /** @param {string} token */
  const caption = (token) => (!scene.table && scene.choices.find((choice) => choice.token === token)?.caption) || token;
  if (fault) {
    const made = caption(game.log[game.cursor].token);
    return `${capitalised(fault.name)}: ${made}, ${fault.cost}. Better: ${caption(advised)}`;
  }
  const rivals = analysis.at(game.cursor)?.rivals.length ?? 0;
  const doubt = rivals === 0 ? "" : `, or ${rivals === 1 ? "one other" : `${rivals} others`} as good`;
  return `${game.outcome && rivals === 0 ? "Best" : "Hint"}: ${caption(advised)}${doubt}`;
}

/** A bar that keeps its last value until the next is known. */
export class EstimateBar {
  constructor() {
    this.shares = [html("span"), html("span")];
    this.bar = html("i");
    this.source = html("small");
    const labels = html("div", {}, this.shares[0], this.source, this.shares[1]);
    this.element = html("div", { class: "estimate" }, labels, html("div", { class: "bar" }, this.bar));
  }

  /** @param {Analysis} analysis */
  update(analysis) {
    const { game, judge } = analysis;
    const judgement = analysis.at(game.cursor);
    this.source.textContent = judge.name;
    this.element.classList.toggle("stale", !judgement);
    if (!judgement) return;
    const share = judgement.sure ? Math.round(100 * chances(judgement, 0)) : 50;
    if (!judgement.sure) this.source.textContent = `${judge.name} is too slow here to tell`;
    this.shares[0].textContent = judgement.sure ? `${sideName(game, 0)} ${share}%` : "";
    this.shares[1].textContent = judgement.sure ? `${sideName(game, 1)} ${100 - share}%` : "";
    this.bar.style.width = `${share}%`;
  }
}
