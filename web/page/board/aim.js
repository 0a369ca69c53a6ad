// Aiming a shot on a table, by dragging or with sliders. All points here are the scene's.

/** @import {Aim, Control, Point, Scene, Table} from "../types.js" */
/** @import {Layout} from "./layout.js" */
import { button, capitalised, fill, html, svg } from "../dom.js";
import { ahead, between, clamp, distance, heading, least, seenFrom } from "./geometry.js";
import { placed, translation } from "./pieces.js";

/** A pull is measured in striker widths: a shorter one than this is no shot, and this one is full force. */
const SHORTEST_PULL = 0.5;
const FULL_PULL = 5;
/** In the same unit: how far a slide may stray from the rail, and after what length it is one for good. */
const STRIP = 0.6;
const SURE_SLIDE = 1.5;

/** @param {Aim} aim @param {number} place */
function onRail({ rail, place: { low, high } }, place) {
  return between(rail[0], rail[1], (place - low) / (high - low));
}

/** @param {Aim} aim @param {number} degrees */
function direction({ rail }, degrees) {
  return heading(rail[0], rail[1]) + (degrees * Math.PI) / 180;
}

/**
 * Where the striker would be at its first touch.
 * @param {Scene} scene @param {Aim} aim @param {Point} from @param {number} angle
 */
function firstTouch(scene, { striker }, from, angle) {
  const [low, high] = /** @type {Table} */ (scene.table).corners;
  const toCushions = [Math.cos(angle), Math.sin(angle)].map((part, axis) => {
    const wall = part > 0 ? high[axis] - striker.size / 2 : low[axis] + striker.size / 2;
    return Math.abs((wall - from[axis]) / part);
  });
  const toPieces = scene.pieces.map(({ at, size }) => {
    const [[along, aside], contact] = [seenFrom(from, angle, at), (size + striker.size) / 2];
    return along > 0 && Math.abs(aside) < contact ? along - Math.sqrt(contact ** 2 - aside ** 2) : Infinity;
  });
  return ahead(from, angle, Math.min(...toCushions, ...toPieces));
}

/**
 * The start of the shot that a token spells, and its first touch.
 * @param {Scene} scene @param {Aim} aim @param {string} token
 */
export function shotLine(scene, aim, token) {
  const [place, degrees] = token.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (degrees === undefined) return null;
  return [onRail(aim, place), firstTouch(scene, aim, onRail(aim, place), direction(aim, degrees))];
}

export class Aiming {
  /**
   * @param {Layout} layout @param {Aim} aim @param {SVGElement} layer @param {(token: string) => void} shoot
   * @param {number[]} [values] The aim to begin with.
   */
  constructor(layout, aim, layer, shoot, values) {
    this.layout = layout;
    this.aim = aim;
    this.layer = layer;
    this.shoot = () => shoot(this.token);
    this.controls = [aim.place, aim.angle, aim.force];
    this.values = values ?? [this.placeNear(aim.striker.at), 90, (aim.force.low + aim.force.high) / 2];
    /** @type {{start: Point, place: number, mode: "unsure" | "slide" | "pull", onStriker: boolean, pulled: boolean} | null} */
    this.drag = null;
    this.sliders = this.controls.map((control, index) => this.slider(control, index));
    const fire = button("Shoot", this.shoot, { class: "primary" });
    this.element = html("div", { class: "aiming" }, ...this.sliders.map(({ element }) => element), fire);
    this.draw();
  }

  get token() {
    return this.controls.map(({ letter, decimals }, index) => letter + this.values[index].toFixed(decimals)).join("");
  }

  get striker() {
    return onRail(this.aim, this.values[0]);
  }

  /** @param {Control} control @param {number} index */
  slider({ name, about, low, high }, index) {
    const range = { type: "range", min: low, max: high, step: 0.5, title: about, "aria-label": capitalised(name) };
    const [input, output] = [html("input", range), html("output")];
    input.addEventListener("input", () => {
      const value = Number(input.value);
      this.values[index] = index === 0 ? this.placeNear(onRail(this.aim, value)) : value;
      this.draw(input);
    });
    return { input, output, element: html("label", {}, html("span", {}, capitalised(name), " ", output), input) };
  }

