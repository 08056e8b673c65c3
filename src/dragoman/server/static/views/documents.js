// The documents to translate.

import { url } from "../common/api.js";
import {
  address,
  button,
  dialog,
  fill,
  form,
  h,
  isolated,
  labelled,
  link,
  notify,
  number,
  table,
} from "../common/dom.js";
import { downloadDocument } from "../common/download.js";
import { me } from "../common/identity.js";

export function progressOf({ name, segments, confirmed }) {
  const bar = h("progress", { value: confirmed, max: segments, "aria-label": `Confirmed in ${name}` });
  return h("span.share", bar, `${number(confirmed)} of ${number(segments)}`);
}

export function documentsTab(project, { status, recount }) {
  const list = h("div");
  const file = h("input", { type: "file", required: true });

  function draw({ documents }) {
    const rows = documents.map((it) => [
      link([project.name, "documents", it.id], isolated(it.name)),
      progressOf(it),
      number(it.reviewed),
      h(
        "div.buttons",
        button("Download", () => downloadDocument(project, it.id)),
        me.reviews && button("Remove", () => remove(it), { kind: "plain" }),
      ),
    ]);
    fill(list, rows.length > 0 && h("div.card", table(["Document", "Confirmed", "Reviewed", ""], rows)));
  }

  async function remove({ id, name }) {
    const warning = h("p", isolated(name), " and its unconfirmed typing will go. What it has taught stays.");
    const run = () => project.api.delete(url`/documents/${id}`);
    if (await dialog("Remove the document", warning, { accept: "Remove", danger: true, run }))
      draw(await recount());
  }

  async function add() {
    const { document, notices } = await project.api.upload("/documents", { file: file.files });
    for (const notice of notices) notify(notice, { kind: "warning" });
    if (file.isConnected) location.hash = address([project.name, "documents", document.id]);
  }

  draw(status);
  return [
    list,
    form(
      ".card",
      add,
      h("h2", "Translate a document"),
      h("p.muted", "Word, XLIFF, PO, HTML or plain text. The translation comes back in the same form."),
      h("div.fields", labelled("Document", file), h("button.primary", "Upload and open")),
    ),
  ];
}
