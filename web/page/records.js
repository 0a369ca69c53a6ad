// Games as records: saving one to a file, and loading one from a file or from pasted text.

/** @import {Opened, Saved, Source} from "./types.js" */
import * as api from "./api.js";
import { button, field, fill, html, messageOf, openDialog } from "./dom.js";
import { site } from "./host.js";
import { person, toldApart } from "./seating.js";
import { beginGame, loadGame } from "./storage.js";

/** In base 64 this is under the server's limit. It holds a year of WTHOR's games. */
const MOST_BYTES = 750_000;

/** @type {Record<string, string>} */
const FORMATS = {
  txt: "Tavola's record",
  jsonl: "JSON",
  pgn: "PGN",
  ggf: "GGF",
  obf: "Board string of the last position",
  sgf: "SGF",
  hexworld: "HexWorld link",
  psq: "Piskvork",
};

/** @param {Saved} saved @param {string[]} players @param {string | null} position The text of the position on view. */
export async function openSaver({ spec, steps, resigned, recorded }, players, position) {
  const result = resigned === null ? recorded : String(1 - resigned);
  const saved = await api.save({ spec, steps, result, resigned: resigned !== null, players });
  const files = saved.map(({ format, text }) => ({ name: FORMATS[format], ending: format, text }));
  if (position) files.push({ name: "The position on view", ending: "txt", text: `${position}\n` });

  const format = html("select", {}, ...files.map(({ name }) => html("option", {}, name)));
  const text = html("textarea", { rows: 8, readonly: true, "aria-label": "Record" });
  const download = html("a", { class: "button primary" }, "Download");
  const copy = button("Copy", async () => {
    text.select();
    // The clipboard is closed to pages that come over a network without encryption.
    const copied = await navigator.clipboard?.writeText(text.value).then(
      () => true,
      () => false,
    );
    copy.textContent = copied ? "Copied" : "Press Ctrl-C";
  });
  const show = () => {
    const file = files[format.selectedIndex];
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob([file.text], { type: "text/plain" }));
    download.download = `${spec.split(":")[0]}.${file.ending}`;
    [text.value, copy.textContent] = [file.text.trimEnd(), "Copy"];
  };
  format.addEventListener("change", show);
  show();
  const about = html("p", {}, "Load reads each of these back, and so do the commands replay, analyse and review.");
  const buttons = html("div", { class: "buttons" }, download, copy);
  const dialog = openDialog("Save the game", about, field("Format", format), text, buttons);
  dialog.addEventListener("close", () => URL.revokeObjectURL(download.href));
}

/** The game of the page on view, if it has one. */
function specOnView() {
  const [, page, argument = ""] = location.hash.split("/");
  const named = ["new", "edit"].includes(page) ? decodeURIComponent(argument) : null;
  return (page === "play" ? loadGame(argument)?.spec : named) ?? site.spec;
}

export async function openLoader() {
  const text = html("textarea", {
    rows: 6,
    "aria-label": "Record",
    placeholder: "hex:size=7 d4 c5",
    spellcheck: "false",
  });
  const file = html("input", { type: "file", "aria-label": "A file of records" });
  const problem = html("p", { class: "problem", role: "alert" });
  const game = html("select", {}, html("option", { value: "" }, "As the record says"));
  const choice = html("div", { class: "seat" });
  /** The file that was chosen, until the text is edited. @type {{bytes: string, isCut: boolean} | null} */
  let chosen = null;

  /** @param {number} [number] */
  const load = async (number) => {
    /** @type {Source} */
    const source = chosen ? { bytes: chosen.bytes } : { text: text.value.slice(0, MOST_BYTES) };
    try {
      problem.textContent = "";
      const opened = await api.read({ ...source, game: game.value || undefined, number });
      if (opened.games.length > 0) offer(opened.games);
      else begin(opened);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  };
  /** @param {string[]} games */
  const offer = (games) => {
    const options = games.map((line, index) => html("option", {}, `${index + 1}. ${line}`));
    const list = html("select", { "aria-label": "Which game" }, ...options);
    const note = chosen?.isCut && html("small", {}, "These are the first games of the file. The commands read it all.");
    const open = button("Open this game", () => load(list.selectedIndex), { class: "primary" });
    fill(choice, field(`${games.length} games`, list), note, html("div", {}, open));
  };
  text.addEventListener("input", () => {
    chosen = null;
    fill(choice);
  });
  file.addEventListener("change", async () => {
    const [picked] = file.files ?? [];
    if (!picked) return;
    const bytes = new Uint8Array(await picked.slice(0, MOST_BYTES).arrayBuffer());
    const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    [chosen, text.value] = [{ bytes: btoa(binary), isCut: picked.size > MOST_BYTES }, ""];
    fill(choice);
    await load();
  });
  const about = "Paste a record or a position, or choose a file: PGN, GGF, WTHOR, SGF, PSQ, a transcript or a link.";
  const buttons = html("div", { class: "buttons" }, button("Load", load, { class: "primary" }), file);
  openDialog("Load a game", html("p", {}, about), text, field("Game", game), problem, buttons, choice);

  const spec = specOnView();
  for (const { name, title } of await api.games()) {
    const isOnView = spec?.split(":")[0] === name;
    game.append(html("option", { value: isOnView ? spec : name, selected: isOnView }, title));
  }
}

/** @param {Opened} opened */
function begin(opened) {
  const [zero, one] = [0, 1].map((player) => ({ ...person(), name: opened.players?.[player] ?? person().name }));
  beginGame(opened, toldApart([zero, one]), 0);
}
