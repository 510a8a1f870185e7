ALTER TABLE blobs ADD COLUMN is_deflated INTEGER NOT NULL DEFAULT 0;

-- The blob that has its content. A row without one still has its own, until that is moved.
ALTER TABLE artifacts ADD COLUMN hash TEXT;

CREATE INDEX artifacts_by_hash ON artifacts (hash);

CREATE VIEW holders AS SELECT hash FROM artifacts UNION ALL SELECT hash FROM resources;

DROP TRIGGER resources_deleted;

CREATE TRIGGER resources_deleted AFTER DELETE ON resources BEGIN
    DELETE FROM blobs WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM holders WHERE hash = old.hash);
END;

CREATE TRIGGER artifacts_deleted AFTER DELETE ON artifacts BEGIN
    DELETE FROM blobs WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM holders WHERE hash = old.hash);
END;

-- One row: the latest time at which anything was written, in milliseconds, and how often the clock
-- has been found set back.
CREATE TABLE clock (seen INTEGER NOT NULL, setbacks INTEGER NOT NULL) STRICT;

INSERT INTO clock VALUES (0, 0);

-- Each time that the log of seals went on from a copy, which may have lacked its last entries.
CREATE TABLE restores (size INTEGER NOT NULL, time TEXT NOT NULL) STRICT;

-- The rest of the row that its URL was in, as a JSON list of headings and cells.
ALTER TABLE jobs ADD COLUMN columns TEXT NOT NULL DEFAULT '[]';
