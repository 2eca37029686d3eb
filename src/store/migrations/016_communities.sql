-- The server of each channel, which decides its community.
CREATE TABLE channels (
    chat TEXT PRIMARY KEY,
    server INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO channels
SELECT substr(session, 1, instr(session || '/', '/') - 1), place ->> '$.guild' FROM transcripts
WHERE json_valid(place) AND place ->> '$.guild' NOT NULL;

-- What /settings has chosen.
CREATE TABLE choices (
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    person TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (chat, key)
) STRICT, WITHOUT ROWID;

-- `community` is empty outside all of them, and `cost` is null for a model without a price.
CREATE TABLE costs (
    day INTEGER NOT NULL,
    community TEXT NOT NULL,
    chat TEXT NOT NULL,
    person TEXT NOT NULL,
    model TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    cost REAL,
    PRIMARY KEY (day, community, chat, person, model)
) STRICT, WITHOUT ROWID;

-- Running totals, so that a budget is checked with one look-up. The empty name is the whole gateway's.
CREATE TABLE budgets (
    day INTEGER NOT NULL,
    community TEXT NOT NULL,
    spent REAL NOT NULL,
    PRIMARY KEY (day, community)
) STRICT, WITHOUT ROWID;
