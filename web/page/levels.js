// An agent's levels, and the rating that a person earns against them.

/** @import {Offer, RatedGame, Strength} from "./types.js" */
import { ratedGames } from "./storage.js";

/** Before any game, a person is thought to be within about this of the opponents that they choose. */
const DOUBT = 400;
/** Full strength has no rating of its own, and counts as this far above the last level. */
const LAST_GAP = 200;

/** The number of its full strength. @param {Offer} offer */
export function topOf(offer) {
  return offer.levels.length + 1;
}

/** Its level that is as far up as this one of another agent. @param {Offer} offer @param {Strength} strength */
export function levelLike(offer, { level, top = 6 }) {
  return 1 + Math.round(((level - 1) / Math.max(1, top - 1)) * offer.levels.length);
}

/** @param {Offer} offer @param {number} level */
export function rankOf(offer, level) {
  if (offer.levels.length === 0) return "";
  const elo = offer.levels[level - 1];
  return level === topOf(offer) ? "Full strength" : `Level ${level}${elo === null ? "" : `, ${rounded(elo)} Elo`}`;
}

/** The Elo of each level of an agent that has a `scale`, and of its full strength. @param {Offer} offer */
export function elosOf({ levels }) {
  return [...levels.map(Number), Number(levels.at(-1)) + LAST_GAP];
}

/** @param {number} elo */
function rounded(elo) {
  return Math.round(elo / 10) * 10;
}

/** The mean and the deviation of the Elo that these games point to. @param {RatedGame[]} games */
export function estimate(games) {
  const centre = games.reduce((sum, { elo }) => sum + elo, 0) / games.length;
  const gaps = Array.from({ length: 401 }, (_, index) => 10 * (index - 200));
  const weights = gaps.map((gap) =>
    games.reduce(
      (weight, { elo, score }) => {
        const expected = 1 / (1 + 10 ** ((elo - centre - gap) / 400));
        return weight * expected ** score * (1 - expected) ** (1 - score);
      },
      Math.exp(-((gap / DOUBT) ** 2) / 2),
    ),
  );
  /** @param {number} power */
  const sum = (power) => weights.reduce((total, weight, index) => total + weight * gaps[index] ** power, 0);
  const mean = sum(1) / sum(0);
  return { elo: centre + mean, deviation: Math.sqrt(sum(2) / sum(0) - mean ** 2) };
}

/** The person's rating in words, and the level that is nearest to it. Null before their first game. @param {Offer} offer */
export function advice(offer) {
  const games = offer.scale ? ratedGames(offer.scale) : [];
  if (games.length === 0) return null;
  const { elo, deviation } = estimate(games);
  const gaps = elosOf(offer).map((own) => Math.abs(own - elo));
  const level = 1 + gaps.indexOf(Math.min(...gaps));
  const name = level === topOf(offer) ? "full strength" : `level ${level}`;
  const basis = games.length === 1 ? "1 game" : `${games.length} games`;
  return { level, name, text: `You play at about ${rounded(elo)} Elo (± ${rounded(2 * deviation)}), by ${basis}.` };
}
