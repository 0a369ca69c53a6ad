// A series. Every game is part of one, which goes on for as long as "Next game" is pressed.

/** @import {Player, Result} from "../types.js" */
/** @import {Game} from "./game.js" */
import * as api from "../api.js";
import { button, html, messageOf, toast } from "../dom.js";
import { advice } from "../levels.js";
import { seated } from "../seating.js";
import { beginGame, ratedGames } from "../storage.js";
import { winnerOf } from "./wording.js";

/** @param {Player} one */
function other(one) {
  return one === 0 ? 1 : 0;
}

/** With this game's, if it is over. @param {Game} game @returns {Result[]} */
function results(game) {
  const [{ series, first }, player] = [game.saved, winnerOf(game)];
  if (!game.outcome) return series.results;
  const winner = player === null ? null : player === 0 ? first : other(first);
  const { score, outcome, scene } = game.end;
  // As in tournaments, a game that is given up is lost by the whole board.
  const conceded = winner === null ? 0 : scene.spots.length * (winner === 0 ? 1 : -1);
  const margin = outcome ? score[first] - score[other(first)] : conceded;
  return [...series.results, { winner, margin, extra: series.extra }];
}

/**
 * The contestants take turns at being player 0. A rematch comes in between, with the loser there.
 * @param {Game} game
 */
export async function beginNextGame(game) {
  const [{ series, contestants }, { rematch }, played] = [game.saved, game.end, results(game)];
  const winner = played[played.length - 1].winner;
  const extra = rematch !== null && winner !== null;
  const first = other(extra ? winner : series.opener);
  const next = { spec: series.spec, results: played, opener: extra ? series.opener : first, extra };
  beginGame(await api.open(extra ? rematch : series.spec), contestants, first, next);
}

/** After a game: the person's rating, and the way to the level that suits it. @param {Game} game */
export function nextLevel(game) {
  const { opponent, saved } = game;
  const advised = game.outcome && opponent && advice(opponent.offer);
  if (!advised) return null;
  const person = game.contestant(other(opponent.player));
  const begin = () =>
    api.open(saved.series.spec).then(
      (opened) => beginGame(opened, [person, seated(opponent.offer, advised.level)], other(game.people[0])),
      (error) => toast(messageOf(error)),
    );
  const isThere = advised.level === game.contestant(opponent.player).level;
  const isCounted = ratedGames(opponent.offer.scale ?? "").some(({ id }) => id === saved.id);
  const uncounted = !isCounted && " This game had help, or began elsewhere, and does not count.";
  const next = isThere ? "This level is your match." : button(`Play at ${advised.name}`, begin, { class: "link" });
  return html("p", { class: "rating" }, advised.text, uncounted, " ", next);
}

/** @param {Game} game */
export function scoreboard(game) {
  const [played, { margin }] = [results(game), game.end.scene.series];
  if (played.length === 0) return null;
  const difference = played.reduce((sum, result) => sum + result.margin, 0);
  const rows = game.saved.contestants.map(({ name }, index) => {
    const points = played.map(({ winner }) => (winner === null ? 0.5 : Number(winner === index)));
    const games = points
      .map((point, n) => html("span", { class: played[n].extra && "extra" }, halves(point)))
      .slice(-8);
    const lead = index === 0 ? difference : -difference;
    const total = html("td", { class: "total" }, halves(points.reduce((sum, point) => sum + point, 0)));
    const cells = [
      html("td", { class: "games" }, ...games),
      total,
      margin && html("td", {}, lead > 0 ? `+${lead}` : `${lead}`.replace("-", "−")),
    ];
    return html("tr", {}, html("th", { scope: "row" }, name), ...cells);
  });
  const head = html("tr", {}, ...["Series", "", "Score", margin].map((text) => text !== null && html("th", {}, text)));
  return html("table", { class: "series" }, html("thead", {}, head), html("tbody", {}, ...rows));
}

/** @param {number} points */
function halves(points) {
  return Number.isInteger(points) ? String(points) : `${Math.floor(points) || ""}½`;
}
