// The suggestion after the typing, and what is known of each phrase in the two together.

import { quietly } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { carry, highlight, offsetOf, render } from "../common/markup.js";
import { placePhrases } from "./drafts.js";

// A word or one other sign, with the tags around it and a space after it.
const WORD = /^\s*(?:<\/?[a-z]+\d+\/?>)*(?:[\p{L}\p{M}\p{N}\p{Cf}]+|\S)?(?:<\/[a-z]+\d+>)* ?/iu;
const CLOSING = /^[.,;:!?)،؛؟]$/;
const UNSPACED = /^(?:<[^<>]+>)*(?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])/u;

export class Suggestion {
  element = h("span.suggestion");
  rest = "";
  phrases = []; // placed in the typing and the rest together
  #whole = "";
  #offer = { text: "", phrases: [] }; // the last full sentence from the server
  #settled = true; // the rest follows from the typing, and may be taken
  #wanted = false;
  #asking = false;
  #spaced = false; // the typing ends in a space that was taken, not typed

  constructor(project, field, onchange) {
    Object.assign(this, { project, field, onchange });
  }

  open(segment) {
    this.segment = segment;
    this.#spaced = false;
    this.phrases = [];
    this.#offer = { text: "", phrases: [] };
    this.dismiss();
    if (segment.draft) this.redraft();
  }

  /** The segment has a new draft. It replaces a suggestion, and never the typing. */
  redraft() {
    const { draft } = this.segment;
    const typed = this.field.value;
    if (!typed || (draft.text.startsWith(typed) && this.segment.translation === null)) this.#adopt(draft);
    else if (!this.phrases.length) this.#draw(draft.text.startsWith(typed) ? "" : this.rest, draft);
  }

  /** The typing has changed. */
  follow() {
    this.#spaced = false;
    const typed = this.field.value;
    if (!typed && this.segment.draft) return this.#adopt(this.segment.draft);
    if (!this.field.atEnd && !this.rest) return this.dismiss();
    if (this.#offer.text.startsWith(typed)) {
      this.#adopt(this.#offer);
      // The engine takes most care over the very next word, and doubts one that is typed past. So ask again.
      if (!this.rest || this.#offer.phrases[0]?.origin === "memory") return;
    } else {
      // Until the answer comes, the later words stay where they are, so that the line does not flicker.
      this.#settled = false;
      this.#draw(this.field.atEnd ? this.rest.replace(/^\S*/, "") : this.rest);
    }
    this.#wanted = true;
    this.#ask();
  }

  async #ask() {
    if (this.#asking) return;
    this.#asking = true;
    const { segment } = this;
    const prefix = this.field.value;
    const answer = await quietly(
      this.project.api.post("/complete", { source: segment.source, prefix, markup: true }),
    );
    this.#asking = false;
    if (!this.#wanted) return;
    if (segment === this.segment) {
      if (!answer) return this.#settled || this.dismiss();
      const text = prefix + answer.rest;
      if (this.field.value.startsWith(prefix) && text.startsWith(this.field.value)) {
        return this.#adopt({ text, phrases: placePhrases(text, answer.phrases) });
      }
    }
    this.#ask();
  }

  #adopt(offer) {
    this.#offer = offer;
    this.#settled = true;
    this.#wanted = false;
    this.#draw(offer.text.slice(this.field.value.length), offer);
  }

  dismiss() {
    this.#settled = true;
    this.#wanted = false;
    this.#draw("");
  }

  /** An offer's phrases take over from the first one that the typing does not cover already. */
  #draw(rest, offer) {
    const typed = this.field.value;
    const whole = typed + rest;
    this.phrases = carry(this.phrases, this.#whole, whole);
    if (offer) {
      const fresh = carry(offer.phrases, offer.text, whole);
      const kept = this.phrases.filter(
        ({ end }) => end <= Math.min(typed.length, fresh[0]?.start ?? Infinity),
      );
      this.phrases = [...kept, ...fresh];
    }
    this.rest = rest;
    this.#whole = whole;
    const marks = this.phrases.filter(({ kind }) => kind);
    const ahead = marks.map(({ start, end, kind }) => ({
      start: start - typed.length,
      end: end - typed.length,
      kind,
    }));
    fill(this.element, render(rest, ahead));
    for (const name of ["unknown", "doubtful"]) {
      highlight(
        name,
        this.field.element,
        marks.filter(({ kind, start }) => kind === name && start < typed.length),
      );
    }
    this.onchange();
  }

  takeWord() {
    const tags = this.rest.match(UNSPACED)?.[0];
    if (tags === undefined) return this.#take(this.rest.match(WORD)[0]);
    const [{ segment }] = new Intl.Segmenter(this.project.target.code, { granularity: "word" }).segment(
      this.rest.slice(tags.length),
    );
    this.#take(tags + segment);
  }

  takeRest() {
    this.#take(this.rest);
  }

  #take(markup) {
    const end = this.field.value.length;
    if (!markup || !this.#settled) return;
    this.field.replace({ start: end, end }, markup);
    this.#spaced = markup.endsWith(" ");
  }

  /** Punctuation takes the place of the space that came with the last word. Returns whether it did. */
  punctuate(sign) {
    const end = this.field.value.length;
    if (!(this.#spaced && this.field.atEnd && CLOSING.test(sign))) return false;
    this.field.replace({ start: end - 1, end }, sign);
    return true;
  }

  /** The offset of a place in the suggestion, counted from the start of the typing. */
  offsetOf(node, offset) {
    return this.field.value.length + offsetOf(this.element, node, offset);
  }

  phraseAt(offset) {
    const ahead = offset >= this.field.value.length && this.rest;
    return this.phrases.find(({ start, end }) => (ahead ? offset < end : start <= offset && offset <= end));
  }
}
