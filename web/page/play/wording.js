// How a game stands, in words.

/** @import {Player} from "../types.js" */
/** @import {Game} from "./game.js" */

/** @param {Game} game @param {Player} player */
export function sideName(game, player) {
  return game.end.scene.sides[player].name;
}

/** @param {Game} game @returns {Player | null} */
export function winnerOf({ outcome }) {
  return outcome === "0" ? 0 : outcome === "1" ? 1 : null;
}

/** @param {Game} game */
export function standing(game) {
  const winner = winnerOf(game);
  if (!game.outcome) return `move ${Math.floor((game.log.at(-1)?.turn ?? 0) / 2) + 1}`;
  const result = winner === null ? "Drawn" : `${game.contestant(winner).name} (${sideName(game, winner)}) won`;
  if (game.end.outcome) return result;
  return game.saved.recorded ? `${result}, as the record says` : `${result} by resignation`;
}

/** @param {Game} game */
export function headline(game) {
  const { actor } = game.shown;
  if (!game.isAtEnd) return "An earlier position";
  if (game.outcome) return standing(game);
  if (game.isPaused) return "Paused";
  if (game.problem && !game.isPersonsTurn) return game.isBusy ? "Waiting for the server" : "Stopped";
  if (actor === "chance" || actor === null) return "…";
  const { agent, name } = game.contestant(actor);
  if (agent) return `${name} is thinking…`;
  return game.people.length === 1 ? "Your turn" : `${sideName(game, actor)} to move`;
}

/** What the person to move is to do. @param {Game} game */
export function instruction({ shown: { scene } }) {
  if (scene.table?.aim) return "Slide the striker along its strip, then pull back and let go";
  const most = Math.max(0, ...scene.choices.map(({ clicks }) => clicks.length));
  const buttons = scene.choices.length > 1 ? "Choose a step" : "You have no move on the board";
  return scene.prompt ?? [buttons, "Choose a place"][most] ?? "Move a piece";
}

/** Why a click on this spot did nothing, if that may be a puzzle. @param {Game} game @param {number | null} id */
export function refusal(game, id) {
  const { scene, actor } = game.shown;
  if (!game.isAtEnd) return "To try another step in this position, use Play from here.";
  const isOwn = scene.pieces.some(({ spot, owner }) => id !== null && spot === id && owner === actor);
  const movesPieces = scene.choices.some(({ clicks }) => clicks.length > 1);
  if (!game.isPersonsTurn || !isOwn || !movesPieces) return "";
  return `The piece on ${scene.spots.find((spot) => spot.id === id)?.name} cannot move now.`;
}
