-- The written answer that was checked last in a run, and its file as it was given.
CREATE TABLE answers (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    -- How many answers the run has had.
    edition INTEGER NOT NULL,
    record TEXT NOT NULL,
    document BLOB NOT NULL
) STRICT;

-- What became of another run's claims in the pages of this one.
CREATE TABLE rechecks (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    record TEXT NOT NULL
) STRICT;
