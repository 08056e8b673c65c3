// A field for one line of markup. The browser does the typing, so every keyboard and input method works.
// Pasting and undoing are ours, since the browser's would bring in HTML and lose track of our changes.

import { fill, h } from "./dom.js";
import { escape, leaves, offsetOf, rangeOf, render, TAG } from "./markup.js";

const PAUSE = 800; // milliseconds between two keys, that start a new step to undo
const NATIVE = /^(delete|insert(Text|ReplacementText|.*Composition.*)$)/;

export class Field {
  value = "";
  #past = [];
  #future = [];
  #lastKey = { time: 0, type: "" };
  #selection = { start: 0, end: 0 };

  /** `tags()` gives those that pasted text may bring in. Any other stays text. */
  constructor(language, { label, tags, onchange }) {
    this.onchange = onchange;
    this.tags = tags;
    this.element = h("span.field", {
      ...{ contenteditable: "true", role: "textbox", "aria-label": label, lang: language.attributes.lang },
      spellcheck: "false", // some browsers would send the text away to be checked
      onbeforeinput: (event) => this.#beforeInput(event),
      oninput: (event) => this.#input(event),
      oncompositionend: () => this.#tidy(),
      onkeydown: (event) => this.#key(event),
      onpaste: (event) => this.#paste(event),
      oncopy: (event) => this.#copy(event),
      oncut: (event) => (this.#copy(event), this.insert("")),
      onblur: () => this.selection,
    });
  }

  get focused() {
    return document.activeElement === this.element;
  }

  /** The selection, or the last that the field had. */
  get selection() {
    const selection = getSelection();
    if (selection.rangeCount && this.element.contains(selection.anchorNode)) {
      const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
      this.#selection = {
        start: offsetOf(this.element, startContainer, startOffset),
        end: offsetOf(this.element, endContainer, endOffset),
      };
    }
    return this.#selection;
  }

  get atEnd() {
    return this.selection.start >= this.value.length;
  }

  focus(selection = this.#selection) {
    this.#selection = selection;
    this.element.focus({ preventScroll: true });
    const range = rangeOf(this.element, selection);
    getSelection().setBaseAndExtent(
      range.startContainer,
      range.startOffset,
      range.endContainer,
      range.endOffset,
    );
  }

  /** Start afresh, with nothing to undo. */
  reset(value) {
    this.#past = [];
    this.#future = [];
    this.#show(value, value.length);
  }

  /** Show a text that is not the translator's doing. Undoing brings theirs back. */
  show(value, caret = value.length) {
    this.#record();
    this.#show(value, caret);
  }

  replace({ start, end }, markup) {
    this.show(this.value.slice(0, start) + markup + this.value.slice(end), start + markup.length);
    this.focus();
    this.onchange();
  }

  insert(markup) {
    this.replace(this.selection, markup);
  }

  #show(value, caret) {
    this.value = value;
    fill(this.element, render(value));
    this.#selection = { start: caret, end: caret };
    if (this.focused) this.focus();
  }

  #record(type = "") {
    const time = performance.now();
    if (!type || type !== this.#lastKey.type || time - this.#lastKey.time > PAUSE)
      this.#past.push(this.#state());
    this.#lastKey = { time, type };
    this.#future = [];
  }

  #state() {
    return [this.value, this.selection.end];
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#state());
    this.#lastKey.type = "";
    this.#show(...from.pop());
    this.onchange();
  }

  #key(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const letter = letterOf(event);
    if (letter !== "z" && letter !== "y") return;
    event.preventDefault();
    if (letter === "z" && !event.shiftKey) this.#travel(this.#past, this.#future);
    else this.#travel(this.#future, this.#past);
  }

  #beforeInput(event) {
    if (NATIVE.test(event.inputType) && event.inputType !== "deleteByDrag") {
      if (event.data === " ") this.#lastKey.type = "";
      return this.#record(event.inputType);
    }
    event.preventDefault();
    if (event.inputType === "historyUndo") this.#travel(this.#past, this.#future);
    if (event.inputType === "historyRedo") this.#travel(this.#future, this.#past);
  }

  #input(event) {
    this.element.normalize();
    const written = ([node, text]) => (node.nodeType === Node.TEXT_NODE ? text.replace(TAG, escape) : text);
    this.value = [...leaves(this.element)].map(written).join("");
    if (!event.isComposing) this.#tidy();
    this.onchange();
  }

  /** Draw the value again if the browser has left a line break or a span, or if typing looked like a tag. */
  #tidy() {
    const growth =
      this.value.length - [...leaves(this.element)].reduce((sum, [, text]) => sum + text.length, 0);
    if (growth || this.element.querySelector(":not(img.tag)"))
      this.#show(this.value, this.selection.end + growth);
  }

  #paste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
    const known = this.tags();
    const line = text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
    if (line) this.insert(line.replace(TAG, (tag) => (known.includes(tag) ? tag : escape(tag))));
  }

  #copy(event) {
    event.preventDefault();
    const { start, end } = this.selection;
    if (end > start) event.clipboardData.setData("text/plain", this.value.slice(start, end));
  }
}

/** A shortcut's key: by its letter on a Latin keyboard, and by its place on a Dari or Pashto one. */
export function letterOf(event) {
  if (/^[a-z,.]$/i.test(event.key)) return event.key.toLowerCase();
  const place = event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
  return place ?? { Comma: ",", Period: "." }[event.code] ?? event.key;
}
