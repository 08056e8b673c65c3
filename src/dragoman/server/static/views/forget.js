// Taking back what one person or one file has taught.

import { button, count, dialog, fill, h, isolated, number, table } from "../common/dom.js";

export async function forgetTab(project, { recount, follow }) {
  const lists = h("div");
  const report = h("ul.report", { "aria-live": "polite" });

  async function forget(selection, name) {
    const purge = h("input", { type: "checkbox" });
    const warning = [
      h(
        "p",
        "Drafts and matches will no longer draw on ",
        h("strong", isolated(name)),
        ". This cannot be undone.",
      ),
      h("label.option", purge, "Also wipe the text from the project's files, as for patient or case details"),
    ];
    if (!(await dialog("Forget", warning, { accept: "Forget", danger: true }))) return;
    const gone = await follow(await project.api.post("/forget", { ...selection, purge: purge.checked }));
    const counts = ["edit", "pair", "term", "document"]
      .filter((it) => gone[`${it}s`])
      .map((it) => count(gone[`${it}s`], it));
    await draw();
    fill(
      report,
      h("li", `Forgot ${counts.join(", ") || "nothing more"}.`),
      gone.still_in.map((document) => h("li", isolated(document), " still holds the source sentences.")),
    );
  }

  async function draw() {
    const { api } = project;
    const [authors, files] = await Promise.all([api.get("/authors"), api.get("/files"), recount()]);
    const action = (selection, name) =>
      h(
        "div.buttons",
        button("Forget", () => forget(selection, name), { "aria-label": `Forget ${name}` }),
      );
    const people = Object.entries(authors).map(([author, edits]) => [
      isolated(author),
      number(edits),
      action({ author }, author),
    ]);
    const rows = files.map(({ file, edits, pairs, terms }) => [
      isolated(file),
      ...[edits, pairs, terms].map(number),
      action({ file }, file),
    ]);
    fill(
      lists,
      people.length > 0 && h("section.card", h("h2", "By person"), table(["Person", "Edits", ""], people)),
      rows.length > 0 &&
        h("section.card", h("h2", "By file"), table(["File", "Edits", "Past pairs", "Terms", ""], rows)),
      !people.length && !rows.length && h("p.empty", "The project has learned nothing."),
    );
  }

  await draw();
  return [report, lists];
}
