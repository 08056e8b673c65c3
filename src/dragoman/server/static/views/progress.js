// How the work stands, and whether the drafts are getting better.

import { button, fill, h, isolated, link, notify, number, table } from "../common/dom.js";
import { me } from "../common/identity.js";
import { learningCurve, percent } from "./chart.js";
import { progressOf } from "./documents.js";

export function progressTab(project, { status, follow }) {
  const curve = h("div", h("p.muted", "Measuring…"));
  project.api.get("?curve=true").then(({ curve: points }) => {
    if (!points.length)
      return fill(curve, h("p.empty", "The curve starts with the first confirmed segment."));
    const rows = points.map((it) => [
      isolated(it.label),
      number(it.edits),
      percent(it.effort),
      percent(it.frozen_effort),
    ]);
    const figures = table(["Work", "Edits", "As it learned", "Had it not learned"], rows);
    fill(curve, learningCurve(points), h("details", h("summary", "As a table"), figures));
  });

  async function retrain() {
    await follow(await project.api.post("/retrain"));
    notify("The project is retrained.");
  }

  const figures = { Confirmed: status.edits, Reviewed: status.reviewed, "Held for review": status.held };
  const documents = status.documents.map((it) => [
    link([project.name, "documents", it.id], isolated(it.name)),
    progressOf(it),
  ]);
  const people = Object.entries(status.authors).map(([name, edits]) => [isolated(name), number(edits)]);
  return [
    h(
      "dl.figures",
      Object.entries(figures).map(([name, value]) => h("div.card", h("dt", name), h("dd", number(value)))),
    ),
    h(
      "section.card",
      h("header", h("h2", "Words changed in the drafts"), me.reviews && button("Retrain", retrain)),
      h("p.muted", "Words put in, taken out or replaced, as a share of the finished text. Lower is better."),
      curve,
    ),
    h(
      "div.halves",
      documents.length > 0 && h("section.card", table(["Document", "Confirmed"], documents)),
      people.length > 0 && h("section.card", table(["Person", "Edits"], people)),
    ),
  ];
}
