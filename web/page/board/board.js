// The board that is played on. It shows a scene, and reports the token of the step that a person makes.

/** @import {Choice, Piece, Point, Scene, Step} from "../types.js" */
/** @import {Pointer} from "./marks.js" */
import { button, fill, html, svg } from "../dom.js";
import { Aiming } from "./aim.js";
import { listenToKeys } from "./keys.js";
import { Layout } from "./layout.js";
import * as marks from "./marks.js";
import { animateChanges, animateShot, changes } from "./motion.js";
import { Picker } from "./picker.js";
import { drawPieces } from "./pieces.js";
import { listenToPointer } from "./pointer.js";
import { surface } from "./surface.js";

/**
 * @typedef {object} Host
 * @property {(token: string) => void} play
 * @property {(token: string) => Promise<Scene | null>} [foresee] The scene that a step would lead to.
 * @property {(spot: number | null, isStray: boolean) => void} [clicked] Hears of each click, and if it did nothing.
 * @property {() => boolean} [isPresent] Whether the game goes on from the position on view.
 */

export class Board {
  /** @param {Scene} scene @param {Host} host */
  constructor(scene, host) {
    this.host = host;
    this.play = host.play;
    this.layout = new Layout(scene, 0);
    this.picker = new Picker([]);
    /** @type {Aiming | null} */
    this.aiming = null;
    /** The aim in the position on view, which outlasts a shot that could not be sent. @type {number[] | undefined} */
    this.aimed = undefined;
    /** A spot that was tapped once, and is too small for that to be sure. @type {number | null} */
    this.proposed = null;
    /** @type {Map<Piece, SVGElement>} */
    this.drawn = new Map();
    /** @type {Step[]} */
    this.last = [];
    /** What the surface was drawn from. */
    this.drawnFrom = "";
    /** The spot under the pointer or the keyboard's cursor. @type {number | null} */
    this.hovered = null;
    /** @type {string | null} */
    this.previewed = null;
    /** A piece that was dragged to its place has no way left to slide. */
    this.wasDropped = false;

    const layer = () => svg("g", { "aria-hidden": "true" });
    this.layers = {
      surface: layer(),
      under: layer(),
      pieces: layer(),
      over: layer(),
      aim: layer(),
      advice: layer(),
      preview: layer(),
    };
    const label = "The board. The arrow keys go from spot to spot, and Enter picks one.";
    const attributes = { class: "board", tabindex: 0, role: "application", "aria-label": label };
    this.svg = svg("svg", attributes, ...Object.values(this.layers));
    this.menu = html("div", { class: "menu", role: "group", "aria-label": "Which step?" });
    this.voice = html("div", { class: "spoken", "aria-live": "polite" });
    this.element = html("div", { class: "table" }, this.svg, this.menu, this.voice);
    /** The steps that are not made on the board itself. */
    this.buttons = html("div", { class: "words" });
    listenToPointer(this);
    listenToKeys(this);
  }

  /**
   * Shows a position, with no step on offer. It resolves when any animation is over.
   * @param {Scene} scene @param {number} turns @param {Step[]} last The latest turn.
   * @param {number} pace How slowly the latest step is animated; 0 for not at all. @param {boolean} isShot
   */
  async show(scene, turns, last, pace, isShot) {
    const [before, wasDropped] = [this.layout.scene, this.wasDropped];
    const layout = (this.layout = new Layout(scene, turns));
    const drawnFrom = JSON.stringify([turns, scene.spots, scene.lines, scene.labels]);
    if (drawnFrom !== this.drawnFrom) {
      this.drawnFrom = drawnFrom;
      this.svg.setAttribute("viewBox", layout.viewBox);
      this.element.style.setProperty("--columns", String(layout.box.width));
      this.element.style.setProperty("--rows", String(layout.box.height));
      fill(this.layers.surface, ...surface(layout));
    }
    [this.last, this.wasDropped] = [last, false];
    this.offer(false);
    if (scene !== before) this.aimed = undefined;
    this.advise([]);
    if (pace > 0 && isShot && scene.table?.motion.length) {
      await animateShot(this.layers.pieces, scene.table.motion, layout, pace);
      if (layout !== this.layout) return;
    }
    this.placePieces();
    if (pace === 0 || scene.table) return;
    const changed = changes(before, scene, last.at(-1)?.clicks ?? []);
    if (wasDropped) changed.moved.shift();
    await animateChanges(this.layers.pieces, this.drawn, layout, changed, pace);
  }

  placePieces() {
    [this.drawn, this.wasDropped] = [drawPieces(this.layout), false];
    fill(this.layers.pieces, ...this.drawn.values());
  }

