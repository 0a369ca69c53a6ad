// Games as records: saving one to a file, and loading one from a file or from pasted text.

/** @import {Saved} from "./types.js" */
import * as api from "./api.js";
import { button, html, messageOf, openDialog, toast } from "./dom.js";
import { person, toldApart } from "./seating.js";
import { beginGame } from "./storage.js";

/** Well under the server's limit, and far above any one game. */
const MOST_BYTES = 900_000;

/** @param {Saved} saved */
export function openSaver({ spec, steps }) {
  const record = [spec, ...steps].join(" ");
  const text = html("textarea", { rows: 6, readonly: true, "aria-label": "Record" }, record);
  const href = URL.createObjectURL(new Blob([`${record}\n`], { type: "text/plain" }));
  const download = html("a", { class: "button primary", href, download: `${spec.split(":")[0]}.txt` }, "Download");
  const copy = button("Copy", async () => {
    text.select();
    // The clipboard is closed to pages that come over a network without encryption.
    const copied = await navigator.clipboard?.writeText(record).then(
      () => true,
      () => false,
    );
    copy.textContent = copied ? "Copied" : "Press Ctrl-C";
  });
  const about = html("p", {}, "Load reads this line back, and so do the commands replay, analyse and play.");
  const dialog = openDialog("Save the game", about, text, html("div", { class: "buttons" }, download, copy));
  dialog.addEventListener("close", () => URL.revokeObjectURL(href));
}

export function openLoader() {
  const text = html("textarea", {
    rows: 6,
    "aria-label": "Record",
    placeholder: "hex:size=7 d4 c5",
    spellcheck: "false",
  });
  const file = html("input", { type: "file", "aria-label": "A file of records" });
  const problem = html("p", { class: "problem", role: "alert" });
  const load = async () => {
    try {
      const opened = await api.open(text.value.slice(0, MOST_BYTES));
      if (opened.more) toast("There was more than one record, and this is the first.");
      beginGame(opened, toldApart([person(), person()]), 0);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  };
  file.addEventListener("change", async () => {
    if (!file.files?.length) return;
    text.value = decoded(new Uint8Array(await file.files[0].slice(0, MOST_BYTES).arrayBuffer()));
    await load();
  });
  const buttons = html("div", { class: "buttons" }, button("Load", load, { class: "primary" }), file);
  openDialog("Load a game", html("p", {}, "Paste a record, or choose a file."), text, problem, buttons);
}

/** @param {Uint8Array} bytes */
function decoded(bytes) {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
