// A board that is only looked at.

/** @import {Scene} from "../types.js" */
import { svg } from "../dom.js";
import { Layout } from "./layout.js";
import * as marks from "./marks.js";
import { drawPieces } from "./pieces.js";
import { surface } from "./surface.js";

/** @param {Scene} scene */
export function picture(scene) {
  return framed(new Layout(scene, 0), []);
}

/** A step that is about to be made, and what it will do. @param {Scene} before @param {string} token @param {Scene} after */
export function stepPicture(before, token, after) {
  const layout = new Layout(before, 0);
  const clicks = before.choices.find((choice) => choice.token === token)?.clicks ?? [];
  const effects = before.table ? [] : marks.preview(layout, after, clicks);
  const pointer = marks.advice(layout, [{ token, kind: "best" }]);
  return framed(layout, [...effects, ...marks.decisive(layout, after.decisive), ...pointer]);
}

/** @param {Layout} layout @param {(SVGElement | false)[]} over */
function framed(layout, over) {
  const attributes = { class: "board still", viewBox: layout.viewBox, "aria-hidden": "true" };
  const element = svg("svg", attributes, ...surface(layout), ...drawPieces(layout).values(), ...over);
  element.style.setProperty("--columns", String(layout.box.width));
  return element;
}
