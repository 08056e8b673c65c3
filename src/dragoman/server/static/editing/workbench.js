// The view in which a document is translated. It joins the work, the grid, the editor and the panels.

import {
  address,
  button,
  choice,
  count,
  debounce,
  fill,
  h,
  isolated,
  notify,
  number,
} from "../common/dom.js";
import { me } from "../common/identity.js";
import { leaves, plain, tagsOf } from "../common/markup.js";
import { finder } from "../common/search.js";
import { commandsFor } from "./commands.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { hint, listen } from "./keys.js";
import { concordancePanel, dictionaryPanel } from "./lookup.js";
import { keepFocus, MatchesPanel, TermsPanel, WhyPanel } from "./panels.js";
import { sidebar } from "./sidebar.js";
import { isDone, stateOf, textOf, Work } from "./work.js";

const FILTERS = {
  "All segments": () => true,
  "Not confirmed": (segment) => !isDone(segment),
  Drafts: (segment) => stateOf(segment) === "new",
  Typed: (segment) => stateOf(segment) === "typed",
  Confirmed: (segment) => stateOf(segment) === "confirmed",
  Reviewed: (segment) => stateOf(segment) === "reviewed",
  "Held or in conflict": (segment) => ["held", "conflict"].includes(stateOf(segment)),
};

export async function showWorkbench(page, project, documentId, segmentId) {
  const work = new Work(project, documentId);
  await work.load();
  if (page.signal.aborted) return;
  const bench = new Workbench(page, project, work);
  const { segments } = work;
  bench.list(segments.find(({ id }) => id === segmentId) ?? segments.find((segment) => !isDone(segment)));
  bench.editor.field.focus();
}

class Workbench {
  selected = {}; // the last selection on each side of the open segment, and which is the `latest`
  #buttons = {};
  #reported = new WeakSet();

