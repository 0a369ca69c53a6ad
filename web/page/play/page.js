// The page on which a game is played. The address is `#/play/ID`.

/** @import {Card, Frame, Offers, Saved, Scene} from "../types.js" */
import * as api from "../api.js";
import { Board } from "../board/board.js";
import { fitsBetterUpright, hasEnds, isLong, uprightTurns } from "../board/layout.js";
import { capitalised, html, refill } from "../dom.js";
import { rulePage, variation } from "../rules.js";
import { loadGame, loadView, preferences, saveView } from "../storage.js";
import { Analysis } from "./analysis.js";
import { Game } from "./game.js";
import { bestLines } from "./lines.js";
import { MoveList } from "./moves.js";
import { reviewPanel } from "./review.js";
import { nextLevel, scoreboard } from "./series.js";
import { EstimateBar, latestTurn, notes, playerCard, statusLines, sticks } from "./status.js";
import { Tools } from "./tools.js";
import { refusal, standing } from "./wording.js";

/** @param {string} id @param {AbortSignal} left */
export async function playPage(id, left) {
  const saved = loadGame(id);
  if (!saved)
    throw new Error("this browser has no such game; to bring one from another, save it there and load it here");
  const { spec, steps } = saved;
  const [card, offers, start, end] = await Promise.all([
    api.cardOf(spec),
    api.agents(spec),
    api.position({ spec, steps: [], known: 0 }),
    api.position({ spec, steps, known: 0 }),
  ]);
  const page = new PlayPage(saved, card, offers, start.scene, end, left);
  page.show(false);
  page.resume();
  requestAnimationFrame(() => page.update());
  return page.element;
}

class PlayPage {
  /**
   * @param {Saved} saved @param {Card} card @param {Offers} offers @param {Scene} start @param {Frame} end
   * @param {AbortSignal} left
   */
  constructor(saved, card, offers, start, end, left) {
    const game = (this.game = new Game(saved, end, offers, this, left));
    const update = () => this.update();
    this.analysis = new Analysis(game, offers, update);
    /** Why the last click on the board did nothing. */
    this.refusal = "";
    this.board = new Board(end.scene, {
      play: (token) => game.play(token),
      foresee: (token) => game.foresee(token),
      clicked: (spot, isStray) => this.clicked(spot, isStray),
      isPresent: () => game.isAtEnd && !game.outcome,
    });
    this.moves = new MoveList(this.analysis);
    this.estimate = new EstimateBar();
    this.tools = new Tools(this.analysis, offers, () => this.flip(), update);
    /** The player whose card is below the board. @type {0 | 1} */
    this.near = game.people.length === 1 ? game.people[0] : 0;
    this.isFlipped = this.near === 1 && hasEnds(start);
    this.isUpright = fitsBetterUpright(start);
    /** The position that the board has finished showing, and the one whose steps it offers. @type {Frame | null} */
    this.settled = null;
    /** @type {Frame | null} */
    this.offered = null;
    addEventListener("resize", () => this.resize(start), { signal: left });
    addEventListener("pagehide", () => this.remember(), { signal: left });
    left.addEventListener("abort", () => this.remember());

    const part = (/** @type {string} */ name) => html("div", { class: name });
    const parts = (this.parts = {
      far: part("far"),
      near: part("near"),
      status: html("div", { class: "status", role: "status" }),
      dice: part("dice"),
      notes: part("notes"),
      series: part("score"),
      lines: part("lines"),
      review: part("review"),
      call: part("call"),
    });
    const { tools, board } = this;
    board.element.append(parts.call);
    const options = saved.spec.split(":")[1]?.replaceAll(",", ", ");
    const again = html("a", { href: `#/new/${saved.series.spec}` }, "New game");
    const title = html(
      "header",
      {},
      html("h1", {}, card.title),
      again,
      options && html("p", { class: "muted" }, options),
    );
    const note = html("p", { class: "variation" }, variation(card, saved.spec));
    const rules = html("details", { open: innerWidth >= 1180 }, html("summary", {}, "Rules"), note, rulePage(card));
    const below = html("div", { class: "below" }, parts.status, parts.dice, board.buttons);
    this.element = html(
      "div",
      { class: isLong(start) ? "play long" : "play" },
      html("section", { class: "middle" }, board.element, below),
      html(
        "section",
        { class: "side" },
        parts.far,
        html(
          "div",
          { class: "panel sheet" },
          this.estimate.element,
          this.moves.element,
          tools.history,
          tools.main,
          parts.lines,
          parts.review,
        ),
        parts.near,
        html("div", { class: "extras" }, parts.series, tools.settings, tools.more, tools.entry),
      ),
      html("section", { class: "about panel" }, title, parts.notes, rules),
    );
    leaveRoomFor(below, this.element, left);
  }

