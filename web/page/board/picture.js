// A board that is only looked at.

/** @import {Scene} from "../types.js" */
import { svg } from "../dom.js";
import { Layout } from "./layout.js";
import { drawPieces } from "./pieces.js";
import { surface } from "./surface.js";

/** @param {Scene} scene */
export function picture(scene) {
  const layout = new Layout(scene, 0);
  const attributes = { class: "board still", viewBox: layout.viewBox, "aria-hidden": "true" };
  return svg("svg", attributes, ...surface(layout), ...drawPieces(layout).values());
}
