-- What active entries mean. Whatever changes a text or who sees it replaces its line, so no vector outlives
-- its text, and a process that holds the vectors needs only the lines past the last that it read.
CREATE TABLE vectors (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    row INTEGER NOT NULL UNIQUE REFERENCES entries ON DELETE CASCADE,
    project INTEGER,                  -- NULL once the entry is not active
    model TEXT NOT NULL DEFAULT '',   -- that made the vector
    vector BLOB                       -- signed bytes; NULL until a search or the worker gets to it
) STRICT;
CREATE INDEX vectors_by_model ON vectors (project, model);

CREATE TRIGGER vector_of_new_entry AFTER INSERT ON entries WHEN new.status = 'active' BEGIN
    INSERT INTO vectors (row, project) VALUES (new.row, new.project);
END;

CREATE TRIGGER vector_of_changed_entry AFTER UPDATE OF text, status, project ON entries
WHEN (old.text, old.status, old.project) != (new.text, new.status, new.project) BEGIN
    DELETE FROM vectors WHERE row = new.row;
    INSERT INTO vectors (row, project) VALUES (new.row, iif(new.status = 'active', new.project, NULL));
END;
