// Finding text as people type it: whatever its case, spaces, vowel marks, digits, or kinds of yeh and kaf.

import { TAG } from "./markup.js";

const ALIKE = ["یيىېۍئے", "کك", "گګ", "هۀة", "اآأإ", "'’‘", ...[..."0123456789"].map(digitInEachScript)];
const IGNORED = String.raw`\s\p{Cf}\u0640\u064b-\u0654`;

function digitInEachScript(digit) {
  return digit + String.fromCharCode(0x660 + Number(digit), 0x6f0 + Number(digit));
}

/** Returns a function from markup to the marks of the query in it, or null if there is nothing to look for. */
export function finder(query) {
  const letters = [...query.normalize("NFC").replace(new RegExp(`[${IGNORED}]`, "gu"), "")].map((letter) => {
    const spellings = [...(ALIKE.find((group) => group.includes(letter)) ?? letter)];
    return `[${spellings.map((it) => `\\u{${it.codePointAt(0).toString(16)}}`).join("")}]`;
  });
  if (!letters.length) return null;
  const pattern = new RegExp(letters.join(`[${IGNORED}]*`), "giu");
  return (markup) => {
    const blanked = markup.replace(TAG, (tag) => " ".repeat(tag.length));
    return [...blanked.matchAll(pattern)].map((it) => ({
      start: it.index,
      end: it.index + it[0].length,
      kind: "found",
    }));
  };
}
