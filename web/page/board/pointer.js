// Mouse, pen and touch on the board: clicks, dragging a piece, painting cells, and aiming.

/** @import {Point} from "../types.js" */
/** @import {Board} from "./board.js" */
import { distance } from "./geometry.js";
import { translation } from "./pieces.js";

/** In cells. A pointer that moves less is still clicking. */
const DRAG = 0.3;
/** In pixels. A finger does not hit a smaller cell for sure. */
const SMALL_CELL = 24;
const DOUBLE_TAP_MS = 300;

/** @param {Board} board */
export function listenToPointer(board) {
  /**
   * `clicks` says whether letting go on the spot is still to count as a click.
   * @type {{start: Point, spot: number | null, lifts: boolean, clicks: boolean, dragged: boolean} | null}
   */
  let press = null;
  /** Whether the press is the second half of a double click. */
  let isRepeat = false;
  let lastTap = { spot: /** @type {number | null} */ (null), time: -Infinity };

  /** @param {PointerEvent} event @returns {Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.svg.getScreenCTM()?.inverse());
    return [x, y];
  };
  /** @param {Point} point */
  const spotAt = (point) => board.layout.hit(point, board.picker.active);
  /** Draws the piece on a spot at a point, or back in its place. @param {number | null} spot @param {Point} [point] */
  const carry = (spot, point) => {
    const [piece, element] = [...board.drawn].findLast(([piece]) => spot !== null && piece.spot === spot) ?? [];
    if (!piece || !element) return;
    element.setAttribute("transform", translation(point ?? board.layout.centreOf(piece)));
    if (point && element.nextSibling) board.layers.pieces.append(element);
    if (!point) board.layers.pieces.append(...board.drawn.values());
  };

  board.svg.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    board.svg.setPointerCapture(event.pointerId);
    const start = pointOf(event);
    if (board.aiming) return board.aiming.press(board.layout.unplace(start));
    const { picker } = board;
    const spot = spotAt(start);
    isRepeat = event.pointerType === "touch" && spot === lastTap.spot && event.timeStamp < lastTap.time + DOUBLE_TAP_MS;
    const lifts = spot !== null && picker.lifts(spot);
    const actsNow = spot !== null && (picker.isAnyOrder || (lifts && !picker.picked.includes(spot)));
    press = { start, spot, lifts, clicks: !actsNow, dragged: false };
    if (actsNow) board.click(spot);
  });

  board.svg.addEventListener("mousedown", ({ detail }) => (isRepeat = detail > 1));

  /** @param {PointerEvent} event @param {number | null} spot */
  const click = (event, spot) => {
    const isSmall = event.pointerType === "touch" && Math.abs(board.svg.getScreenCTM()?.a ?? 0) < SMALL_CELL;
    if (spot !== null && spot !== board.proposed && board.completedBy(spot).length > 0) {
      if (isRepeat) return;
      if (isSmall) return board.propose(spot);
    }
    lastTap = { spot, time: event.timeStamp };
    board.click(spot, spot ?? board.layout.hit(pointOf(event), [...board.layout.spots.keys()]));
  };

  board.svg.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const point = pointOf(event);
    if (board.aiming) return board.aiming.move(board.layout.unplace(point));
    const spot = spotAt(point);
    board.hover(spot);
    if (!press) return;
    press.dragged ||= distance(press.start, point) > DRAG;
    if (press.dragged && press.lifts) carry(press.spot, point);
    if (spot !== null && spot !== press.spot && board.picker.isAnyOrder && board.picker.open.includes(spot))
      board.click(spot);
  });

  board.svg.addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    if (board.aiming) return board.aiming.release();
    if (!press) return;
    const [{ spot: from, lifts, clicks, dragged }, to] = [press, spotAt(pointOf(event))];
    press = null;
    if (lifts && dragged) {
      const isTarget = to !== null && board.picker.open.includes(to);
      board.wasDropped = isTarget && board.picker.complete([...board.picker.picked, to]).length === 1;
      carry(from, board.wasDropped && to !== null ? board.layout.centre(to) : undefined);
      if (isTarget) board.click(to);
    } else if (clicks && to === from) click(event, to);
  });

  board.svg.addEventListener("pointercancel", () => {
    carry(press?.spot ?? null);
    press = null;
    board.aiming?.cancel();
  });
  board.svg.addEventListener("pointerleave", () => board.hover(null));
  // A tap's own click would land on the menu that the tap has just opened.
  board.svg.addEventListener("touchend", (event) => board.menu.firstChild && event.preventDefault());
}
