// Making elements. Text goes in as text, never as markup.

/**
 * @typedef {Node | string | number | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of its name.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (typeof child === "number" ? String(child) : child || [])));
}

/**
 * Like `fill`, but it leaves an element that would look the same alone, so that focus and clicks on it survive.
 * @param {Element} element @param {Child[]} children
 */
export function refill(element, ...children) {
  const draft = html("div", {}, ...children);
  if (draft.innerHTML !== element.innerHTML) element.replaceChildren(...draft.childNodes);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The same work, which is not begun again while it is under way. @param {() => unknown} work */
export function oneAtATime(work) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await work();
    } finally {
      isBusy = false;
    }
  };
}

/** @param {string} label @param {() => unknown} click @param {Attributes} attributes */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click: oneAtATime(click), ...attributes }, label);
}

/** @param {string} label @param {HTMLElement} input */
export function field(label, input) {
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/** Opens a dialog, which removes itself when it closes. @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const dialog = html("dialog", { "aria-label": title });
  dialog.addEventListener("close", () => dialog.remove());
  const close = button("×", () => dialog.close(), { class: "plain close", "aria-label": "Close" });
  fill(dialog, html("h2", {}, title), ...children, close);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

let toastTimer = 0;

/** Says something for a few seconds. @param {string} text */
export function toast(text) {
  const element = /** @type {HTMLElement} */ (document.getElementById("toast"));
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), 5000);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {unknown} error */
export function messageOf(error) {
  return capitalised(error instanceof Error ? error.message : String(error));
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