  /** The free place on the rail that is nearest to a point. @param {Point} point */
  placeNear(point) {
    const { rail, place, striker } = this.aim;
    const [angle, length, tick] = [heading(rail[0], rail[1]), distance(rail[0], rail[1]), 10 ** -place.decimals];
    const placeAt = (/** @type {number} */ along) => place.low + (along / length) * (place.high - place.low);
    const gaps = this.layout.scene.pieces.flatMap(({ at, size }) => {
      const [along, aside] = seenFrom(rail[0], angle, at);
      const half = Math.sqrt(((size + striker.size) / 2) ** 2 - aside ** 2);
      return half > 0 ? [[placeAt(along - half) - tick, placeAt(along + half) + tick]] : [];
    });
    const wanted = clamp(placeAt(seenFrom(rail[0], angle, point)[0]), place.low, place.high);
    const isFree = (/** @type {number} */ x) =>
      x >= place.low && x <= place.high && gaps.every(([a, b]) => x <= a || x >= b);
    const offered = placeAt(seenFrom(rail[0], angle, striker.at)[0]);
    return least([wanted, ...gaps.flat()].filter(isFree), (x) => Math.abs(x - wanted)) ?? offered;
  }

  /** @param {number} angle */
  turnTo(angle) {
    this.values[1] = (((angle - direction(this.aim, 0)) * 180) / Math.PI + 720) % 360;
  }

  /** @param {Point} point */
  press(point) {
    const { rail, striker } = this.aim;
    const [along, aside] = seenFrom(rail[0], heading(rail[0], rail[1]), point);
    const isOnRail = Math.abs(aside) < striker.size * STRIP && along > -1 && along < distance(rail[0], rail[1]) + 1;
    const onStriker = distance(point, this.striker) < striker.size;
    const mode = isOnRail && !onStriker ? "slide" : "unsure";
    this.drag = { start: point, place: this.values[0], mode, onStriker, pulled: false };
    this.move(point);
  }

  /** @param {Point} point */
  move(point) {
    const { drag, aim } = this;
    if (!drag) return;
    const pull = distance(drag.start, point) / aim.striker.size;
    if (drag.mode === "unsure" && pull >= SHORTEST_PULL) {
      // A hand starts off crookedly, so a drag of the striker is a pull only once it has left the strip.
      const [along, aside] = seenFrom(drag.start, direction(aim, 0), point).map((d) => Math.abs(d) / aim.striker.size);
      if (!drag.onStriker || aside > STRIP) [drag.mode, this.values[0]] = ["pull", drag.place];
      else if (along > SURE_SLIDE) drag.mode = "slide";
      else this.values[0] = this.placeNear(point);
    }
    if (drag.mode === "slide") this.values[0] = this.placeNear(point);
    if (drag.mode === "pull") {
      drag.pulled = pull >= SHORTEST_PULL;
      this.turnTo(heading(point, drag.start));
      const share = clamp((pull - SHORTEST_PULL) / (FULL_PULL - SHORTEST_PULL), 0, 1);
      this.values[2] = aim.force.low + share * (aim.force.high - aim.force.low);
    }
    this.draw();
  }

  /** Letting go of a pull shoots. A plain click on the table points the shot there. */
  release() {
    const { drag } = this;
    if (drag?.pulled) return this.shoot();
    if (drag?.mode === "unsure" && !drag.onStriker) this.turnTo(heading(this.striker, drag.start));
    this.cancel();
  }

  cancel() {
    this.drag = null;
    this.draw();
  }

  /** @param {HTMLInputElement} [held] A slider that is in use, and must not jump. */
  draw(held) {
    const { layout, aim, striker, values } = this;
    this.sliders.forEach(({ input, output }, index) => {
      if (input !== held) input.value = String(values[index]);
      output.value = values[index].toFixed(1);
    });
    const angle = direction(aim, values[1]);
    const share = (values[2] - aim.force.low) / (aim.force.high - aim.force.low);
    /** @param {string} classes @param {Point[]} ends */
    const line = (classes, ...ends) =>
      svg("path", { class: classes, d: `M${ends.map((end) => layout.place(end)).join("L")}` });
    const touch = firstTouch(layout.scene, aim, striker, angle);
    fill(
      this.layer,
      line("rail", ...aim.rail),
      line("guide", striker, touch),
      svg("circle", { class: "guide", r: aim.striker.size / 2, transform: translation(layout.place(touch)) }),
      line("power", striker, ahead(striker, angle, -aim.striker.size * (0.5 + 2.2 * share))),
      svg("g", { class: "striker" }, placed({ ...aim.striker, at: striker }, layout)),
    );
  }
}
