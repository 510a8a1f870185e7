-- The kinds of request that the person lets pass without a question.
CREATE TABLE allowances (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- As JSON.
    kind TEXT NOT NULL,
    -- Null if it is for every session.
    session TEXT REFERENCES sessions ON DELETE CASCADE
) STRICT;
