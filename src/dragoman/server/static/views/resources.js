// Giving a project what the team already has, and taking its memory away.

import { url } from "../common/api.js";
import { button, fill, form, h, isolated, labelled, link } from "../common/dom.js";
import { me } from "../common/identity.js";

const files = () => h("input", { type: "file", multiple: true, required: true });

/** A form whose action returns the lines to report. */
function card(title, about, fields, label, action) {
  const report = h("ul.report", { "aria-live": "polite" });

  async function submit() {
    fill(report);
    try {
      fill(
        report,
        (await action()).map((line) => h("li", line)),
      );
      element.reset();
    } catch (error) {
      fill(report, h("li.fault", error.message));
    }
  }

  const element = form(
    ".card",
    submit,
    h("h2", title),
    h("p.muted", about),
    h("div.fields", fields, h("button", label)),
    report,
  );
  element.ariaLabel = title;
  return element;
}

export async function resourcesTab(project, { recount, follow }) {
  const { api, source, target } = project;
  const [memories, originals, translations, glossaries, dictionaries] = Array.from({ length: 5 }, files);
  const [preferred, persianPairs, persianTerms] = Array.from({ length: 3 }, () =>
    h("input", { type: "checkbox" }),
  );
  const persian = (box) =>
    [source.code, target.code].includes("prs") && h("label.option", box, "Take Iranian Persian as Dari");
  const installed = h("span");
  const listDictionaries = async () => {
    const names = await api.get("/dictionaries");
    fill(installed, names.length > 0 && [" In use: ", isolated(names.join(", ")), "."]);
  };
  // A file chooser gives no order, so files go by name, and NAME.en comes before NAME.prs.
  const sortKey = ({ name }) => name.replace(new RegExp(`\\.${source.code}(?=\\.|$)`), ".0");
  const inOrder = (input) =>
    [...input.files].sort((a, b) => sortKey(a).localeCompare(sortKey(b), "en", { numeric: true }));

  await listDictionaries();
  return [
    h(
      "p",
      "All of these are optional. A project also learns from nothing but your corrections, so you can ",
      link([project.name, "documents"], "start on a document"),
      " at any time.",
    ),
    me.reviews && [
      card(
        "Translation memories",
        `TMX, XLIFF, PO, a sheet or Word table with both languages, or line-aligned text as NAME.${source.code} and NAME.${target.code}.`,
        [labelled("Memory files", memories), persian(persianPairs)],
        "Add and train",
        async () =>
          follow(
            await api.upload(url`/memories?persian=${persianPairs.checked}`, { files: inOrder(memories) }),
          ),
      ),
      card(
        "Old documents and their translations",
        "Their sentences are paired up, and only the sure pairs are learned. Several documents are matched in the order of their names.",
        [
          labelled(`${source.name} originals`, originals),
          labelled(`${target.name} translations`, translations),
        ],
        "Align and train",
        async () =>
          follow(
            await api.upload("/archives", {
              originals: inOrder(originals),
              translations: inOrder(translations),
            }),
          ),
      ),
    ],
    card(
      "Glossaries",
      "Excel, CSV, TBX or OmegaT's text. Every draft uses their terms at once.",
      [
        labelled("Glossary files", glossaries),
        h("label.option", preferred, "Only preferred"),
        persian(persianTerms),
      ],
      "Add the terms",
      async () => {
        const reports = await api.upload(
          url`/glossaries?preferred=${preferred.checked}&persian=${persianTerms.checked}`,
          {
            files: glossaries.files,
          },
        );
        await recount();
        return reports;
      },
    ),
    me.reviews &&
      card(
        "Dictionaries",
        [
          "StarDict (.ifo, .idx and .dict) to look words up, or Hunspell (.aff and .dic) for spelling.",
          installed,
        ],
        labelled("Dictionary files", dictionaries),
        "Add",
        async () => {
          const names = await api.upload("/dictionaries", { files: dictionaries.files });
          await listDictionaries();
          return names.map((name) => `Added ${name}.`);
        },
      ),
    h(
      "section.card",
      h("h2", "Take it elsewhere"),
      h(
        "div.fields",
        button("Download the memory (TMX)", () => api.download("/memories/file")),
        button("Download the glossary (Excel)", () => api.download("/glossaries/file")),
      ),
    ),
  ];
}
