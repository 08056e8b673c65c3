// The glossary, the candidates for it, and the approved spellings.

import { url } from "../common/api.js";
import {
  button,
  choice,
  count,
  debounce,
  fill,
  form,
  h,
  isolated,
  labelled,
  notify,
  table,
} from "../common/dom.js";
import { me } from "../common/identity.js";
import { escape, render } from "../common/markup.js";
import { finder } from "../common/search.js";
import { askForTerm, formsOf, kindBadge } from "../common/terms.js";

const MOST_ROWS = 100;

export async function termsTab(project, { status, recount }) {
  const glossary = glossaryCard(project, recount);
  const spellings = wordList(
    project.target,
    project.api,
    "/spelling/approved",
    "/spelling/withdraw",
    "Approved spellings",
  );
  await Promise.all([glossary.load(), spellings.load()]);
  return [
    me.reviews && (await candidatesCard(project, status.documents, glossary.load)),
    glossary.element,
    spellings.element,
  ];
}

function glossaryCard(project, recount) {
  const { api, source, target } = project;
  const search = h("input", {
    type: "search",
    dir: "auto",
    "aria-label": "Search the glossary",
    placeholder: "Search",
  });
  const list = h("div");
  let entries = [];

  function draw() {
    const find = finder(search.value);
    const found = entries.filter(
      (it) => !find || [it.source, ...it.targets].some((text) => find(text).length),
    );
    const rows = found.slice(0, MOST_ROWS).map((it) => [
      source.inline(it.source),
      target.inline(it.targets.join(" | ")),
      kindBadge(it.kind),
      isolated(it.note),
      h(
        "div.buttons",
        button("Remove", () => remove(it), { kind: "plain", "aria-label": `Remove ${it.source}` }),
      ),
    ]);
    fill(
      list,
      rows.length ? table([source.name, target.name, "Kind", "Note", ""], rows) : h("p.empty", "No terms."),
      found.length > MOST_ROWS &&
        h("p.muted", `Search to see the other ${count(found.length - MOST_ROWS, "term")}.`),
    );
  }

  async function load() {
    [entries] = await Promise.all([api.get("/glossary"), recount()]);
    draw();
  }

  async function remove({ id, source, targets, kind, note }) {
    await api.delete(url`/glossary/${id}`);
    const run = () => api.post("/glossary", [{ source, targets, kind, note }]).then(load);
    notify(["Removed ", isolated(source), "."], { action: { label: "Undo", run } });
    await load();
  }

  search.addEventListener("input", debounce(draw, 150));
  const add = button("Add a term", async () => (await askForTerm(project)) && load());
  return {
    load,
    element: h(
      "section.card",
      { "aria-label": "Glossary" },
      h("header", h("h2", "Glossary"), search, add),
      list,
    ),
  };
}

async function candidatesCard(project, documents, reloadGlossary) {
  const { api, source, target } = project;
  const within = choice({}, [["", "All the project's work"], ...documents.map(({ id, name }) => [id, name])]);
  const rejected = wordList(
    source,
    api,
    "/candidates/rejected",
    "/candidates/restore",
    "Rejected candidates",
  );
  const list = h("ul.waiting");

  async function find() {
    const found = await api.get(`/candidates${within.value && url`?document=${within.value}`}`);
    fill(list, found.length ? found.map(item) : h("li.empty", "No candidates."));
  }

  function item(term) {
    const value = term.translations[0]?.text ?? "";
    const forms = target.input({ value, required: true, "aria-label": `Translation of ${term.source}` });
    const settle = (action, reload) => async () => {
      await action();
      element.nextSibling?.querySelector("input").focus();
      element.remove();
      await reload();
    };
    const accept = () => api.post("/glossary", [{ source: term.source, targets: formsOf(forms.value) }]);
    const reject = () => api.post("/candidates/reject", { text: term.source });
    const seen = term.translations.map(({ text, sentences }) =>
      button([target.inline(text), ` ×${sentences}`], () => (forms.value = text), { kind: "chip" }),
    );
    const example = escape(term.example);
    const element = h(
      "li",
      form(
        ".candidate",
        settle(accept, reloadGlossary),
        h("span", h("strong", source.inline(term.source)), h("span.muted", ` ${count(term.count, "use")}`)),
        forms,
        h(
          "div.buttons",
          h("button", "Accept"),
          button("Reject", settle(reject, rejected.load), { kind: "plain" }),
        ),
      ),
      term.inconsistent && h("div.chips", h("span.badge.held", "Inconsistent"), seen),
      h(
        "div.sides.muted",
        source.block(render(example, finder(term.source)?.(example))),
        target.block(term.example_translation),
      ),
    );
    return element;
  }

  await rejected.load();
  return h(
    "section.card",
    { "aria-label": "Candidates" },
    h("h2", "Candidates"),
    h("p.muted", "Phrases that recur in the work, with the translations that the team has given them."),
    form(".fields", find, labelled("Look in", within), h("button", "Find candidates")),
    list,
    rejected.element,
  );
}

/** A folded list of words. Pressing one takes it off. */
function wordList(language, api, path, removal, title) {
  const element = h("details");

  async function load() {
    const words = await api.get(path);
    const remove = (text) => () => api.post(removal, { text }).then(load);
    const chips = words.map((text) =>
      button([language.inline(text), " ×"], remove(text), { kind: "chip", "aria-label": `Take ${text} off` }),
    );
    fill(element, h("summary", `${title} (${words.length})`), h("div.chips", chips)).hidden = !words.length;
  }

  return { element, load };
}
