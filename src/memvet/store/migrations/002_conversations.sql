-- What each open conversation, or subagent, has been told. It holds no entry's text.
CREATE TABLE conversations (
    key TEXT PRIMARY KEY,
    project INTEGER NOT NULL,
    folder TEXT NOT NULL,     -- where it began; an agent's shell may wander
    cursor INTEGER,           -- the last line of history that it knows; NULL while it is owed the block
    shown TEXT NOT NULL,      -- JSON: a fingerprint for each uid, or 0 where only the opening was shown
    notice INTEGER NOT NULL,  -- a fingerprint of the last notice
    at TEXT NOT NULL
) STRICT;
CREATE INDEX conversations_by_age ON conversations (at);
