-- The skills themselves are files. `since` is when one was first seen, or last changed or restored.
CREATE TABLE skills (
    name TEXT PRIMARY KEY,
    since INTEGER NOT NULL,
    uses INTEGER NOT NULL DEFAULT 0,
    last_used INTEGER,
    version INTEGER
) STRICT;

-- Each text that a command wrote or replaced. `previous` is the version that it replaced.
CREATE TABLE skill_versions (
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    previous INTEGER,
    text TEXT NOT NULL,
    PRIMARY KEY (name, number)
) STRICT;

CREATE TABLE skill_drafts (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'accepted', 'rejected')),
    draft TEXT NOT NULL
) STRICT;

-- The skill, with this digest, entered the transcript just after the entry `after_entry`.
CREATE TABLE skill_loads (
    transcript INTEGER NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    after_entry INTEGER NOT NULL,
    PRIMARY KEY (transcript, name, digest, after_entry)
) STRICT, WITHOUT ROWID;
