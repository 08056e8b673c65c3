// Reviewing what others have confirmed.

import { url } from "../common/api.js";
import { button, choice, dialog, fill, h, isolated, labelled, link } from "../common/dom.js";
import { Field } from "../common/field.js";
import { me } from "../common/identity.js";
import { render, tagsOf } from "../common/markup.js";
import { issueText } from "../editing/checks.js";

const PAGE = 50;
const STANDINGS = {
  held: "Held, and not learned",
  outranked: "Changes to reviewed segments",
  live: "Learned, but not reviewed",
};

export async function reviewTab(project, { status, recount }) {
  const { api, source, target } = project;
  const lists = h("div");
  const people = [["", "Everyone"], ...Object.keys(await api.get("/authors")).map((name) => [name, name])];
  const author = choice({ onchange: draw }, people);

  async function draw() {
    const sections = (await Promise.all(Object.keys(STANDINGS).map(section))).filter(Boolean);
    fill(lists, sections.length ? sections : h("p.empty", "Nothing waits for a review."));
  }

  async function section(standing) {
    const by = author.value && url`&author=${author.value}`;
    const list = h("ul.waiting");
    const more = button("Show more", extend);

    async function extend() {
      const found = await api.get(
        `/review?standing=${standing}&limit=${PAGE}&offset=${list.childElementCount}${by}`,
      );
      list.append(...found.map(item));
      more.hidden = found.length < PAGE;
    }

    await extend();
    return (
      list.firstChild &&
      h("section.card", { "aria-label": STANDINGS[standing] }, h("h2", STANDINGS[standing]), list, more)
    );
  }

  function item({ edit, document: name, issues }) {
    const path = url`/edits/${edit.id}`;
    const settle = (action) => async () => {
      if ((await action()) === false) return;
      (element.nextSibling ?? element.previousSibling)?.querySelector("button").focus();
      element.remove();
      await recount();
    };
    const home = status.documents.find((it) => edit.key.startsWith(`${it.id}:`));
    const element = h(
      "li",
      h("div.sides", source.block(render(edit.source_markup)), target.block(render(edit.target_markup))),
      h(
        "ul.checks",
        issues.map((issue) => h("li", issueText(issue))),
      ),
      h(
        "div.origin",
        isolated(edit.author),
        h("span", new Date(edit.time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })),
        (name ?? edit.file) && isolated(name ?? edit.file),
        h(
          "div.buttons",
          button(
            "Approve",
            settle(() => api.post(url`/edits/${edit.id}/review?author=${me.name}`)),
          ),
          home
            ? link([project.name, "documents", home.id, edit.key], "Correct")
            : button(
                "Correct",
                settle(() => correct(edit)),
              ),
          button(
            "Reject",
            settle(() => reject(edit, path)),
            { kind: "plain" },
          ),
        ),
      ),
    );
    return element;
  }

  function correct(edit) {
    const field = new Field(target, {
      label: "Translation",
      tags: () => tagsOf(edit.source_markup),
      onchange() {},
    });
    field.reset(edit.target_markup);
    const { key, file } = edit;
    const expected = edit.standing === "outranked" ? null : edit.id;
    const revision = {
      source: edit.source_markup,
      key,
      file,
      expected,
      markup: true,
      reviewed: true,
      author: me.name,
    };
    return dialog(
      "Correct the translation",
      [source.block(render(edit.source_markup)), target.block(h("div.line", field.element))],
      {
        accept: "Save as reviewed",
        run: () => api.post("/edits", { ...revision, target: field.value }),
      },
    );
  }

  function reject(edit, path) {
    const warning = [
      h("p", "The project will forget this translation."),
      target.block(render(edit.target_markup)),
    ];
    return dialog("Reject the translation", warning, {
      accept: "Reject",
      danger: true,
      run: () => api.delete(path),
    });
  }

  await draw();
  return [h("div.fields", labelled("Translated by", author)), lists];
}
