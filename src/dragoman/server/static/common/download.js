// Downloading a translated document.

import { url } from "./api.js";
import { count, dialog, h } from "./dom.js";

export async function downloadDocument(project, id) {
  const { segments, confirmed } = (await project.api.get("/documents")).find((it) => it.id === id) ?? {};
  const fetchFile = (drafts) => project.api.download(url`/documents/${id}/file?drafts=${drafts}`);
  if (confirmed === segments) return fetchFile(true);
  const [drafts, source] = [true, false].map((checked) =>
    h("input", { type: "radio", name: "rest", checked }),
  );
  const left = segments - confirmed;
  const content = [
    h("p", `${count(left, "segment")} ${left === 1 ? "is" : "are"} not confirmed. In their place, put:`),
    h("label.option", drafts, "the typing, or else the machine's draft"),
    h("label.option", source, `the ${project.source.name} source`),
  ];
  return dialog("Download an unfinished file", content, {
    accept: "Download",
    run: () => fetchFile(drafts.checked),
  });
}
