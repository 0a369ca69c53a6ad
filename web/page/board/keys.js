// The keyboard on the board: a cursor that visits the spots on which a click does anything.

/** @import {Board} from "./board.js" */
import { least } from "./geometry.js";

/** @param {Board} board */
export function listenToKeys(board) {
  board.element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      board.aiming?.cancel();
      board.click(null);
      return board.svg.focus();
    }
    // After a click the board has the focus too, but there the arrow keys go through the game.
    if (event.target !== board.svg || !isKeyed) return;
    if (board.picker.active.length === 0) {
      // A key that was meant for the cursor, a moment early, must not rewind the game.
      if (event.key.startsWith("Arrow") && !board.aiming && board.host.isPresent?.()) event.preventDefault();
      return;
    }
    if (event.key.startsWith("Arrow")) board.hover(neighbour(board, event.key));
    else if (event.key === "Enter" || event.key === " ") {
      if (board.hovered !== null && board.picker.active.includes(board.hovered)) board.click(board.hovered);
      else board.hover(neighbour(board, "ArrowRight"));
    } else return;
    event.preventDefault();
    board.voice.textContent = description(board);
  });
  let isKeyed = true;
  board.svg.addEventListener("pointerdown", () => (isKeyed = false));
  board.svg.addEventListener("keyup", ({ key }) => (isKeyed ||= key === "Tab"));
}

/** Left and right go in reading order, so they reach every spot. @param {Board} board @param {string} key */
function neighbour({ layout, picker, hovered }, key) {
  const spots = (picker.picked.length > 0 ? [...picker.open, ...picker.picked] : picker.open).sort((a, b) => {
    const [[x, y], [u, v]] = [layout.centre(a), layout.centre(b)];
    return Math.abs(y - v) > 0.01 ? y - v : x - u;
  });
  if (hovered === null || !spots.includes(hovered)) return spots[0];
  const sign = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
  if (key === "ArrowLeft" || key === "ArrowRight")
    return spots.at((spots.indexOf(hovered) + sign) % spots.length) ?? hovered;
  const [x, y] = layout.centre(hovered);
  const beyond = spots.filter((id) => sign * (layout.centre(id)[1] - y) > 0.01);
  return (
    least(beyond, (id) => 1.5 * Math.abs(layout.centre(id)[0] - x) + Math.abs(layout.centre(id)[1] - y)) ?? hovered
  );
}

/** @param {Board} board */
function description({ layout, picker, hovered }) {
  if (hovered === null) return "";
  const piece = layout.scene.pieces.findLast(({ spot }) => spot === hovered);
  const holds = !piece
    ? "empty"
    : `${piece.owner === null ? piece.colour : layout.scene.sides[piece.owner].name} ${piece.form}`;
  const steps = picker.complete([...picker.picked, hovered]).map(({ caption }) => caption);
  const { name } = layout.spot(hovered);
  return [name, holds, picker.picked.includes(hovered) && "picked", ...steps.filter((s) => s !== name)]
    .filter(Boolean)
    .join(", ");
}
