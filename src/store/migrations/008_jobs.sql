CREATE TABLE jobs (
    name TEXT PRIMARY KEY,
    -- The newest due time that has been claimed or passed over.
    last_due INTEGER,
    record TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
    turn INTEGER PRIMARY KEY,
    job TEXT NOT NULL,
    transcript INTEGER,
    outcome TEXT NOT NULL,
    -- Whether the outcome has been applied to the job's stage and state.
    settled INTEGER NOT NULL DEFAULT 0,
    run TEXT NOT NULL
) STRICT;
CREATE INDEX runs_job ON runs (job, settled);

-- What tools returned, for the evidence check.
CREATE TABLE sources (
    transcript INTEGER NOT NULL,
    requester TEXT NOT NULL,
    at INTEGER NOT NULL,
    source TEXT NOT NULL
) STRICT;
CREATE INDEX sources_transcript ON sources (transcript);
