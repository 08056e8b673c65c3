// The checks and the spelling of the open segment, shown under its field.

import { latestOnly, quietly } from "../common/api.js";
import { button, debounce, dialog, fill, h } from "../common/dom.js";
import { carry, escape, highlight, locate, plain } from "../common/markup.js";

const MOST_WORDS = 6;

/** A check's message. It is English, and what it quotes may run the other way. */
export function issueText({ message }) {
  return message.split(/(?<=")([^" ][^"]*)(?=")/).map((part, index) => (index % 2 ? h("bdi", part) : part));
}

export class Checks {
  element = h("ul.checks", { "aria-label": "Checks" });
  #latest = latestOnly();
  #misspelt = [];
  #text = "";
  #later = debounce(() => this.run(), 400);

  constructor(project, field, suggestion) {
    Object.assign(this, { project, field, suggestion });
  }

  open(segment) {
    this.segment = segment;
    this.#misspelt = [];
    fill(this.element);
    this.follow();
  }

  follow() {
    this.#misspelt = carry(this.#misspelt, this.#text, this.field.value);
    this.#text = this.field.value;
    highlight("misspelt", this.field.element, this.#misspelt);
    this.#later();
  }

  /** It checks the typing with the suggestion, since half a sentence lacks every later number and term. */
  run() {
    const { segment, field } = this;
    const typed = field.value;
    const target = typed + this.suggestion.rest;
    if (!plain(target).trim()) return fill(this.element);
    const asked = { source: segment.source, target, markup: true, key: segment.id };
    return this.#latest(quietly(this.project.api.post("/checks", asked)), ({ issues, misspellings }) => {
      if (segment !== this.segment || typed !== field.value) return;
      const place = locate(target);
      const words = misspellings.map(({ word, span }) => ({ word, ...place(span) }));
      this.#misspelt = words.filter(({ end }) => end <= typed.length);
      highlight("misspelt", field.element, this.#misspelt);
      const unsure = segment.draft?.doubtful_tags && target === segment.draft.text;
      const listed = [...new Set(this.#misspelt.map(({ word }) => word))].slice(0, MOST_WORDS);
      fill(
        this.element,
        issues.map((issue) => h("li", issueText(issue))),
        unsure && h("li", "Check where the tags stand."),
        listed.length > 0 &&
          h(
            "li.spelling",
            "Spelling:",
            listed.map((word) => this.#wordButton(word)),
          ),
      );
    });
  }

  #wordButton(word) {
    return button(this.project.target.inline(word), () => this.correct(word), { kind: "chip" });
  }

  /** By default, the doubtful word at the caret, or else the first. */
  async correct(word) {
    const caret = this.field.selection.start;
    word ??= (this.#misspelt.find(({ start, end }) => start <= caret && caret <= end) ?? this.#misspelt[0])
      ?.word;
    if (!word) return;
    const { api, target } = this.project;
    const nearest = await api.post("/spelling/suggest", { text: word });
    let chosen;
    const content = [
      h("p", "Neither the dictionary nor the team's translations have ", target.inline(word), "."),
      h(
        "div.chips",
        nearest.map((value) => h("button.chip", { value }, target.inline(value))),
      ),
    ];
    await dialog("Spelling", content, {
      accept: "Approve the word",
      run: (pressed) => (chosen = pressed.value) || api.post("/spelling/approve", { text: word }),
    });
    const wrong = this.#misspelt.find((it) => it.word === word);
    if (chosen && wrong) this.field.replace(wrong, escape(chosen));
    this.field.focus();
    await this.run();
  }
}
