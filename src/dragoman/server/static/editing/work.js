// A document's segments, kept in step with the server.
//
// Typing is `unsaved` until the server has it, and is kept in the browser's storage meanwhile. Every write
// names the version that it was made on. If someone else came first, the segment gets a `conflict`, which
// holds their version, and neither text gives way until the translator chooses.

import { quietly, Refusal, url } from "../common/api.js";
import { me } from "../common/identity.js";
import { recall, recallAll, remember } from "../common/storage.js";

const SAVE_AFTER = 500; // milliseconds
const POLL_EVERY = 3000;

const savedText = (segment) => segment.typing ?? segment.translation ?? "";

export const textOf = (segment) => segment.unsaved ?? savedText(segment);

export function stateOf(segment) {
  if (segment.conflict) return "conflict";
  if (segment.unsaved === undefined || segment.unsaved === savedText(segment)) return segment.state;
  return segment.unsaved || segment.translation !== null ? "typed" : "new";
}

export const isDone = (segment) => ["confirmed", "reviewed"].includes(stateOf(segment));

/** Its events: "list" (other segments), "segment" (one has changed), "revision" (drafts are stale), "status". */
export class Work extends EventTarget {
  segments = [];
  revision = -1;
  trouble = null; // why the last call failed, until one succeeds
  backedUp = true;
  #byId = new Map();
  #unsaved = new Set();
  #writes = 0;
  #timer;

  constructor(project, documentId) {
    super();
    this.api = project.api;
    this.path = url`/documents/${documentId}/segments`;
    this.shelf = `typing/${project.name}/${documentId}/`;
  }

  get saved() {
    return !this.#unsaved.size;
  }

  get conflicts() {
    return [...this.#unsaved].filter((segment) => segment.conflict);
  }

  on(type, listener) {
    this.addEventListener(type, (event) => listener(event.detail));
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** Fetch every segment, and put back the typing that the server never got. */
  async load() {
    const started = this.#writes;
    const { document, revision, segments } = await this.api.get(this.path);
    const kept = [...recallAll(this.shelf), ...[...this.#unsaved].map(backupOf)];
    this.#unsaved.clear();
    this.#setSegments(
      segments.map((fresh) => {
        const known = this.#byId.get(fresh.id);
        return known?.written > started ? known : Object.assign(known ?? {}, fresh);
      }),
    );
    Object.assign(this, { document, revision });
    for (const backup of new Map(kept.map((it) => [it.id, it])).values()) this.#restore(backup);
    this.#tell("list");
    this.saveAll();
  }

  #setSegments(segments) {
    this.segments = segments;
    this.#byId = new Map(segments.map((segment) => [segment.id, segment]));
    segments.forEach((segment, index) => (segment.number = index + 1));
  }

  #restore(backup) {
    let segment = this.#byId.get(backup.id);
    let text = backup.text;
    const moved = !segment;
    if (moved) {
      // Someone has split or joined it, so the typing goes to the segment that now holds its first words.
      const near = this.segments.filter(({ paragraph }) => paragraph === backup.paragraph);
      segment =
        near.find(({ source }) => source.includes(backup.start) || backup.start.startsWith(source)) ??
        near[0];
      if (!segment) return;
      if (this.#unsaved.has(segment)) text = `${segment.unsaved} ${text}`;
      remember(this.shelf + backup.id, null);
    }
    const theirs = savedText(segment).trim();
    const ours = [text, backup.base, backup.sent].some((it) => it?.trim() === theirs);
    if (moved || backup.conflict || !(ours || backup.version === segment.version))
      segment.conflict = copyOf(segment);
    this.#keep(segment, text);
  }

  /** Follow what others do, and retry what could not be saved, until the signal. */
  follow(signal) {
    const timer = setInterval(() => document.hidden || this.poll(), POLL_EVERY);
    signal.addEventListener("abort", () => (clearInterval(timer), this.saveAll()));
    document.addEventListener("visibilitychange", () => (document.hidden ? this.saveAll() : this.poll()), {
      signal,
    });
    addEventListener("beforeunload", (event) => this.saved || this.backedUp || event.preventDefault(), {
      signal,
    });
  }

  async poll() {
    const started = this.#writes;
    const changes = await this.api
      .get(`${this.path}?since=${this.revision}`)
      .catch((error) => this.#setTrouble(error));
    if (!changes) return;
    this.#setTrouble(null);
    if (changes.document.segments !== this.segments.length && started === this.#writes)
      return quietly(this.load());
    for (const fresh of changes.segments) this.#notice(fresh, started);
    if (changes.revision > this.revision) {
      this.revision = changes.revision;
      this.#tell("revision");
    }
    this.saveAll();
  }

  /** Others' typing raises no revision, so a segment is fetched again when it is opened. */
  async refresh(segment) {
    const started = this.#writes;
    segment.refreshing = quietly(this.api.get(url`/segments/${segment.id}`));
    const fresh = await segment.refreshing;
    if (fresh) this.#notice(fresh, started);
  }

  #notice(fresh, started) {
    const segment = this.#byId.get(fresh.id);
    if (!segment || segment.version === fresh.version) return;
    // A write of ours may have overtaken this news. One that is still to come will meet the change itself.
    if (segment.written > started || segment.writing || this.#unsaved.has(segment)) return;
    if (segment.typedHere && segment.typing !== null && savedText(fresh).trim() !== segment.typing.trim()) {
      segment.conflict = fresh;
      this.#keep(segment, segment.typing);
    } else {
      Object.assign(segment, fresh, { issues: [], typedHere: false });
    }
    this.#tell("segment", segment);
  }

  type(segment, text) {
    segment.typedHere = true;
    segment.issues = [];
    segment.startedFrom ??= segment.draft?.text;
    this.#keep(segment, text);
    this.#tell("segment", segment);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.saveAll(), SAVE_AFTER);
  }

  #keep(segment, text) {
    segment.unsaved = text;
    this.#unsaved.add(segment);
    this.backedUp = remember(this.shelf + segment.id, backupOf(segment));
  }

  /** The server has this text. Any that was typed since stays unsaved. */
  #settle(segment, fresh, text) {
    Object.assign(segment, fresh);
    if (segment.unsaved !== undefined && segment.unsaved !== text)
      return this.#keep(segment, segment.unsaved);
    delete segment.unsaved;
    this.#unsaved.delete(segment);
    if (recall(this.shelf + segment.id)?.text === text) remember(this.shelf + segment.id, null); // or another tab's
  }

  saveAll() {
    return Promise.all([...this.#unsaved].map((segment) => this.#save(segment)));
  }

  async #save(segment) {
    try {
      await this.#write(segment, () => this.#sendTyping(segment));
    } catch (error) {
      if (!error.passing) throw error;
    }
  }

  async #sendTyping(segment) {
    const text = segment.unsaved;
    if (text === undefined) return;
    const typing = text || (segment.translation === null ? null : "");
    this.#settle(segment, await this.#send(segment, "put", "typing", { text: typing }, text), text);
  }

  /** Resolves to the server's receipt, or to undefined after a conflict. */
  async confirm(segment, text, reviewed) {
    this.type(segment, text);
    const given = { text, reviewed, draft: segment.startedFrom, author: me.name };
    const receipt = await this.#write(segment, async () => {
      const answer = await this.#send(segment, "post", "confirm", given, text);
      this.#settle(segment, { ...answer.segment, issues: answer.issues, typedHere: false }, text);
      return answer;
    });
    this.poll();
    return receipt;
  }

