// Drafts for the untouched segments in sight. Each is made again once the project has learned something.

import { quietly } from "../common/api.js";
import { locate } from "../common/markup.js";
import { stateOf } from "./work.js";

const BATCH = 4; // so few that a confirmation or a scroll never waits long behind them
const HALF_WORD = /(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{Cf}])*$/u;

/** The server's phrases, each with its place in the markup and the kind of mark that it needs, if any. */
export function placePhrases(markup, phrases) {
  const place = locate(markup);
  const typedUpTo = phrases.findLast(({ origin }) => origin === "typed")?.span[1];
  return phrases
    .filter(({ origin, text }) => origin !== "typed" && text)
    .map((phrase) => {
      const unknown = ["unknown", "transliterated"].includes(phrase.origin);
      const kind = unknown ? "unknown" : phrase.doubtful ? "doubtful" : null;
      const { start, end } = place(phrase.span);
      // A completion's first phrase starts where the typing ended, which may be inside its first word.
      const typed =
        phrase.span[0] === typedUpTo && /^[\p{L}\p{M}\p{Cf}]/u.test(phrase.text)
          ? markup.slice(0, start).match(HALF_WORD)[0]
          : "";
      return { ...phrase, text: typed + phrase.text, start: start - typed.length, end, kind };
    });
}

export class Drafts {
  #running = false;

  constructor(work, { inSight, ondraft }) {
    Object.assign(this, { work, inSight, ondraft });
  }

  #isStale(segment) {
    return segment.draftAsked !== this.work.revision;
  }

  /** The open segment's goes ahead of the others. */
  async open(segment) {
    if (this.#isStale(segment)) await this.#fetch([segment]);
  }

  async fillIn() {
    if (this.#running) return;
    this.#running = true;
    try {
      const wanted = () => this.inSight().filter((it) => stateOf(it) === "new" && this.#isStale(it));
      while (wanted().length && (await this.#fetch(wanted().slice(0, BATCH))));
    } finally {
      this.#running = false;
    }
  }

  async #fetch(segments) {
    const { revision, api } = this.work;
    for (const segment of segments) segment.draftAsked = revision;
    const drafts = await quietly(api.post("/segments/drafts", { segments: segments.map(({ id }) => id) }));
    segments.forEach((segment, index) => {
      if (segment.draftAsked !== revision) return;
      if (!drafts) return delete segment.draftAsked;
      if (!drafts[index]) return;
      segment.draft = { ...drafts[index], phrases: placePhrases(drafts[index].text, drafts[index].phrases) };
      this.ondraft(segment);
    });
    return Boolean(drafts);
  }
}
