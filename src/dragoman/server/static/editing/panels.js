// Beside the open segment: why the draft is as it is, the glossary's terms, and the memory's closest sentences.

import { latestOnly, quietly } from "../common/api.js";
import { button, debounce, fill, h, isolated } from "../common/dom.js";
import { escape, highlight, locate, marked, plain } from "../common/markup.js";
import { kindBadge } from "../common/terms.js";

const ORIGINS = {
  memory: "From the memory",
  glossary: "From the glossary",
  edit: "Learned from an edit",
  baseline: "From past translations",
  copied: "Copied from the source",
  transliterated: "Unknown, spelled by its sound",
  unknown: "Unknown word",
};
const CHOICES = 6;

export function panel(title, body, ...tools) {
  return h("section.panel", { "aria-label": title }, h("header", h("h2", title), tools), body);
}

/** A sentence pair from the memory, with who wrote it and where. */
export function showUse(project, use) {
  const origin = [
    use.author && isolated(use.author),
    use.reviewer && use.reviewer !== use.author && h("span", "reviewed by ", isolated(use.reviewer)),
    use.file && isolated(use.file),
  ];
  return h(
    "div.pair",
    project.source.block(marked(use.source, use.source_spans)),
    project.target.block(marked(use.target, use.target_spans)),
    h("div.origin", origin),
  );
}

export function chip(language, text, action) {
  return button(language.inline(text), action, { kind: "chip", onmousedown: keepFocus });
}

/** For a button that acts on the caret or the selection, and so must not take them away. */
export const keepFocus = (event) => event.preventDefault();

export class WhyPanel {
  #body = h("div");
  #latest = latestOnly();
  #later = debounce(() => this.#explain(), 120);
  #about;
  element = panel("Why this draft", this.#body);

  constructor(project, editor) {
    Object.assign(this, { project, editor });
  }

  show(segment, sourceCell, phrase) {
    highlight(
      "linked",
      sourceCell,
      phrase && phrase.origin !== "memory" ? [locate(segment.source)(phrase.source_span)] : [],
    );
    this.phrase = phrase;
    const about = JSON.stringify([segment.id, phrase?.source_span, phrase?.text, phrase?.edit]);
    if (about === this.#about) return;
    this.#about = about;
    this.segment = segment;
    this.#body.inert = true; // its buttons belong to the last phrase
    this.#later();
  }

  async #explain() {
    const { phrase, project } = this;
    const about = this.#about;
    const draw = (...content) => {
      if (about === this.#about) fill(this.#body, content).inert = false;
    };
    if (!phrase)
      return draw(h("p.muted", "Click a phrase of the draft to see where it came from, and what else fits."));
    const learned = ["memory", "edit", "baseline"].includes(phrase.origin);
    const asked = { text: plain(this.segment.source), span: phrase.source_span, edit: phrase.edit };
    const call = project.api.post("/phrase", { ...asked, translation: learned ? phrase.text : "" });
    await this.#latest(quietly(call), ({ choices, lesson }) => {
      const recalled = phrase.origin === "memory";
      const others = recalled ? [] : choices.filter((text) => text !== phrase.text).slice(0, CHOICES);
      const taught = lesson?.author ? ["Taught by ", isolated(lesson.author)] : ORIGINS[phrase.origin];
      draw(
        !recalled &&
          h("div.phrase", project.source.inline(phrase.source), project.target.inline(phrase.text)),
        h(
          "p.verdict",
          h("span", recalled ? ORIGINS.memory : taught),
          phrase.kind === "doubtful" && h("mark.doubtful", "doubtful"),
        ),
        others.length > 0 &&
          h(
            "div.chips",
            { role: "group", "aria-label": "Alternatives", dir: project.target.attributes.dir },
            others.map((text) =>
              chip(project.target, text, () => this.editor.replacePhrase(this.phrase, text)),
            ),
          ),
        lesson && showUse(project, recalled ? { ...lesson, source_spans: [], target_spans: [] } : lesson),
      );
    });
  }

  focus() {
    this.#body.querySelector("button")?.focus();
  }
}

export class TermsPanel {
  #body = h("div");
  #latest = latestOnly();

  constructor(project, editor, addButton) {
    Object.assign(this, { project, editor });
    this.element = panel("Glossary", this.#body, addButton);
  }

  show(segment, sourceCell) {
    const call = this.project.api.post("/glossary/find", { text: plain(segment.source) });
    return this.#latest(quietly(call), (hits) => {
      highlight("term", sourceCell, hits.map(({ span }) => span).map(locate(segment.source)));
      const entries = [...new Map(hits.map(({ entry }) => [entry.id, entry])).values()];
      fill(
        this.#body,
        entries.length
          ? entries.map((entry) => this.#entry(entry))
          : h("p.muted", "No term is in this segment."),
      );
    });
  }

  #entry({ source, targets, kind, note }) {
    const { project, editor } = this;
    const form = (text) =>
      kind === "forbidden"
        ? h("s", project.target.inline(text))
        : chip(project.target, text, () => editor.field.insert(escape(text)));
    return h(
      "div.term",
      h("span", project.source.inline(source), " ", kind !== "mandatory" && kindBadge(kind)),
      h("span.chips", targets.map(form)),
      note && h("bdi.note", note),
    );
  }
}

export class MatchesPanel {
  #body = h("div");
  #latest = latestOnly();
  #matches = [];
  element = panel("Matches", this.#body);

  constructor(project, editor) {
    Object.assign(this, { project, editor });
  }

  show(segment) {
    if (segment !== this.segment) {
      this.#matches = [];
      fill(this.#body);
    }
    this.segment = segment;
    const text = plain(segment.source);
    return this.#latest(quietly(this.project.api.post("/matches", { text })), (matches) => {
      this.#matches = matches;
      const shown = matches.map((match, index) => this.#match([...text], match, index));
      fill(this.#body, shown.length ? shown : h("p.muted", "The memory has nothing close."));
    });
  }

  /** The match's source, with its own words struck out and the segment's put in. */
  #match(letters, { source, target, score, differences, file }, index) {
    const theirs = [...source];
    const parts = [];
    let done = 0;
    for (const [ours, [start, end]] of differences) {
      const added = letters.slice(...ours).join("");
      parts.push(
        theirs.slice(done, start).join(""),
        end > start && h("del", theirs.slice(start, end).join("")),
      );
      if (added) parts.push(end > 0 && " ", h("ins", added), end === 0 && " ");
      done = Math.max(done, end);
    }
    const use = button(`Use (Ctrl+${index + 1})`, () => this.use(index), {
      kind: "plain",
      onmousedown: keepFocus,
    });
    return h(
      "div.pair",
      this.project.source.block(parts, theirs.slice(done).join("")),
      this.project.target.block(target),
      h("div.origin", h("strong.score", `${Math.floor(100 * score)}%`), file && isolated(file), use),
    );
  }

  use(index) {
    if (this.#matches[index]) this.editor.replaceAll(escape(this.#matches[index].target));
  }
}
