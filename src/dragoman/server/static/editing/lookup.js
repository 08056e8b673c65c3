// Searching the concordance and the dictionaries.

import { latestOnly } from "../common/api.js";
import { fill, form, h, isolated } from "../common/dom.js";
import { escape } from "../common/markup.js";
import { chip, showUse } from "./panels.js";

function searchPanel(label, ask, draw) {
  const input = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    dir: "auto",
    maxlength: 500,
  });
  const results = h("div.results", { "aria-live": "polite" });
  const latest = latestOnly();
  const run = (side) =>
    input.value.trim() && latest(ask(input.value, side), (found) => fill(results, draw(found)));
  return {
    element: h(
      "section.panel",
      form(".search", () => run(), input, h("button", "Search")),
      results,
    ),

    /** With no text, it waits for one. */
    search(text, side) {
      if (!text) return (input.select(), input.focus());
      input.value = text.slice(0, 500);
      return run(side);
    },
  };
}

export function concordancePanel(project) {
  return searchPanel(
    "Words in either language",
    (text, side) => project.api.post("/concordance", { text, side }),
    (uses) =>
      uses.length ? uses.map((use) => showUse(project, use)) : h("p.muted", "No sentence has these words."),
  );
}

export function dictionaryPanel(project, editor) {
  const { source, target } = project;
  const insert = (text) => chip(target, text, () => editor.field.insert(escape(text)));
  const article = ({ dictionary, headword, text }) =>
    h(
      "div.pair",
      h("strong", source.inline(headword)),
      text.split("\n").map((line) => h("div.text", { dir: "auto" }, line)), // its languages are not known
      h("div.origin", isolated(dictionary)),
    );
  return searchPanel(
    `A word in ${source.name}`,
    (text) => project.api.post("/dictionaries/find", { text }),
    ({ translations, articles }) => [
      translations.length > 0 && [
        h("header", h("h2", "In this project")),
        h("div.chips", { dir: target.attributes.dir }, translations.map(insert)),
      ],
      articles.map(article),
      !translations.length &&
        !articles.length &&
        h("p.muted", "Neither the project nor a dictionary has it."),
    ],
  );
}