  /** Goes on with the game, and shows it as this tab last did. */
  resume() {
    const { game, analysis } = this;
    const view = loadView(game.saved.id);
    game.wantsPause = view?.isPaused ?? false;
    game.proceed();
    if (view?.time !== game.saved.time || !view.review) return;
    analysis.beginReview(view.review);
    game.visit(view.cursor);
  }

  remember() {
    const [{ saved, cursor, isPaused }, { review, isReviewing }] = [this.game, this.analysis];
    saveView({ id: saved.id, time: saved.time, cursor, isPaused, review: review && isReviewing ? [...review.steps] : null });
  }

  /** @param {number | null} spot @param {boolean} isStray Whether the click is no part of any step. */
  clicked(spot, isStray) {
    const { game } = this;
    if (!game.isAtEnd && !game.outcome && !this.analysis.isReviewing) return void game.visit(game.log.length);
    this.refusal = isStray ? refusal(game, spot) : "";
    this.update();
  }

  flip() {
    [this.isFlipped, this.near] = [!this.isFlipped, this.near === 0 ? 1 : 0];
    this.show(false);
  }

  /** @param {Scene} start */
  resize(start) {
    // A phone's keyboard changes the height too, and that must not turn the board.
    if (this.isUpright === fitsBetterUpright(start) || document.activeElement === this.tools.entry) return;
    this.isUpright = !this.isUpright;
    this.show(false);
  }

  /** @param {boolean} isNext */
  async show(isNext) {
    const { game, board } = this;
    const frame = game.shown;
    const isStill = !isNext || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const turns = 2 * Number(this.isFlipped) + (this.isUpright ? uprightTurns(frame.scene) : 0);
    const last = latestTurn(game, ({ actor }) => actor !== "chance");
    [this.settled, this.offered, this.refusal] = [null, null, ""];
    const shown = board.show(frame.scene, turns, last, isStill ? 0 : preferences.pace, frame.actor !== "chance");
    // The tallies would give away how a shot ends.
    if (!frame.scene.table) this.update();
    await shown;
    if (frame !== game.shown) return;
    this.settled = frame;
    const news = frame.outcome ? standing(game) : frame.actor !== "chance" && frame.scene.announcement;
    // The banner would cover the winning line.
    if (isNext && news && frame.scene.decisive.length === 0) {
      const call = html("mark", {}, capitalised(news));
      call.addEventListener("animationend", () => call.remove());
      this.parts.call.replaceChildren(call);
    }
    this.update();
  }

  update() {
    const { game, analysis, board, parts, near } = this;
    const offered = game.isPersonsTurn && game.isAtEnd ? this.settled : null;
    if (offered !== this.offered) board.offer(offered !== null);
    this.offered = offered;
    if (this.settled) board.advise(analysis.pointers);
    refill(parts.far, playerCard(game, near === 0 ? 1 : 0));
    refill(parts.near, playerCard(game, near));
    refill(parts.status, ...statusLines(analysis, this.refusal));
    refill(parts.dice, ...sticks(game));
    refill(parts.notes, ...notes(game));
    refill(parts.series, scoreboard(game), nextLevel(game));
    refill(parts.lines, bestLines(analysis));
    refill(parts.review, ...reviewPanel(analysis));
    this.estimate.element.hidden = !preferences.estimate && !analysis.isReviewing;
    this.estimate.update(analysis);
    this.moves.update();
    this.tools.update();
    analysis.follow();
  }
}

/**
 * Tells the style sheet how much room the status needs. The board keeps its size from turn to turn, as that room is
 * given back only by a problem that has passed.
 * @param {HTMLElement} below @param {HTMLElement} page @param {AbortSignal} left
 */
function leaveRoomFor(below, page, left) {
  let [width, tallest] = [0, 0];
  const measure = () => {
    const problems = [...below.querySelectorAll(".problem")].reduce((sum, line) => sum + line.clientHeight, 0);
    tallest = Math.max(width === innerWidth ? tallest : 0, below.offsetHeight - problems);
    width = innerWidth;
    page.style.setProperty("--below", `${Math.max(tallest, below.offsetHeight)}px`);
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  observer.observe(below);
  left.addEventListener("abort", () => observer.disconnect());
}
