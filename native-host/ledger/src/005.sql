-- Content by its SHA-256, kept once however many captures hold it.
CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT;

-- The style sheets, pictures and fonts of a capture's saved page.
CREATE TABLE resources (
    capture TEXT NOT NULL REFERENCES captures ON DELETE CASCADE,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    UNIQUE (capture, name)
) STRICT;

CREATE INDEX resources_by_hash ON resources (hash);

CREATE TRIGGER resources_deleted AFTER DELETE ON resources BEGIN
    DELETE FROM blobs WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM resources WHERE hash = old.hash);
END;

-- How many different resources its captures have had.
ALTER TABLE runs ADD COLUMN resources INTEGER NOT NULL DEFAULT 0;
-- The person's own name for it, which goes into no bundle.
ALTER TABLE runs ADD COLUMN name TEXT;
-- How often a capture has been taken out of it.
ALTER TABLE runs ADD COLUMN removals INTEGER NOT NULL DEFAULT 0;
-- The person's next capture by hand joins it.
ALTER TABLE runs ADD COLUMN is_next INTEGER NOT NULL DEFAULT 0;

CREATE INDEX runs_next ON runs (is_next) WHERE is_next;

-- The files that the person has saved a run as.
CREATE TABLE saves (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    UNIQUE (run, path)
) STRICT;
