-- A run that is being deleted or joined takes many commits, and does not exist for anyone meanwhile.
-- This is the name of the lock that its maker or remover holds.
ALTER TABLE runs ADD COLUMN hidden_by TEXT;

CREATE INDEX runs_hidden ON runs (hidden_by) WHERE hidden_by IS NOT NULL;

-- The sites that were typed into since the session last opened a page in the tab, as a JSON list.
ALTER TABLE tabs ADD COLUMN typed_on TEXT NOT NULL DEFAULT '[]';

-- Fingerprints of what agents sent to sites, by which a capture that repeats it is recognised.
CREATE TABLE phrases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Empty for those that count on every site.
    site TEXT NOT NULL,
    noted_at INTEGER NOT NULL,
    prints BLOB NOT NULL
) STRICT;

CREATE INDEX phrases_by_site ON phrases (site, noted_at);

-- Where the text's headings, tables and pages are, as JSON.
ALTER TABLE annotations ADD COLUMN outline TEXT NOT NULL DEFAULT '{}';