  async unconfirm(segment) {
    await this.#write(segment, async () => {
      await this.#sendTyping(segment);
      this.#settle(segment, { ...(await this.#send(segment, "post", "unconfirm")), issues: [] });
    });
    this.poll();
  }

  /** "split" or "join". Resolves to the first of the new segments. */
  async recut(segment, how, options) {
    const index = segment.number - 1;
    const count = how === "join" ? 2 : 1;
    const old = this.segments.slice(index, index + count);
    await Promise.all(old.flatMap((it) => [it.refreshing, this.#save(it)]));
    if (old.some((it) => this.#unsaved.has(it)))
      throw new Refusal(409, "The typing here must be saved first.");
    return this.#write(segment, async () => {
      const made = [await this.#send(segment, "post", how, options)].flat();
      this.#setSegments(this.segments.toSpliced(index, count, ...made));
      this.#tell("list");
      this.poll();
      return made[0];
    });
  }

  resolve(segment, { keepMine }) {
    const { conflict, unsaved } = segment;
    delete segment.conflict;
    Object.assign(segment, conflict, { typedHere: keepMine });
    if (keepMine) this.#keep(segment, unsaved);
    else this.#settle(segment, {}, unsaved);
    this.#tell("segment", segment);
    this.#tell("status");
    return this.#save(segment);
  }

  #send(segment, method, action, body, text) {
    if (text !== undefined) {
      segment.sent = text; // so that it is known as ours, should the answer never arrive
      this.#keep(segment, segment.unsaved ?? text);
    }
    return this.api[method](url`/segments/${segment.id}/${action}`, { ...body, version: segment.version });
  }

  /** Run a segment's writes one after another, each on the version that the last one left. */
  #write(segment, write) {
    const turn = (segment.writing ?? Promise.resolve()).then(() => this.#attempt(segment, write));
    const writing = turn
      .catch(() => {})
      .then(() => {
        if (segment.writing === writing) delete segment.writing;
      });
    segment.writing = writing;
    return turn;
  }

  async #attempt(segment, write) {
    if (segment.conflict || !this.#byId.has(segment.id)) return;
    const lastSent = segment.sent;
    try {
      const answer = await write();
      this.#setTrouble(null);
      return answer;
    } catch (error) {
      if (error.passing) this.#setTrouble(error);
      if (error.status === 404) return await this.load();
      if (error.status !== 409) throw error;
      const fresh = await this.api.get(url`/segments/${segment.id}`);
      if (fresh.version === segment.version) throw error;
      const ours = [savedText(segment), lastSent, segment.unsaved];
      if (ours.some((text) => text?.trim() === savedText(fresh).trim())) {
        return await this.#attempt(Object.assign(segment, fresh), write);
      }
      segment.conflict = fresh;
      this.#keep(segment, textOf(segment));
    } finally {
      segment.written = ++this.#writes;
      this.#tell("segment", segment);
    }
  }

  #setTrouble(error) {
    if (error?.message === this.trouble?.message) return;
    this.trouble = error;
    this.#tell("status");
  }
}

function copyOf({ state, typing, translation, author, reviewed, version }) {
  return { state, typing, translation, author, reviewed, version };
}

function backupOf(segment) {
  const { id, paragraph, version, sent, unsaved: text } = segment;
  const start = segment.source.slice(0, 20);
  return {
    id,
    paragraph,
    start,
    version,
    text,
    sent,
    base: savedText(segment),
    conflict: Boolean(segment.conflict),
  };
}
