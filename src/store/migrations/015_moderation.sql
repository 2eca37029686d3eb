-- Who wrote which message, without its words, where the platform cannot be asked.
CREATE TABLE sightings (
    chat TEXT NOT NULL,
    message INTEGER NOT NULL,
    session TEXT NOT NULL,
    author TEXT,
    sent_at INTEGER,
    at INTEGER NOT NULL,
    PRIMARY KEY (chat, message)
) STRICT, WITHOUT ROWID;
CREATE INDEX sightings_author ON sightings (author, sent_at);
CREATE INDEX sightings_at ON sightings (at);

-- Platform actions that were begun. `undo` is the call that reverses one, as /run takes it.
CREATE TABLE actions (
    call TEXT PRIMARY KEY,
    requester TEXT NOT NULL,
    transcript INTEGER NOT NULL,
    place TEXT NOT NULL,
    summary TEXT NOT NULL,
    undo TEXT,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX actions_requester ON actions (requester, at);

CREATE TABLE reports (
    id TEXT PRIMARY KEY,
    chat TEXT NOT NULL,
    message INTEGER NOT NULL,
    report TEXT NOT NULL,
    at INTEGER NOT NULL,
    UNIQUE (chat, message)
) STRICT;

-- When each person has reported something, for the limit on that.
CREATE TABLE filings (
    person TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX filings_person ON filings (person, at);
