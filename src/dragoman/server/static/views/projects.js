// The first page: the served projects, and a form for a new one.

import { api } from "../common/api.js";
import { address, fill, form, h, isolated, labelled, link } from "../common/dom.js";
import { me } from "../common/identity.js";
import { watch } from "../common/jobs.js";

const LANGUAGES =
  "English Dari Pashto Persian Arabic Urdu Chinese French German Italian Japanese Russian Spanish";

export function showProjects({ view }, projects) {
  const cards = projects.map((project) =>
    h("li", link([project.name], h("strong", isolated(project.name)), h("span.muted", project.languages))),
  );
  const welcome = "dragoman drafts, you correct, and the next draft knows. Start with a project.";
  fill(
    view,
    h(
      "div.page",
      h("h1", "Projects"),
      cards.length ? h("ul.projects", cards) : h("p.muted", welcome),
      me.reviews && newProject(),
    ),
  );
}

function newProject() {
  const name = h("input", { required: true, maxlength: 60, dir: "auto", placeholder: "such as DariHealth" });
  const language = (value) =>
    h("input", { required: true, list: "languages", placeholder: `such as ${value}` });
  const [source, target] = ["English", "Dari"].map(language);
  const progress = h("div");

  async function create() {
    const asked = { name: name.value.trim(), source: source.value, target: target.value };
    await watch(await api.post("projects", asked), progress);
    if (name.isConnected) location.hash = address([asked.name, "resources"]);
  }

  return form(
    ".card",
    create,
    h("h2", "New project"),
    h("p.muted", "One pair of languages, for one field of work. Give a language by its name or its code."),
    h(
      "div.fields",
      labelled("Name", name),
      labelled("From", source),
      labelled("Into", target),
      h("button.primary", "Create"),
    ),
    h(
      "datalist#languages",
      LANGUAGES.split(" ").map((value) => h("option", { value })),
    ),
    progress,
  );
}
