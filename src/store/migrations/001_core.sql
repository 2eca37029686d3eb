-- Times are milliseconds since the Unix epoch. Ids are in their text form, such as telegram:1001.

CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- A session has one `current` transcript, `closed` ones before it, and `side` ones beside it.
CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    audience TEXT NOT NULL,
    standing TEXT NOT NULL CHECK (standing IN ('current', 'closed', 'side')),
    persona TEXT NOT NULL,
    place TEXT NOT NULL,
    opener TEXT NOT NULL,
    started_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX transcripts_current ON transcripts (session) WHERE standing = 'current';

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    transcript INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    -- The platform's id for a person's message.
    message INTEGER,
    at INTEGER NOT NULL,
    entry TEXT NOT NULL
) STRICT;
CREATE INDEX entries_transcript ON entries (transcript);

-- Voices only ever join a transcript, since whatever the model wrote after them carries them on.
CREATE TABLE voices (
    transcript INTEGER NOT NULL,
    voice TEXT NOT NULL,
    first_entry INTEGER NOT NULL,
    PRIMARY KEY (transcript, voice)
) STRICT, WITHOUT ROWID;

-- Messages already dealt with, ours included; `transcript` is where one of ours came from.
CREATE TABLE seen (
    channel TEXT NOT NULL,
    message INTEGER NOT NULL,
    transcript INTEGER,
    at INTEGER NOT NULL,
    PRIMARY KEY (channel, message)
) STRICT, WITHOUT ROWID;

-- Turns that wait or run. A row goes when its turn ends.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lane TEXT NOT NULL,
    requester TEXT NOT NULL,
    -- Whether it counts against `queued_turns`.
    counted INTEGER NOT NULL,
    transcript INTEGER NOT NULL,
    started INTEGER NOT NULL DEFAULT 0,
    draft INTEGER,
    request TEXT NOT NULL
) STRICT;
CREATE INDEX inbox_lane ON inbox (lane);

-- What each post should look like, and what is on screen. A row goes once it is final and shown.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL,
    reply_to INTEGER,
    transcript INTEGER,
    body TEXT NOT NULL,
    final INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    shown_revision INTEGER NOT NULL DEFAULT 0,
    shown TEXT NOT NULL DEFAULT '[]',
    nonce TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX outbox_address ON outbox (address);

CREATE TABLE calls (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL CHECK (
        state IN ('pending', 'approved', 'denied', 'expired', 'running', 'done', 'unknown')
    ),
    at INTEGER NOT NULL,
    call TEXT NOT NULL
) STRICT;
CREATE INDEX calls_state ON calls (state);

CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    terms TEXT NOT NULL
) STRICT;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    record TEXT NOT NULL,
    hash TEXT NOT NULL
) STRICT;

CREATE TABLE spending (
    day INTEGER NOT NULL,
    person TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (day, person)
) STRICT, WITHOUT ROWID;
