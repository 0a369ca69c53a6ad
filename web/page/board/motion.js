// From one position to the next: what changed, and its animation.

/** @import {Piece, Point, Scene, Track} from "../types.js" */
/** @import {Layout} from "./layout.js" */
import { distance, least } from "./geometry.js";
import { placed } from "./pieces.js";

const SLIDE_MS = 220;

/** @param {Piece} piece */
function look({ owner, form, colour, height, hollow, emblem }) {
  return [owner, form, colour, height, height > 0 && hollow, emblem].join();
}

/** The pieces of `scene` that `other` lacks. @param {Scene} scene @param {Scene} other */
function without(scene, other) {
  const key = (/** @type {Piece} */ piece) => [piece.at, look(piece), piece.text].join();
  const known = new Set(other.pieces.map(key));
  return scene.pieces.filter((piece) => !known.has(key(piece)));
}

/**
 * Which pieces moved, were turned over, came and went.
 * @param {Scene} before @param {Scene} after @param {number[]} clicks Those of the step between them.
 */
export function changes(before, after, clicks) {
  const gone = new Set(without(before, after));
  const isClicked = (/** @type {Piece} */ { spot }) => spot !== null && clicks.includes(spot);
  /** @type {{moved: [Piece, Piece][], turned: Piece[], come: Piece[]}} */
  const found = { moved: [], turned: [], come: [] };
  for (const piece of without(after, before).sort((a, b) => Number(isClicked(b)) - Number(isClicked(a)))) {
    const alike = [...gone].filter((old) => look(old) === look(piece) && distance(old.at, piece.at) > 0);
    const source = least(alike, (old) => (isClicked(old) ? 0 : distance(old.at, piece.at)));
    const replaced = [...gone].find((old) => distance(old.at, piece.at) === 0);
    if (source && (isClicked(piece) || !replaced)) found.moved.push([source, piece]);
    else (replaced ? found.turned : found.come).push(piece);
    gone.delete(/** @type {Piece} */ (found.moved.at(-1)?.[1] === piece ? source : replaced));
  }
  return { ...found, gone: [...gone] };
}

/** @param {Point} point */
function shift([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

/** @param {Animation[]} animations */
function finished(animations) {
  return Promise.allSettled(animations.map((animation) => animation.finished));
}

/**
 * Animates pieces that are already drawn where they end.
 * @param {SVGElement} layer @param {Map<Piece, SVGElement>} drawn @param {Layout} layout
 * @param {ReturnType<typeof changes>} changed @param {number} pace
 */
export function animateChanges(layer, drawn, layout, { moved, turned, come, gone }, pace) {
  const timing = { duration: SLIDE_MS * pace, easing: "ease-out" };
  /** @param {Element | undefined} element @param {PropertyIndexedKeyframes} keyframes */
  const play = (element, keyframes) => element?.firstElementChild?.animate(keyframes, timing) ?? [];
  const slides = moved.flatMap(([from, to]) => {
    const [[x, y], [u, v]] = [layout.centreOf(from), layout.centreOf(to)];
    if (to.form !== "tile" && to.height === 0) layer.append(/** @type {SVGElement} */ (drawn.get(to)));
    return play(drawn.get(to), { transform: [shift([x - u, y - v]), "none"] });
  });
  const turns = turned.flatMap((piece) => play(drawn.get(piece), { transform: ["scale(0.05, 1)", "none"] }));
  const drops = come.flatMap((piece) =>
    play(drawn.get(piece), { transform: ["scale(1.3)", "none"], opacity: [0.3, 1] }),
  );
  const fades = gone.map((piece) => {
    const ghost = placed(piece, layout);
    layer.prepend(ghost);
    const fade = ghost.animate({ opacity: [1, 0.9, 0] }, 1.6 * timing.duration);
    fade.onfinish = () => ghost.remove();
    return fade;
  });
  return finished([...slides, ...turns, ...drops, ...fades]);
}

/**
 * Replaces the layer's pieces with those of a shot, and plays it.
 * @param {SVGElement} layer @param {Track[]} tracks @param {Layout} layout @param {number} pace
 */
export function animateShot(layer, tracks, layout, pace) {
  const FALL_SECONDS = 0.25;
  layer.replaceChildren();
  const animations = tracks.flatMap(({ piece, path, falls }) => {
    const element = layer.appendChild(placed(piece, layout));
    const last = path[path.length - 1];
    const seconds = last.seconds + FALL_SECONDS;
    const keyframes = path.map(({ at, seconds: time }) => {
      return { transform: `${shift(layout.place(at))} scale(1)`, offset: time / seconds };
    });
    keyframes.push({ transform: `${shift(layout.place(last.at))} scale(${falls ? 0 : 1})`, offset: 1 });
    return path.length > 1 ? element.animate(keyframes, { duration: 1000 * seconds * pace, fill: "forwards" }) : [];
  });
  return finished(animations);
}
