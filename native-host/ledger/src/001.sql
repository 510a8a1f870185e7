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

CREATE INDEX runs_by_workspace ON runs (workspace);
CREATE INDEX runs_personal ON runs (personal) WHERE personal;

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

CREATE INDEX captures_by_time ON captures (provenance ->> 'captured_at');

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

CREATE TABLE plans (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    plan TEXT NOT NULL,
    lens TEXT NOT NULL
) STRICT;

-- An authority's RFC 3161 reply about a run's seal.
CREATE TABLE timestamps (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    reply BLOB NOT NULL
) STRICT;

-- The transparency log. Its rows outlive their runs.
CREATE TABLE seals (
    seq INTEGER PRIMARY KEY,
    root TEXT NOT NULL,
    seal TEXT NOT NULL UNIQUE,
    inclusion TEXT NOT NULL,
    checkpoint TEXT NOT NULL,
    signature TEXT NOT NULL
) STRICT;

CREATE TRIGGER seals_stay BEFORE DELETE ON seals BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
CREATE TRIGGER seals_hold BEFORE UPDATE ON seals BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;

-- What can be searched: a capture's visible text, or a claim with its quotes.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    workspace TEXT NOT NULL,
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    capture TEXT NOT NULL,
    claim TEXT
) STRICT;

CREATE INDEX entries_by_workspace ON entries (workspace);
CREATE INDEX entries_by_run ON entries (run);
CREATE INDEX entries_by_claim ON entries (claim) WHERE claim IS NOT NULL;

-- It keeps its own copy of the text, without which FTS5 cannot erase a deleted row's words.
CREATE VIRTUAL TABLE words USING fts5 (
    title, body, ranges UNINDEXED,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

INSERT INTO words (words, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER entries_deleted AFTER DELETE ON entries BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;

-- For each of an entry's passages: its line's number in four bytes, low first, then its embedding.
CREATE TABLE vectors (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    model TEXT NOT NULL,
    passages BLOB NOT NULL
) STRICT;

CREATE INDEX vectors_by_model ON vectors (model);

-- Jobs that were added together. A worker remembers their ids, so none is used twice.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    session TEXT,
    personal INTEGER NOT NULL,
    expires_at INTEGER,
    run TEXT REFERENCES runs ON DELETE SET NULL,
    terms TEXT NOT NULL
) STRICT;

CREATE INDEX batches_by_workspace ON batches (workspace);
CREATE INDEX batches_by_run ON batches (run);

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    batch INTEGER NOT NULL REFERENCES batches,
    url TEXT NOT NULL,
    origin TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    attempts INTEGER NOT NULL DEFAULT 0,
    added_at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    worker TEXT,
    lease TEXT,
    capture TEXT REFERENCES captures ON DELETE CASCADE,
    cause TEXT NOT NULL DEFAULT 'null'
) STRICT;

CREATE INDEX jobs_by_state ON jobs (state, origin);
CREATE INDEX jobs_by_batch ON jobs (batch, state);
CREATE INDEX jobs_by_url ON jobs (url);
CREATE INDEX jobs_by_capture ON jobs (capture);

-- When each site that has jobs may next be visited, by any worker.
CREATE TABLE paces (origin TEXT PRIMARY KEY, free_at INTEGER NOT NULL) STRICT;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    terms TEXT NOT NULL,
    -- The personal browser's profile. Null for an isolated browser.
    profile TEXT,
    -- The name of a lock that is held for as long as the caller is there.
    holder TEXT NOT NULL,
    stopped INTEGER NOT NULL DEFAULT 0,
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
    -- The person's own tab, given to the session.
    shared INTEGER NOT NULL,
    url TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    -- The session's highest is the tab used last.
    turn INTEGER NOT NULL
) STRICT;

CREATE INDEX tabs_by_session ON tabs (session, turn);

-- The person's standing list.
CREATE TABLE sites (
    pattern TEXT PRIMARY KEY,
    access TEXT NOT NULL,
    wallet INTEGER NOT NULL
) STRICT;

-- Origins that the person allowed for one session.
CREATE TABLE session_origins (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    origin TEXT NOT NULL,
    -- The shared tab that it came with, and goes with.
    tab TEXT REFERENCES tabs ON DELETE CASCADE
) STRICT;

CREATE INDEX origins_by_session ON session_origins (session);

-- Files that the person gave a session to upload. `--attach` adds them before the session's first call.
CREATE TABLE attachments (
    session TEXT NOT NULL,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (session, name)
) STRICT;

CREATE TABLE profiles (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE
) STRICT;

-- These outlive their sessions, as receipts.
CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    terms TEXT NOT NULL,
    ask TEXT NOT NULL,
    -- One that is pending or granted past expires_at is read as expired.
    state TEXT NOT NULL,
    asked_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    decided_at INTEGER,
    -- The digest of what the person saw when they approved.
    shown TEXT,
    used_at INTEGER
) STRICT;

-- The hash of the audience and nonce of each proof released. They are never pruned.
CREATE TABLE nonces (hash TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE INDEX requests_by_session ON requests (session, expires_at);

-- Rows are only ever added. Each hash covers the one before and every other column.
CREATE TABLE log (
    seq INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    tool TEXT NOT NULL,
    surface TEXT NOT NULL,
    identity TEXT NOT NULL,
    session TEXT,
    workspace TEXT,
    origin TEXT,
    arguments TEXT NOT NULL,
    outcome TEXT NOT NULL,
    message TEXT,
    milliseconds INTEGER,
    -- The row that announced this call before it was carried out.
    finishes INTEGER,
    hash TEXT NOT NULL
) STRICT;

CREATE INDEX log_by_session ON log (session, seq);
CREATE INDEX log_by_announcement ON log (finishes) WHERE finishes IS NOT NULL;
CREATE INDEX log_of_agents ON log (seq) WHERE session IS NOT NULL AND surface IN ('desk', 'page', 'mcp', 'http');
