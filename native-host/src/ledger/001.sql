CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    created_at TEXT NOT NULL,
    -- Running totals, so that adding to a run never has to count it.
    captures INTEGER NOT NULL DEFAULT 0,
    claims INTEGER NOT NULL DEFAULT 0,
    capture_bytes INTEGER NOT NULL DEFAULT 0,
    claim_bytes INTEGER NOT NULL DEFAULT 0,
    -- Whether any capture came from the personal browser.
    personal INTEGER NOT NULL DEFAULT 0,
    seal TEXT,
    seal_signature TEXT
) STRICT;

CREATE TABLE captures (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    provenance TEXT NOT NULL,
    -- The capture's leaf, written when the run is sealed.
    salt TEXT,
    record TEXT,
    contents TEXT,
    UNIQUE (run, position)
) STRICT;

-- What the gate needs beside the text. None of it goes into a bundle.
CREATE TABLE annotations (
    capture TEXT PRIMARY KEY REFERENCES captures ON DELETE CASCADE,
    marks TEXT NOT NULL,
    hidden TEXT NOT NULL
) STRICT;

CREATE TABLE artifacts (
    capture TEXT NOT NULL REFERENCES captures ON DELETE CASCADE,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (capture, name)
) STRICT;

CREATE TABLE claims (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    salt TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (run, position)
) STRICT;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    terms TEXT NOT NULL,
    calls_left INTEGER NOT NULL,
    navigations_left INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    run TEXT REFERENCES runs ON DELETE SET NULL
) STRICT;

CREATE TABLE tabs (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    -- A tab's number means something only to one run of one browser.
    browser TEXT NOT NULL,
    number INTEGER NOT NULL,
    url TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    -- The session's highest is the tab used last.
    turn INTEGER NOT NULL
) STRICT;

CREATE INDEX tabs_by_session ON tabs (session, turn);
