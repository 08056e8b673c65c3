// Shows the view that the address names: #/, #/PROJECT/TAB or #/PROJECT/documents/DOCUMENT/SEGMENT.

import { api, Refusal } from "./common/api.js";
import { h, isolated, link, notify } from "./common/dom.js";
import { identityButton, signIn } from "./common/identity.js";
import { Project } from "./common/project.js";
import { showWorkbench } from "./editing/workbench.js";
import { showProject } from "./views/project.js";
import { showProjects } from "./views/projects.js";

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  document.querySelector("dialog")?.close();
  const trail = h("nav.trail", { "aria-label": "Where you are" }, link([], h("span.brand", "dragoman")));
  const tools = h("div.tools");
  const view = h("main#view");
  // A view that is still loading when the next is asked for draws into elements that have left the page.
  const page = { view, trail, tools, signal: leaving.signal };
  document.getElementById("top").replaceChildren(trail, tools, identityButton());
  document.getElementById("view").replaceWith(view);
  document.title = "dragoman";
  try {
    const [name, tab, ...rest] = location.hash.split("/").slice(1).map(decodeURIComponent);
    const projects = (await api.get("projects")).map((summary) => new Project(summary));
    if (!name) return showProjects(page, projects);
    const project = projects.find((served) => served.name === name);
    if (!project) throw new Refusal(404, "No project of this name is served.");
    trail.append(link([name], isolated(name)));
    document.title = `${name} · dragoman`;
    await (tab === "documents" && rest[0]
      ? showWorkbench(page, project, ...rest)
      : showProject(page, project, tab));
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof URIError)) throw error;
    view.replaceChildren(
      h("div.page", h("p.empty", { role: "alert" }, error.message, " ", link([], "All projects"))),
    );
  }
}

// Whatever the server refuses, and no caller has dealt with, is shown in the server's own words.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) {
    event.preventDefault();
    notify(event.reason.message, { kind: "error" });
  }
});

await signIn();
addEventListener("hashchange", route);
route();
