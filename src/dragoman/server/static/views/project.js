// A project's page: its size, the work under way, and a tab for each task.

import { quietly } from "../common/api.js";
import { count, fill, h, isolated, link } from "../common/dom.js";
import { me } from "../common/identity.js";
import { isRunning, watch } from "../common/jobs.js";
import { documentsTab } from "./documents.js";
import { forgetTab } from "./forget.js";
import { progressTab } from "./progress.js";
import { resourcesTab } from "./resources.js";
import { reviewTab } from "./review.js";
import { termsTab } from "./terms.js";

const TABS = {
  documents: ["Documents", documentsTab],
  resources: ["Resources", resourcesTab],
  terms: ["Terms", termsTab],
  progress: ["Progress", progressTab],
  review: ["Review", reviewTab, { reviewers: true }],
  forget: ["Forget", forgetTab, { reviewers: true }],
};

export async function showProject({ view }, project, wanted) {
  const names = Object.keys(TABS).filter((name) => me.reviews || !TABS[name][2]?.reviewers);
  const current = names.includes(wanted) ? wanted : names[0];
  const summary = h("p.muted.summary");
  const jobs = h("div");

  async function recount() {
    const status = await project.api.get("");
    const sizes = [
      count(status.pairs, "past pair"),
      count(status.edits, "edit"),
      count(status.terms, "term"),
    ];
    summary.textContent = [project.languages, ...sizes].join(" · ");
    return status;
  }

  async function follow(job) {
    const result = await watch(job, jobs);
    await recount();
    return result;
  }

  const tabs = names.map((name) => {
    const tab = link([project.name, name], TABS[name][0]);
    tab.className = "tab";
    if (name === current) tab.ariaCurrent = "page";
    return tab;
  });
  const [status, known] = await Promise.all([recount(), quietly(project.api.get("/jobs"))]);
  known?.filter(isRunning).forEach(follow);
  const page = h(
    "div.page",
    h("h1", isolated(project.name)),
    summary,
    h("nav.tabs", { "aria-label": "Tasks" }, tabs),
    jobs,
  );
  fill(view, page);
  page.append(h("div.tab-body", [await TABS[current][1](project, { status, recount, follow })]));
}
