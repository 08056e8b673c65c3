// What the keys and buttons do.

import { downloadDocument } from "../common/download.js";
import { notify } from "../common/dom.js";
import { me } from "../common/identity.js";
import { plain } from "../common/markup.js";
import { askForTerm } from "../common/terms.js";
import { issueText } from "./checks.js";
import { showKeys } from "./keys.js";
import { askWhereToSplit } from "./split.js";
import { isDone, stateOf } from "./work.js";

const OUTCOMES = {
  held: "is held for a review, and was not learned. ",
  outranked: "keeps the reviewer's version. Yours waits under Review. ",
};

export function commandsFor(bench) {
  const { project, work } = bench;

  async function confirm(asReviewer) {
    const { segment, text } = bench.editor;
    if (segment.conflict) return notify("Choose first whose version to keep.", { kind: "warning" });
    if (!plain(text).trim()) return notify("There is no translation to confirm yet.");
    // A reviewer's own correction of a reviewed segment would be outranked otherwise.
    const reviewed = me.reviews && (asReviewer || segment.reviewed);
    // The next segment opens at once, so that no key is typed into this one while the server learns.
    const saving = work.confirm(segment, text, reviewed);
    const wanted = (other) =>
      other !== segment && (asReviewer ? stateOf(other) !== "reviewed" : !isDone(other));
    const { segments } = bench.grid;
    const at = segments.indexOf(segment);
    const next = segments.slice(at).find(wanted) ?? segments[at + 1] ?? segments.find(wanted);
    if (next) bench.open(next);
    const action = { label: "Open", run: () => bench.goTo(segment) };
    let receipt;
    try {
      receipt = await saving;
    } catch (error) {
      return notify(`Segment ${segment.number} was not confirmed. ${error.message}`, {
        kind: "error",
        action,
      });
    }
    if (receipt && (receipt.issues.length || OUTCOMES[receipt.standing])) {
      const outcome = OUTCOMES[receipt.standing] ?? "was learned, but check it. ";
      const [first, ...others] = receipt.issues.toSorted((a, b) => b.holds - a.holds);
      const issues = [first && issueText(first), others.length > 0 && ` And ${others.length} more.`];
      notify([`Segment ${segment.number} ${outcome}`, issues], { kind: "warning", action });
    } else if (receipt && work.segments.every(isDone)) {
      notify("Every segment is confirmed.", { action: { label: "Download", run: commands.download } });
    }
  }

  async function recut(how, options) {
    const made = await work.recut(bench.editor.segment, how, options);
    if (made) bench.goTo(made);
  }

  function lookUp(title, panel, sides) {
    const selected = bench.selected;
    const side = sides.find((it) => it === selected.latest);
    bench.sidebar.turnTo(title);
    return panel.search(side && selected[side], side);
  }

  const commands = {
    confirm: () => confirm(false),
    review: () => me.reviews && confirm(true),
    unconfirm: () => bench.editor.segment.translation !== null && work.unconfirm(bench.editor.segment),
    next: () => bench.step(1),
    previous: () => bench.step(-1),
    alternatives: () => (bench.sidebar.turnTo("Segment"), bench.why.focus()),
    tag: () => bench.editor.insertTag(),
    copySource: () => bench.editor.replaceAll(bench.editor.segment.source),
    spelling: () => bench.editor.checks.correct(),
    concordance: () => lookUp("Concordance", bench.concordance, ["source", "target"]),
    dictionary: () => lookUp("Dictionary", bench.dictionary, ["source"]),
    match: (index) => bench.matches.use(index),
    join: () => recut("join"),
    save: () => work.saveAll(),
    help: showKeys,

    async term() {
      const { source, target } = bench.selected;
      if (await askForTerm(project, source, target)) await work.poll();
      bench.editor.field.focus();
    },

    async split() {
      const at = await askWhereToSplit(project.source, bench.editor.segment.source);
      if (at) await recut("split", { at });
    },

    async download() {
      await work.saveAll();
      await downloadDocument(project, work.document.id);
    },
  };
  // While a search matches nothing, the open segment is out of sight, and no key may change it.
  const guarded = Object.entries(commands).map(([name, run]) => [
    name,
    (...values) =>
      (bench.grid.segments.length || ["help", "save", "download"].includes(name)) && run(...values),
  ]);
  return {
    ...Object.fromEntries(guarded),
    find: () => (bench.search.select(), bench.search.focus()),
    back: () => (bench.grid.reveal(), bench.editor.field.focus()),
  };
}
