// Glossary entries, as the editor and the list of terms both show and add them.

import { choice, dialog, h, labelled } from "./dom.js";

export const KINDS = {
  mandatory: "Mandatory",
  preferred: "Preferred",
  forbidden: "Forbidden",
  keep: "Do not translate",
};

export const kindBadge = (kind) => h(`span.badge.${kind}`, KINDS[kind]);

export const formsOf = (text) =>
  text
    .split("|")
    .map((form) => form.trim())
    .filter(Boolean);

/** Resolves to whether a term was added. */
export function askForTerm(project, source = "", target = "") {
  const term = project.source.input({ value: source, required: true, autofocus: !source });
  const forms = project.target.input({ value: target, autofocus: Boolean(source) });
  const kind = choice({}, Object.entries(KINDS));
  const note = h("input", { dir: "auto" });
  const fields = [
    labelled(`${project.source.name} term`, term),
    labelled(`${project.target.name} translation (several forms: one | another)`, forms),
    labelled("Kind", kind),
    labelled("Note", note),
  ];
  const entry = () => ({
    source: term.value,
    targets: formsOf(forms.value),
    kind: kind.value,
    note: note.value,
  });
  return dialog("Add a term", fields, { accept: "Add", run: () => project.api.post("/glossary", [entry()]) });
}