  constructor({ view, trail, tools, signal }, project, work) {
    Object.assign(this, { project, work, signal });
    this.commands = commandsFor(this);
    this.grid = new Grid(project, {
      onpick: (segment, event) => this.#pick(segment, event),
      onscroll: debounce(() => this.drafts.fillIn(), 60),
    });
    this.drafts = new Drafts(work, {
      inSight: () => (signal.aborted ? [] : this.grid.inSight),
      ondraft: (segment) => (
        this.grid.update(segment),
        segment === this.editor.segment && this.editor.redraft()
      ),
    });
    this.editor = new Editor(project, work, {
      toolbar: this.#toolbar(),
      onphrase: (phrase) => this.why.show(this.editor.segment, this.sourceCell, phrase),
      onleave: (step) => this.step(step),
    });
    this.why = new WhyPanel(project, this.editor);
    this.terms = new TermsPanel(project, this.editor, this.#button("term", "Add a term", "plain"));
    this.matches = new MatchesPanel(project, this.editor);
    this.concordance = concordancePanel(project);
    this.dictionary = dictionaryPanel(project, this.editor);
    this.sidebar = sidebar({
      Segment: [this.why.element, this.terms.element, this.matches.element],
      Concordance: this.concordance.element,
      Dictionary: this.dictionary.element,
    });
    document.title = `${work.document.name} · dragoman`;
    trail.append(h("h1", isolated(work.document.name)));
    fill(tools, this.#tools());
    fill(view, h("div.workbench", this.grid.element, this.sidebar.element));

    work.on("list", () => signal.aborted || this.list());
    work.on("segment", (segment) => signal.aborted || this.#changed(segment));
    work.on("revision", () => signal.aborted || this.#consult());
    work.on("status", () => signal.aborted || (this.#showStatus(), work.trouble || this.#consult()));
    work.follow(signal);
    listen(this.commands, signal);
    document.addEventListener("selectionchange", () => this.#selectionChanged(), { signal });
    signal.addEventListener("abort", () => this.grid.close());
  }

  #button(command, label, kind = "plain") {
    const options = { kind, title: hint(command), onmousedown: keepFocus };
    // Not awaited, so that the next segment can be confirmed while the server learns this one.
    return (this.#buttons[command] = button(label, () => void this.commands[command](), options));
  }

  #toolbar() {
    const labels = {
      tag: "Tag",
      copySource: "Copy source",
      split: "Split",
      join: "Join",
      unconfirm: "Unconfirm",
    };
    return h(
      "div.toolbar",
      Object.entries(labels).map(([command, label]) => this.#button(command, label)),
      h("span.spacer"),
      me.reviews && this.#button("review", "Approve"),
      this.#button("confirm", "Confirm", "primary"),
    );
  }

  #tools() {
    const relist = () => this.list();
    this.search = h("input", {
      ...{
        type: "search",
        dir: "auto",
        "aria-label": "Search the document",
        placeholder: "Search, or #number",
      },
      oninput: debounce(relist, 150),
      onkeydown: (event) => event.key === "Enter" && (event.preventDefault(), relist(), this.commands.back()),
    });
    this.filter = choice(
      { "aria-label": "Show", onchange: relist },
      Object.keys(FILTERS).map((name) => [name, name]),
    );
    this.status = h("span.status", { role: "status" });
    this.bar = h("progress", { "aria-label": "Segments confirmed" });
    this.tally = h("span.tally");
    const download = button("Download", this.commands.download);
    return [
      this.status,
      this.bar,
      this.tally,
      this.search,
      this.filter,
      this.#button("help", "Keys"),
      download,
    ];
  }

  /** Show the segments that pass the search and the filter. They stay, even if the work changes their state. */
  list(wanted = this.editor.segment) {
    const numbered = this.search.value.trim().match(/^#(\d*)$/);
    const find = numbered ? null : finder(this.search.value);
    const holds = (segment) => !find || find(segment.source).length || find(textOf(segment)).length;
    const shown = this.work.segments.filter(
      (segment) => FILTERS[this.filter.value](segment) && holds(segment),
    );
    const focused = this.editor.field.focused;
    const place = Number(numbered?.[1]) || (wanted?.number ?? 1);
    this.grid.show(shown, find);
    this.#showStatus();
    const segment =
      shown.find((it) => (find ? it === wanted : it.number >= place)) ?? shown.at(find ? 0 : -1);
    if (segment) this.open(segment, { focus: focused });
    for (const conflicted of this.work.conflicts) this.#report(conflicted);
  }

  open(segment, { focus = true } = {}) {
    const isOpen = segment === this.editor.segment;
    this.sourceCell = this.grid.open(segment, this.editor.element);
    if (isOpen) this.editor.update();
    else {
      this.selected = {};
      this.editor.open(segment);
      this.work.refresh(segment);
      history.replaceState(
        null,
        "",
        address([this.project.name, "documents", this.work.document.id, segment.id]),
      );
    }
    this.#showButtons();
    if (focus) this.editor.field.focus();
    this.grid.reveal();
    this.#consult();
  }

  /** Open a segment, even if the search or the filter hides it. */
  goTo(segment) {
    if (!this.grid.segments.includes(segment)) {
      this.search.value = "";
      this.filter.selectedIndex = 0;
      this.list(segment);
    }
    if (this.grid.segments.includes(segment)) this.open(segment);
  }

  step(by) {
    const { segments } = this.grid;
    const segment = segments[segments.indexOf(this.editor.segment) + by];
    if (segment) this.open(segment);
  }

  #pick(segment, event) {
    if (event.composedPath().includes(this.editor.element)) return;
    const selecting =
      !getSelection().isCollapsed && event.currentTarget.children[1].contains(getSelection().anchorNode);
    if (segment !== this.editor.segment) this.open(segment, { focus: !selecting });
    // A browser ignores the second half of a double click if a selection is put back after the first.
    else if (!selecting && !this.selected.target) this.editor.field.focus();
    this.#selectionChanged();
  }

  #consult() {
    const { segment } = this.editor;
    this.drafts.open(segment).then(() => this.drafts.fillIn());
    this.terms.show(segment, this.sourceCell);
    this.matches.show(segment);
  }

  #changed(segment) {
    this.grid.update(segment);
    this.#showStatus();
    this.#report(segment);
    if (segment !== this.editor.segment) return this.drafts.fillIn();
    this.editor.update();
    this.#showButtons();
  }

  #report(segment) {
    if (!segment.conflict || this.#reported.has(segment.conflict)) return;
    this.#reported.add(segment.conflict);
    if (segment === this.editor.segment) return;
    const action = { label: "Open", run: () => this.goTo(segment) };
    notify(`Someone else has changed segment ${segment.number}. Your text is kept.`, {
      kind: "error",
      action,
    });
  }

  #showButtons() {
    const { segment } = this.editor;
    this.#buttons.tag.hidden = !tagsOf(segment.source).length;
    this.#buttons.unconfirm.hidden = segment.translation === null;
    this.#buttons.join.hidden = this.work.segments[segment.number]?.paragraph !== segment.paragraph;
  }

  #showStatus() {
    const { segments, saved, trouble, backedUp, conflicts } = this.work;
    const done = segments.reduce((sum, segment) => sum + isDone(segment), 0);
    this.bar.value = done / segments.length;
    this.tally.textContent = `${number(done)} of ${number(segments.length)}`;
    let status = saved ? "Saved" : "Saving";
    if (conflicts.length) status = count(conflicts.length, "conflict");
    if (trouble) {
      const cause = trouble.status ? "Cannot save." : "No server.";
      status = `${cause} ${backedUp ? "Typing is kept in this browser." : "Keep this page open."}`;
    }
    this.status.title = trouble?.message ?? "";
    if (this.status.textContent !== status) this.status.textContent = status;
    this.status.classList.toggle("alarm", conflicts.length > 0 || Boolean(trouble));
  }

  #selectionChanged() {
    const selection = getSelection();
    if (!selection.rangeCount || !this.sourceCell) return;
    const inField = this.editor.field.element.contains(selection.anchorNode);
    if (inField) this.editor.pointAtCaret();
    else if (!this.sourceCell.contains(selection.anchorNode)) return;
    const side = inField ? "target" : "source";
    const markup = [...leaves(selection.getRangeAt(0).cloneContents())].map(([, text]) => text).join("");
    this.selected[side] = plain(markup).trim();
    this.selected.latest = this.selected[side] ? side : undefined;
  }
}
