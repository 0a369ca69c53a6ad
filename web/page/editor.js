// Setting up a position by clicks. The address is `#/edit/SPEC`, then perhaps `/` and a position.

/** @import {Change, Edited, Point} from "./types.js" */
import * as api from "./api.js";
import { Board } from "./board/board.js";
import { button, capitalised, field, fill, html, messageOf, oneAtATime } from "./dom.js";
import { SeatField, toldApart } from "./seating.js";
import { beginGame } from "./storage.js";

/** @param {string} argument */
export async function editorPage(argument) {
  const [named, ...position] = argument.split("/");
  const { spec } = await api.open(named);
  const [card, offers, first] = await Promise.all([
    api.cardOf(spec),
    api.agents(spec),
    api.edit({ spec, text: position.join("/") || spec }),
  ]);
  const editor = new Editor(spec, first);
  const seats = first.scene.sides.map(({ name }) => new SeatField(name, null));
  seats.forEach((seat) => seat.offer(offers));
  const begin = async () => {
    const contestants = toldApart([seats[0].contestant, seats[1].contestant]);
    beginGame(await api.open(`${spec} ${editor.edited.word}`), contestants, 0);
  };
  editor.play.addEventListener(
    "click",
    oneAtATime(() => editor.attempt(begin)),
  );
  const panel = html("div", { class: "panel" }, ...editor.controls, ...seats.map(({ element }) => element), editor.play);
  const title = html("header", {}, html("h1", {}, `${card.title}: set up a position`));
  return html("div", { class: "page editor" }, title, editor.board.element, panel);
}

class Editor {
  /** @param {string} spec @param {Edited} edited */
  constructor(spec, edited) {
    this.spec = spec;
    this.edited = edited;
    /** The piece that a click puts. @type {string | null} */
    this.letter = edited.kinds[0].letter;
    /** Each change starts from the answer to the one before. */
    this.queue = Promise.resolve();
    this.board = new Board(edited.scene, { play: (spot) => this.change({ spot: [Number(spot), this.letter] }) });
    if (edited.scene.table) this.board.svg.addEventListener("click", (event) => this.clickTable(event));
    this.mover = html("select", {}, ...edited.scene.sides.map(({ name }) => html("option", {}, name)));
    this.mover.addEventListener("change", () => this.change({ second_moves: this.mover.selectedIndex === 1 }));
    this.text = html("textarea", { rows: 4, "aria-label": "Position", spellcheck: "false" });
    this.text.addEventListener("change", () => this.change(undefined, this.text.value));
    this.standing = html("p", { role: "status" });
    this.play = html("button", { type: "button", class: "primary" }, "Play");
    const resets = [button("Clear", () => this.change("clear")), button("Usual start", () => this.change(undefined, spec))];
    this.controls = [
      this.palette(),
      html("small", {}, "Choose a piece, and click where it goes. A second click takes it off."),
      field("To move", this.mover),
      html("div", { class: "buttons" }, ...resets),
      this.text,
      this.standing,
    ];
    this.show();
  }

  palette() {
    const kinds = [...this.edited.kinds, { letter: null, name: "Empty" }].map(({ letter, name }) => {
      const change = () => (this.letter = letter);
      const input = html("input", { type: "radio", name: "piece", checked: letter === this.letter, change });
      return html("label", {}, input, capitalised(name));
    });
    return html("div", { class: "palette", role: "radiogroup", "aria-label": "Piece" }, ...kinds);
  }

  /** @param {MouseEvent} event */
  clickTable({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.board.svg.getScreenCTM()?.inverse());
    this.change({ point: [this.board.layout.unplace(/** @type {Point} */ ([x, y])), this.letter] });
  }

  /** @param {Change} [change] @param {string} [text] */
  change(change, text) {
    this.attempt(async () => {
      this.edited = await api.edit({ spec: this.spec, text: text ?? this.edited.word, change });
      this.show();
      // A reload then keeps the work.
      if (this.text.isConnected) history.replaceState(null, "", `#/edit/${this.spec}/${this.edited.word}`);
    });
  }

  /** @param {() => Promise<void>} work */
  attempt(work) {
    return (this.queue = this.queue.then(work).catch((error) => this.say(messageOf(error), false)));
  }

  /** @param {string} text @param {boolean} isPossible */
  say(text, isPossible) {
    fill(this.standing, capitalised(text));
    this.standing.className = isPossible ? "muted" : "problem";
    this.play.disabled = !isPossible;
  }

  show() {
    const { word, mover, scene, standing, is_possible } = this.edited;
    const cells = scene.table ? [] : scene.spots.filter(({ shape }) => shape !== "tray");
    const choices = cells.map(({ id, name }) => ({ token: String(id), clicks: [id], any_order: false, caption: name }));
    const table = scene.table && { ...scene.table, aim: null };
    this.board.show({ ...scene, choices, table }, 0, [], 0, false);
    this.board.offer(true);
    [this.mover.selectedIndex, this.text.value] = [mover, `${this.spec} ${word}`];
    this.say(standing, is_possible);
  }
}
