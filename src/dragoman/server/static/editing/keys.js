// The keyboard's commands, and the list that shows them.

import { dialog, h, table } from "../common/dom.js";
import { letterOf } from "../common/field.js";

// No Ctrl+Alt, which is AltGr, and no Ctrl+Shift+digit, which types a ZWNJ or a direction mark.
export const KEYS = {
  confirm: ["Ctrl+Enter", "Confirm, and go to the next unconfirmed segment"],
  review: ["Ctrl+Shift+Enter", "Confirm as reviewed, and go to the next unreviewed one"],
  unconfirm: ["Ctrl+U", "Undo the confirmation"],
  next: ["Ctrl+ArrowDown", "Next segment"],
  previous: ["Ctrl+ArrowUp", "Previous segment"],
  alternatives: ["Ctrl+.", "Go to the phrase's alternatives"],
  tag: ["Ctrl+,", "Insert the next tag, or put a pair around the selection"],
  copySource: ["Ctrl+I", "Copy the source"],
  spelling: ["F7", "Correct a doubtful spelling"],
  concordance: ["Ctrl+K", "Search the concordance for the selection"],
  dictionary: ["Ctrl+D", "Look the selection up"],
  term: ["Ctrl+G", "Add the selection to the glossary"],
  split: ["Ctrl+B", "Split the segment"],
  join: ["Ctrl+J", "Join it with the next"],
  find: ["Ctrl+F", "Search the document"],
  save: ["Ctrl+S", "Save now. Typing is saved by itself, too"],
  help: ["F1", "Show these keys"],
};
const OTHER_KEYS = [
  ["Tab", "Take the suggestion's next word"],
  ["Enter", "Take the rest of the suggestion"],
  ["Esc", "Hide the suggestion, and let Tab leave the field. From elsewhere, go back to the field"],
  ["Ctrl+1 to 5", "Use a match"],
];

const shown = (key) => key.replace("ArrowDown", "↓").replace("ArrowUp", "↑");

export const hint = (command) => `${KEYS[command][1]} (${shown(KEYS[command][0])})`;

export function listen(commands, signal) {
  const onkeydown = (event) => {
    if (event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    const key = letterOf(event);
    const modifiers = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}`;
    const pressed = modifiers + (key.length === 1 ? key.toUpperCase() : key);
    const name = Object.keys(KEYS).find((command) => KEYS[command][0] === pressed);
    // After a selection in the source nothing has the focus, and the next letter belongs in the field.
    const astray = event.target.matches("body, .grid") && !event.ctrlKey && !event.metaKey;
    if (astray && event.key.length === 1) return commands.back();
    // A key that is held down must not confirm drafts that nobody has read.
    if (name && event.repeat && name !== "next" && name !== "previous") return event.preventDefault();
    if (/^Ctrl\+[1-5]$/.test(pressed)) commands.match(Number(key) - 1);
    else if (name) commands[name]();
    else if (pressed === "Escape" && !event.defaultPrevented) commands.back();
    else return;
    event.preventDefault();
  };
  document.addEventListener("keydown", onkeydown, { signal });
}

export function showKeys() {
  const rows = [...OTHER_KEYS, ...Object.values(KEYS)].map(([key, text]) => [h("kbd", shown(key)), text]);
  return dialog("Keys", [
    h("div.keys", table(["Key", "Action"], rows)),
    h("p.muted", "On a Mac, ⌘ does for Ctrl."),
  ]);
}
