// The open segment's target cell: the field, the suggestion after it, the checks, and any conflict.

import { button, debounce, fill, h, isolated } from "../common/dom.js";
import { Field } from "../common/field.js";
import { escape, render, tagsOf } from "../common/markup.js";
import { Checks } from "./checks.js";
import { Suggestion } from "./suggestion.js";
import { stateOf, textOf } from "./work.js";

const PAGE = { dir: "ltr", lang: "en" }; // for the page's own words, within a cell of another language

export class Editor {
  #conflict = h("div.conflict", { ...PAGE, role: "alert" });
  #shownConflict;
  #known = ""; // the segment's text when it was last shown or typed
  #shrink = debounce(() => (this.line.style.minHeight = ""), 1500);
  #escaped = false;
  #clicked = {}; // a place in the suggestion, and the text that it was in

  /** `onphrase` hears which phrase the caret is in, and `onleave` of an arrow key past the first or last line. */
  constructor(project, work, { toolbar, onphrase, onleave }) {
    Object.assign(this, { project, work, onphrase, onleave });
    this.field = new Field(project.target, {
      label: "Translation",
      tags: () => tagsOf(this.segment.source),
      onchange: () => this.#typed(),
    });
    this.suggestion = new Suggestion(project, this.field, () => this.pointAtCaret());
    this.suggestion.element.id = "suggestion";
    this.field.element.setAttribute("aria-describedby", "suggestion");
    this.field.element.addEventListener("keydown", (event) => this.#key(event));
    this.field.element.addEventListener("beforeinput", (event) => {
      if (event.inputType === "insertText" && this.suggestion.punctuate(event.data)) event.preventDefault();
    });
    this.checks = new Checks(project, this.field, this.suggestion);
    this.line = h(
      "div.line",
      { onmousedown: (event) => this.#press(event) },
      this.field.element,
      this.suggestion.element,
    );
    this.element = h(
      "div.editor",
      this.line,
      this.#conflict,
      h("div.below", PAGE, this.checks.element, toolbar),
    );
  }

  open(segment) {
    this.segment = segment;
    this.#known = textOf(segment);
    this.#escaped = false;
    this.line.style.minHeight = "";
    this.field.reset(this.#known);
    this.suggestion.open(segment);
    this.checks.open(segment);
    this.update();
  }

  /** Show what has changed in the segment. Its text differs only if someone else wrote it and we did not. */
  update() {
    const { segment } = this;
    if (textOf(segment) !== this.#known) {
      const unchanged = textOf(segment) === this.field.value.trim() && stateOf(segment) !== "new";
      this.#known = textOf(segment);
      if (!unchanged) this.field.show(this.#known);
      if (this.#known) this.suggestion.dismiss();
      else this.suggestion.follow();
      this.checks.follow();
    }
    if (segment.conflict === this.#shownConflict) return;
    this.#shownConflict = segment.conflict;
    fill(this.#conflict, segment.conflict && this.#describeConflict(segment));
  }

  #describeConflict(segment) {
    const { typing, translation, author } = segment.conflict;
    const choose = (keepMine) => () => (this.field.focus(), this.work.resolve(segment, { keepMine }));
    const confirmed = typing === null && translation !== null;
    const theirs = typing ?? translation;
    return [
      h(
        "strong",
        confirmed ? [isolated(author), " has confirmed"] : "Someone has changed",
        " this segment meanwhile.",
      ),
      theirs ? this.project.target.block(render(theirs)) : h("p.muted", "It is empty now."),
      h("div.buttons", button("Keep mine", choose(true)), button("Take theirs", choose(false))),
    ];
  }

  redraft() {
    this.suggestion.redraft();
    this.checks.follow();
  }

  #typed() {
    this.#escaped = false;
    this.line.style.minHeight = `${this.line.offsetHeight}px`; // so that the rows below do not jump about
    this.#shrink();
    this.#known = this.field.value;
    this.work.type(this.segment, this.field.value);
    this.suggestion.follow();
    this.checks.follow();
  }

  /** What a confirmation saves: the typing alone, or the draft if nothing has been typed. */
  get text() {
    return (this.field.value || this.suggestion.rest).trim();
  }

  #key(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (event.key === "Tab" && !this.#escaped) this.suggestion.takeWord();
    else if (event.key === "Enter") this.suggestion.takeRest();
    else if (event.key === "Escape") this.suggestion.dismiss();
    else if (event.key === "ArrowDown" && this.#onEdge("bottom")) this.onleave(1);
    else if (event.key === "ArrowUp" && this.#onEdge("top")) this.onleave(-1);
    else return;
    this.#escaped = event.key === "Escape"; // the next Tab leaves the field
    event.preventDefault();
  }

  #onEdge(side) {
    const caret = getSelection().getRangeAt(0).getClientRects()[0];
    if (!caret) return side === "top" ? this.field.selection.start === 0 : this.field.atEnd; // beside a tag
    return Math.abs(caret[side] - this.field.element.getBoundingClientRect()[side]) < caret.height / 2;
  }

  #press(event) {
    if (this.field.element.contains(event.target) || event.button) return;
    event.preventDefault();
    const place = document.caretPositionFromPoint?.(event.clientX, event.clientY);
    const within = place && this.suggestion.element.contains(event.target);
    const offset = within
      ? this.suggestion.offsetOf(place.offsetNode, place.offset)
      : this.field.value.length;
    if (within && !this.field.value) {
      // A click into a draft lets it be edited in place. It stays a draft until it is changed.
      this.field.show(this.suggestion.rest, offset);
      this.suggestion.follow();
      return this.field.focus();
    }
    this.field.focus({ start: this.field.value.length, end: this.field.value.length });
    this.#clicked = { offset, whole: this.field.value + this.suggestion.rest, typed: this.field.value };
    this.pointAtCaret();
  }

  pointAtCaret() {
    const { offset, whole, typed } = this.#clicked;
    const stands = this.field.atEnd && typed === this.field.value && whole === typed + this.suggestion.rest;
    this.onphrase(this.suggestion.phraseAt(stands ? offset : this.field.selection.start));
  }

  /** Put a text in a phrase's place, with the tags that were there. Any suggestion before it is taken too. */
  replacePhrase({ start, end }, text) {
    const typed = this.field.value.length;
    const whole = this.field.value + this.suggestion.rest;
    const from = Math.min(start, typed);
    const markup = whole.slice(from, start) + escape(text) + tagsOf(whole.slice(start, end)).join("");
    this.field.replace({ start: from, end: Math.min(end, typed) }, markup);
  }

  replaceAll(markup) {
    this.field.replace({ start: 0, end: this.field.value.length }, markup);
  }

  /** Insert the source's first tag that the typing lacks. A pair goes around any selection. */
  insertTag() {
    const missing = tagsOf(this.segment.source);
    for (const tag of tagsOf(this.field.value))
      if (missing.includes(tag)) missing.splice(missing.indexOf(tag), 1);
    if (!missing.length) return;
    const { start, end } = this.field.selection;
    const closing = end > start && missing.find((tag) => tag === missing[0].replace("<", "</"));
    this.field.insert(missing[0] + this.field.value.slice(start, end) + (closing || ""));
  }
}