  /** Lets a person make the scene's steps, or stops that. @param {boolean} isLive */
  offer(isLive) {
    const { choices, table } = this.layout.scene;
    this.picker = new Picker(isLive ? choices : []);
    fill(this.layers.aim);
    this.aimed = this.aiming?.values ?? this.aimed;
    this.aiming = isLive && table?.aim ? new Aiming(this.layout, table.aim, this.layers.aim, this.play, this.aimed) : null;
    this.proposed = null;
    const words = isLive && !this.aiming ? choices.filter(({ clicks }) => clicks.length === 0) : [];
    const hadFocus = this.element.parentElement?.querySelector(".menu :focus, .words :focus");
    fill(this.buttons, this.aiming?.element, ...words.map((choice) => this.buttonFor(choice)));
    if (hadFocus) this.svg.focus({ preventScroll: true });
    // A piece that was dropped for a step that failed goes back.
    if (isLive && this.wasDropped) this.placePieces();
    this.svg.classList.toggle("live", isLive);
    this.svg.classList.toggle("laying", this.picker.isAnyOrder);
    this.mark();
  }

  /** @param {Pointer[]} pointers */
  advise(pointers) {
    fill(this.layers.advice, ...marks.advice(this.layout, pointers));
  }

  /** The steps that a click on this spot would make or ask about. @param {number | null} spot */
  completedBy(spot) {
    const { picker } = this;
    return spot !== null && picker.open.includes(spot) ? picker.complete([...picker.picked, spot]) : [];
  }

  /** Shows what a tap would do, and waits for a second one, or for the button. @param {number} spot */
  propose(spot) {
    this.proposed = this.hovered = spot;
    this.mark();
    this.buttons.querySelector(".proposal")?.remove();
    const label = `Play ${this.layout.spot(spot).name}`;
    this.buttons.prepend(button(label, () => this.click(spot), { class: "proposal primary" }));
  }

  /** @param {number | null} spot @param {number | null} under The spot that was hit, even if it takes no click. */
  click(spot, under = spot) {
    this.proposed = null;
    this.buttons.querySelector(".proposal")?.remove();
    this.host.clicked?.(under, spot === null);
    const ownerOn = (/** @type {number | null} */ id) => this.layout.scene.pieces.find((p) => id !== null && p.spot === id)?.owner;
    const isOwn = this.picker.given.some((given) => ownerOn(given) === ownerOn(under));
    if (spot === null && isOwn) this.picker.letGo();
    else this.picker.click(spot);
    const { picked } = this.picker;
    const [complete, hasMore] = [this.picker.complete(), this.picker.open.length > 0];
    this.mark();
    if (complete.length === 1 && !hasMore) this.play(complete[0].token);
    else if (complete.length > 0) this.ask(complete, this.layout.centre(picked[picked.length - 1]));
  }

  /** Asks which of several steps with the same clicks is meant. @param {Choice[]} choices @param {Point} near */
  ask(choices, [x, y]) {
    const { box } = this.layout;
    const [left, isLow] = [(100 * (x - box.x)) / box.width, y > box.y + box.height / 2];
    const top = (100 * (y + (isLow ? -0.5 : 0.5) - box.y)) / box.height;
    Object.assign(this.menu.style, { left: `${left}%`, top: `${top}%`, translate: `${-left}% ${isLow ? -100 : 0}%` });
    fill(this.menu, ...choices.map((choice) => this.buttonFor(choice)));
    this.menu.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Choice} choice */
  buttonFor(choice) {
    const preview = () => this.preview(choice);
    const attributes = { "data-token": choice.token, pointerenter: preview, focus: preview };
    return button(
      choice.caption.replace(/^[a-z]+$/, (word) => word[0].toUpperCase() + word.slice(1)),
      () => this.play(choice.token),
      attributes,
    );
  }

  /** @param {number | null} spot */
  hover(spot) {
    if (spot === this.hovered || this.menu.firstChild || this.proposed !== null) return;
    this.hovered = spot;
    this.mark();
  }

  /** @param {Choice | null} choice */
  async preview(choice) {
    const { layout } = this;
    this.previewed = choice?.token ?? null;
    fill(this.layers.preview);
    const after = choice && (await this.host.foresee?.(choice.token));
    if (after && layout === this.layout && this.previewed === choice.token) {
      fill(this.layers.preview, ...marks.preview(layout, after, choice.clicks));
    }
  }

  mark() {
    const { layout, picker, layers } = this;
    const hovered = this.hovered !== null && picker.active.includes(this.hovered) ? this.hovered : null;
    const picked = picker.picked.map((id) => marks.highlight(layout, id, "picked"));
    const cursor = hovered !== null && marks.highlight(layout, hovered, "cursor");
    // What a piece would hide goes above it.
    const isCovered = layout.isStacked || picker.isAnyOrder;
    fill(layers.under, ...marks.lastTurn(layout, this.last), ...(isCovered ? [] : picked));
    fill(
      layers.over,
      ...marks.lastPieces(layout, this.last),
      ...marks.decisive(layout, layout.scene.decisive),
      ...(isCovered ? picked : []),
      ...marks.targets(layout, picker),
      cursor,
    );
    fill(this.menu);
    this.svg.classList.toggle("pointing", hovered !== null);
    const completed = this.completedBy(hovered);
    this.preview(completed.length === 1 ? completed[0] : null);
  }
}
