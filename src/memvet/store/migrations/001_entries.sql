CREATE TABLE projects (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    origin TEXT UNIQUE,
    budget INTEGER  -- the one that its tiers were last arranged for
) STRICT;
INSERT INTO projects (number, id, name) VALUES (0, 'global', 'global');

CREATE TABLE checkouts (
    path TEXT NOT NULL,    -- a git directory, or a plain folder
    marker TEXT NOT NULL,  -- empty where none can be left
    origin TEXT,           -- as last seen
    project INTEGER NOT NULL REFERENCES projects,
    PRIMARY KEY (path, marker)
) STRICT;

CREATE TABLE entries (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Derived from the rest whenever a row is saved.
    digest INTEGER NOT NULL,
    size INTEGER NOT NULL,
    score REAL NOT NULL,
    -- The fields of model.Entry.
    uid TEXT NOT NULL UNIQUE,
    id TEXT NOT NULL,
    project INTEGER NOT NULL REFERENCES projects,
    status TEXT NOT NULL,
    tier TEXT NOT NULL,
    scope TEXT NOT NULL,
    target TEXT NOT NULL,
    kind TEXT NOT NULL,
    flags TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    vetted INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    salience REAL NOT NULL,
    use_count INTEGER NOT NULL,
    last_used_at TEXT,
    confidence REAL NOT NULL,
    success_count INTEGER NOT NULL,
    failure_count INTEGER NOT NULL,
    superseded_by TEXT,
    action TEXT,
    about TEXT,
    basis TEXT,
    source TEXT NOT NULL,
    expect TEXT,
    file TEXT,
    text TEXT NOT NULL,
    why TEXT,
    quote TEXT
) STRICT;
CREATE INDEX entries_by_rank ON entries (project, status, tier, vetted, score, size);
CREATE INDEX entries_by_digest ON entries (digest);
CREATE INDEX entries_by_subject ON entries (about) WHERE about IS NOT NULL;
CREATE INDEX overviews ON entries (project, status) WHERE kind = 'overview';

-- The terms of active entries; rowid is entries.row.
CREATE VIRTUAL TABLE words USING fts5 (
    terms, tokenize = "porter ascii tokenchars '#+-./:_'", detail = none, columnsize = 0
);

CREATE TABLE batches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects,  -- where it was made
    place INTEGER NOT NULL,                        -- the same, or 0 if it touched only global entries
    at TEXT NOT NULL,
    role TEXT NOT NULL,
    source TEXT NOT NULL,
    undoes INTEGER,
    undone INTEGER NOT NULL DEFAULT 0,
    unseen INTEGER NOT NULL                        -- an agent's change that the human has yet to be told of
) STRICT;
CREATE INDEX batches_by_place ON batches (place);
CREATE INDEX unseen_batches ON batches (place) WHERE unseen;

CREATE TABLE history (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL,  -- 0 for history that was imported
    uid TEXT NOT NULL,
    at TEXT NOT NULL,
    source TEXT NOT NULL,
    action TEXT NOT NULL,
    why TEXT,
    before TEXT,             -- the entry, as JSON
    after TEXT
) STRICT;
CREATE INDEX history_by_uid ON history (uid);
CREATE INDEX history_by_batch ON history (batch);

-- What the human said to a text or a proposal. The latest verdict whose batch stands is the one in force.
CREATE TABLE verdicts (
    number INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    uid TEXT NOT NULL,
    project INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    welcome INTEGER NOT NULL
) STRICT;
CREATE INDEX verdicts_by_digest ON verdicts (digest);
