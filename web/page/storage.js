// What the browser keeps: games, preferences and ratings. The host checks a stored game whenever it is opened.

/** @import {Contestant, Opened, Player, RatedGame, Saved, Series, View} from "./types.js" */
import { toast } from "./dom.js";
import { site } from "./host.js";

const VERSION = 1;
const GAME = "tavola.game.";
const PREFERENCES = "tavola.preferences";
const VIEW = "tavola.view";
const RATING = "tavola.rating.";
const MOST_GAMES = 200;
/** People get better, so older games no longer count. */
const MOST_RATED = 30;

/** Stands in for the browser's storage where that is full or switched off. @type {Map<string, string>} */
const unstored = new Map();

/** @param {string} key @returns {unknown} */
function read(key) {
  try {
    const { version, data } = JSON.parse(unstored.get(key) ?? localStorage.getItem(key) ?? "");
    return version === VERSION ? data : null;
  } catch {
    return null;
  }
}

/** @param {string} key @param {object} data */
function write(key, data) {
  const text = JSON.stringify({ version: VERSION, data });
  try {
    localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    if (unstored.size === 0) toast("This browser stores nothing more, so a reload will lose the game. Use Save.");
    unstored.set(key, text);
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

const DEFAULTS = { theme: "auto", pace: 1, estimate: false, policy: false, opponent: "zoo", level: 3, top: 6 };

export const preferences = { ...DEFAULTS, .../** @type {Partial<typeof DEFAULTS> | null} */ (read(PREFERENCES)) };

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  write(PREFERENCES, Object.assign(preferences, changes));
}

/** The oldest first. @param {string} scale @returns {RatedGame[]} */
export function ratedGames(scale) {
  const games = read(RATING + scale);
  return Array.isArray(games) ? games.filter((game) => Number.isFinite(game?.elo + game?.score)) : [];
}

/** A game counts once. @param {string} scale @param {RatedGame} game */
export function rateGame(scale, game) {
  write(RATING + scale, [...ratedGames(scale).filter(({ id }) => id !== game.id), game].slice(-MOST_RATED));
}

/** @param {string} id */
export function loadGame(id) {
  const saved = /** @type {Saved | null} */ (read(GAME + id));
  const isWhole = saved?.spec && Array.isArray(saved.steps) && saved.contestants?.length === 2 && saved.series?.results;
  return isWhole && saved.shelf === site.shelf ? saved : null;
}

/** Stores a game, unless another tab has stored a later state of it. Says whether it did. @param {Saved} saved */
export function saveGame(saved) {
  if ((loadGame(saved.id)?.time ?? 0) > saved.time) return false;
  saved.time = Math.max(Date.now(), saved.time + 1);
  saved.shelf = site.shelf;
  write(GAME + saved.id, saved);
  return true;
}

/** Tells of each change that another tab makes to a game. @param {string} id @param {() => void} changed @param {AbortSignal} signal */
export function watchGame(id, changed, signal) {
  addEventListener("storage", ({ key, newValue }) => key === GAME + id && newValue && changed(), { signal });
}

/** How this tab last showed a game. @param {string} id @returns {View | null} */
export function loadView(id) {
  try {
    const view = JSON.parse(sessionStorage.getItem(VIEW) ?? "");
    return view.id === id ? view : null;
  } catch {
    return null;
  }
}

/** @param {View} view */
export function saveView(view) {
  try {
    sessionStorage.setItem(VIEW, JSON.stringify(view));
  } catch {
    // The game itself is kept elsewhere.
  }
}

/** @param {string} id */
export function forgetGame(id) {
  if (!unstored.delete(GAME + id)) localStorage.removeItem(GAME + id);
}

/** The most recently played first. */
export function savedGames() {
  const keys = [...new Set([...storedKeys(), ...unstored.keys()])].filter((key) => key.startsWith(GAME));
  return keys.flatMap((key) => loadGame(key.slice(GAME.length)) ?? []).sort((a, b) => b.time - a.time);
}

/**
 * Stores a new game, and goes to it.
 * @param {Pick<Opened, "spec" | "steps" | "seed"> & Partial<Opened>} record
 * @param {[Contestant, Contestant]} contestants @param {Player} first @param {Series} series
 */
export function beginGame(
  { spec, steps, seed, result, resigned: isResignation, games },
  contestants,
  first,
  series = { spec, results: [], opener: first, extra: false },
) {
  for (const { id } of savedGames().slice(MOST_GAMES - 1)) forgetGame(id);
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  const resigned = isResignation ? (result === "0" ? 1 : 0) : null;
  const recorded = (!isResignation && result) || undefined;
  // Only what the host has just opened lists `games`. A branch of an earlier game has that one's dice and replies.
  const isUnaided = steps.length === 0 && games !== undefined;
  saveGame({ id, spec, steps, seed, contestants, first, resigned, recorded, series, isUnaided, standing: "", time: 0 });
  location.hash = `#/play/${id}`;
}
