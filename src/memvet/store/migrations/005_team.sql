-- A version is a digest of a team file's kind, target and text. These tables hold no text, and outlast
-- `purge`, so that a purged entry's file is not proposed again.

-- The entry that each file stands for.
CREATE TABLE team_links (
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    uid TEXT NOT NULL,
    settled TEXT,  -- the last version that both had; NULL once `unshare` has deleted the file
    PRIMARY KEY (project, name)
) STRICT, WITHOUT ROWID;

-- The versions of each file that have been dealt with, on any branch.
CREATE TABLE team_arrivals (
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    nth INTEGER NOT NULL,  -- 2 when the file's history has come back to this version once
    batch INTEGER,         -- that proposed it; undoing the batch makes it news again
    PRIMARY KEY (project, name, version, nth)
) STRICT, WITHOUT ROWID;

-- Whether a work tree had something to sync, when it last had this stamp.
CREATE TABLE team_answers (
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    tree BLOB NOT NULL,
    stamp TEXT NOT NULL,
    due INTEGER NOT NULL,
    PRIMARY KEY (project, tree)
) STRICT, WITHOUT ROWID;

CREATE INDEX shared_entries ON entries (project) WHERE shared;
