-- The log, format 1. A stamp is unique across copies of a project, and sorts in order of creation.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE clock (
    revision INTEGER NOT NULL,  -- counts this copy's changes to anything that a draft depends on
    stamp TEXT NOT NULL         -- the latest made or merged
);
INSERT INTO clock VALUES (0, '');

-- Revisions of confirmed pairs. A row is never deleted, and its text changes only in a purge.
CREATE TABLE edits (
    id TEXT NOT NULL UNIQUE,    -- a stamp
    key TEXT NOT NULL,          -- revisions with one key replace each other
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    source_markup TEXT,         -- with tags, if it had any
    target_markup TEXT,
    author TEXT NOT NULL,
    time TEXT NOT NULL,         -- ISO 8601
    reviewed INTEGER NOT NULL,
    held INTEGER NOT NULL,
    file TEXT,
    document TEXT,
    chunk INTEGER,
    draft TEXT,                 -- as it was shown
    effort INTEGER,             -- words inserted, deleted or replaced in the draft
    lookup INTEGER NOT NULL,    -- hash of the source's lookup keys
    forgotten TEXT,             -- the tombstone's stamp
    purged INTEGER,             -- hash of the purged pair, to catch its copies in a merge
    standing TEXT NOT NULL,     -- follows from the key's other revisions
    changed INTEGER NOT NULL    -- the revision in which the standing last changed
);
CREATE INDEX edits_by_key ON edits (key);
CREATE INDEX edits_by_change ON edits (changed);
CREATE INDEX live_edits_by_source ON edits (lookup, reviewed, id) WHERE standing = 'live';

-- What the engine made of each edit. A retrain makes them afresh.
CREATE TABLE lessons (
    edit TEXT NOT NULL UNIQUE,
    version INTEGER NOT NULL,
    alignment BLOB NOT NULL,
    weights BLOB NOT NULL,
    evidence BLOB NOT NULL
);

-- The effort that an edit would have taken from the baseline's draft. Filled when first asked for.
CREATE TABLE frozen_efforts (edit TEXT PRIMARY KEY, effort INTEGER NOT NULL) WITHOUT ROWID;

-- Corpora, terms and documents have ids made from their content. In a merge the later stamp wins.
CREATE TABLE corpora (
    id TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    removed INTEGER NOT NULL,
    name TEXT NOT NULL,
    tuning INTEGER NOT NULL     -- kept out of the model and the memory
);

CREATE TABLE pairs (
    corpus TEXT NOT NULL,
    position INTEGER NOT NULL,  -- a tuning sentence has one row for each reference
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    lookup INTEGER              -- as in edits; null in a tuning set
);
CREATE INDEX pairs_by_corpus ON pairs (corpus, position);
CREATE INDEX pairs_by_source ON pairs (lookup);

CREATE TABLE terms (
    id TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    removed INTEGER NOT NULL,
    source TEXT NOT NULL,
    targets TEXT NOT NULL,      -- one a line
    kind TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    file TEXT,
    lookup TEXT NOT NULL
);

CREATE TABLE verdicts (
    id TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    removed INTEGER NOT NULL,
    kind TEXT NOT NULL,         -- approved spelling, or rejected term
    text TEXT NOT NULL
);

CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    removed INTEGER NOT NULL,
    name TEXT NOT NULL,
    chapters TEXT NOT NULL,     -- their titles, as JSON
    content BLOB NOT NULL       -- the file as it came
);

CREATE TABLE segments (
    id TEXT NOT NULL UNIQUE,    -- document:paragraph:start-end, and the key of its edits
    document TEXT NOT NULL,
    paragraph INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    source TEXT NOT NULL,       -- markup, like the typing and the draft
    chapter INTEGER NOT NULL,
    kind TEXT NOT NULL,
    cut TEXT NOT NULL,          -- the stamp of the split or join that made it, if one did
    typing TEXT,                -- unconfirmed, and never learned
    chunk INTEGER,              -- the last in which it was handed out,
    draft TEXT                  -- and with what draft
);
CREATE INDEX segments_in_order ON segments (document, paragraph, start);
