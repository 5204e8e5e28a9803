-- What the background passes have done. These tables hold offsets and digests, and no text that anyone wrote.
CREATE TABLE transcripts (
    project INTEGER NOT NULL,
    path BLOB NOT NULL,
    thread TEXT NOT NULL,                   -- which conversation, where one file holds many
    conversation INTEGER NOT NULL,          -- a copy of a transcript has its original's
    folder BLOB NOT NULL,
    session TEXT NOT NULL,                  -- as the agent's hooks name it
    unchecked INTEGER NOT NULL DEFAULT 0,   -- turns that wait for the expectation pass
    unreviewed INTEGER NOT NULL DEFAULT 0,  -- and for the review
    checked_to TEXT NOT NULL DEFAULT '',    -- where each pass goes on, as the transcript's reader wrote it
    reviewed_to TEXT NOT NULL DEFAULT '',
    tries INTEGER NOT NULL DEFAULT 0,       -- calls to the model since its last good reply
    due_at TEXT NOT NULL DEFAULT '',        -- the worker makes no call before this
    hurried_at TEXT NOT NULL DEFAULT '',    -- when another conversation's start last cut that wait short
    PRIMARY KEY (project, path, thread)
) STRICT;
CREATE INDEX waiting_transcripts ON transcripts (project) WHERE unchecked OR unreviewed;

-- What each conversation has shown of each entry's `expect`.
CREATE TABLE outcomes (
    conversation INTEGER NOT NULL,
    uid TEXT NOT NULL REFERENCES entries (uid) ON DELETE CASCADE,
    ran INTEGER NOT NULL,
    success INTEGER,  -- as counted on the entry; NULL while nothing is
    PRIMARY KEY (conversation, uid)
) STRICT;
CREATE INDEX outcomes_by_uid ON outcomes (uid);
CREATE INDEX expecting_entries ON entries (project, status) WHERE expect IS NOT NULL;

-- The files that entries name and that the curator has seen, for those that git does not know.
CREATE TABLE seen_files (
    project INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    PRIMARY KEY (project, digest)
) STRICT;

CREATE TABLE jobs (
    project INTEGER NOT NULL,
    name TEXT NOT NULL,
    done_at TEXT NOT NULL DEFAULT '',
    failed_at TEXT NOT NULL DEFAULT '',
    error TEXT NOT NULL DEFAULT '',      -- the last one, in memvet's own words
    failing INTEGER NOT NULL DEFAULT 0,  -- the last run ended with it
    PRIMARY KEY (project, name)
) STRICT;
