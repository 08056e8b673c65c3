// The rows of segments. They come in blocks, and only the blocks near the window hold any elements.

import { fill, h } from "../common/dom.js";
import { render } from "../common/markup.js";
import { stateOf, textOf } from "./work.js";

const BLOCK = 12; // rows
const STATES = {
  new: "Draft",
  typed: "Typed",
  held: "Held",
  confirmed: "Confirmed",
  reviewed: "Reviewed",
  conflict: "Conflict",
};

export class Grid {
  segments = [];
  #rows = new Map();
  #inSight = new Set();
  #blocks = [];
  #find = null;
  #open = {};

  constructor(project, { onpick, onscroll }) {
    this.project = project;
    this.onpick = onpick;
    this.body = h("div", { role: "rowgroup" });
    const titles = ["#", project.source.name, project.target.name, "State"];
    const head = h(
      "div.row.head",
      { role: "row" },
      titles.map((title) => h("div", { role: "columnheader" }, title)),
    );
    this.element = h("div.grid", { role: "table", "aria-label": "Segments", tabindex: -1 }, head, this.body);
    this.nearness = new IntersectionObserver(
      (entries) => entries.forEach((it) => (it.isIntersecting ? this.#fill(it.target) : this.#empty(it))),
      { root: this.element, rootMargin: "100% 0px" },
    );
    this.sight = new IntersectionObserver(
      (entries) => {
        for (const it of entries) this.#inSight[it.isIntersecting ? "add" : "delete"](it.target.segment);
        onscroll();
      },
      { root: this.element, rootMargin: "0px 0px 30%" },
    );
  }

  /** In the document's order. */
  get inSight() {
    return [...this.#inSight].filter((it) => this.#rows.has(it)).sort((a, b) => a.number - b.number);
  }

  /** `find` gives the marks of a search. */
  show(segments, find) {
    this.close();
    this.segments = segments;
    this.#find = find;
    this.#rows.clear();
    this.#inSight.clear();
    this.#open = {};
    this.#blocks = [];
    const perLine = Math.max(20, (this.element.clientWidth - 190) / 15);
    for (let start = 0; start < segments.length; start += BLOCK) {
      const block = h("div.block");
      block.segments = segments.slice(start, start + BLOCK);
      const lines = block.segments.reduce((sum, { source }) => sum + Math.ceil(source.length / perLine), 0);
      block.style.height = `${29 * lines + 17 * block.segments.length}px`; // a guess, until it is drawn
      this.#blocks.push(block);
      this.nearness.observe(block);
    }
    this.element.ariaRowCount = segments.length + 1;
    fill(this.body, segments.length ? this.#blocks : h("p.empty", "No segment matches."));
  }

  close() {
    this.nearness.disconnect();
    this.sight.disconnect();
  }

  #fill(block) {
    if (!block || block.firstChild) return;
    const first = BLOCK * this.#blocks.indexOf(block) + 2;
    fill(
      block,
      block.segments.map((segment, index) => this.#row(segment, first + index)),
    );
    block.style.height = "";
  }

  #empty({ target: block, boundingClientRect }) {
    if (!block.firstChild || block.segments.includes(this.#open.segment)) return;
    block.style.height = `${boundingClientRect.height}px`;
    for (const row of block.children) {
      this.sight.unobserve(row);
      this.#rows.delete(row.segment);
      this.#inSight.delete(row.segment);
    }
    block.replaceChildren();
  }

  #row(segment, index) {
    const { source, target } = this.project;
    const cell = { role: "cell" };
    const row = h(
      `div.row.${segment.kind === "heading" ? "heading" : ""}`,
      { role: "row", "aria-rowindex": index, onclick: (event) => this.onpick(segment, event) },
      h("div.number", { role: "rowheader" }, segment.number),
      h(
        "div.source.text",
        { ...cell, ...source.attributes },
        render(segment.source, this.#find?.(segment.source)),
      ),
      h("div.target.text", { ...cell, ...target.attributes }),
      h("div.state", cell),
    );
    row.segment = segment;
    this.#rows.set(segment, row);
    this.sight.observe(row);
    this.update(segment);
    return row;
  }

  update(segment) {
    const row = this.#rows.get(segment);
    if (!row) return;
    const [, , target, status] = row.children;
    const state = stateOf(segment);
    const recalled = state === "new" && segment.draft?.phrases[0]?.origin === "memory";
    const issues = segment.issues?.map(({ message }) => message).join(" ");
    row.dataset.state = state;
    fill(
      status,
      h(`span.badge.${state}`, recalled ? "Memory" : STATES[state]),
      issues && h("span.flag", { title: issues }, "Check"),
      segment.author && state !== "typed" && h("bdi.author", { title: segment.author }, segment.author),
    );
    if (segment === this.#open.segment) return;
    const { text, phrases } =
      state === "new" ? (segment.draft ?? { text: "", phrases: [] }) : { text: textOf(segment) };
    fill(target, render(text, phrases?.filter(({ kind }) => kind) ?? this.#find?.(text)));
  }

  /** Put the editor into a segment's row, and return the row's source cell. */
  open(segment, editor) {
    const last = this.#open;
    const at = Math.floor(this.segments.indexOf(segment) / BLOCK);
    for (const near of [at - 1, at, at + 1]) this.#fill(this.#blocks[near]); // so that the scroll ends true
    const row = this.#rows.get(segment);
    this.#open = { segment, row };
    last.row?.removeAttribute("aria-current");
    row.ariaCurrent = "true";
    fill(row.children[2], editor);
    this.update(last.segment);
    return row.children[1];
  }

  reveal() {
    this.#open.row?.scrollIntoView({ block: "nearest" });
  }
}
