-- A turn that is `urgent` may pass a crowd. One whose model was down waits until `not_before`.
ALTER TABLE inbox ADD COLUMN urgent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD COLUMN not_before INTEGER NOT NULL DEFAULT 0;
DROP INDEX inbox_lane;
CREATE INDEX inbox_lane ON inbox (lane, started DESC);
CREATE INDEX inbox_urgent ON inbox (lane) WHERE urgent;

-- So that an edit or a deletion costs the same however many turns wait.
CREATE INDEX inbox_message ON inbox (request ->> '$.message') WHERE json_valid(request);
CREATE INDEX inbox_quoted_message ON inbox (
    coalesce(request ->> '$.work.answer.said.quote.id', request ->> '$.work.record.said.quote.id')
) WHERE json_valid(request);

-- A `sealed` post is a card, which is shown exactly as the gate wrote it.
ALTER TABLE outbox ADD COLUMN urgent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN sealed INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET sealed = 1, urgent = 1
WHERE id IN (SELECT call ->> '$.card.post' FROM calls);

-- Whose turn one of our own messages belongs to, so that /forget reaches quotes of it.
ALTER TABLE outbox ADD COLUMN requester TEXT;
ALTER TABLE seen ADD COLUMN requester TEXT;

-- The title that a prompt may show for a chat: the one that it had when it was first served, or
-- one that an admin gave it later, whose `voice` it then carries. It is empty if there is none.
CREATE TABLE titles (
    chat TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    voice TEXT
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO titles
SELECT substr(session, 1, instr(session || '/', '/') - 1), place ->> '$.title', NULL
FROM transcripts WHERE place ->> '$.kind' != 'dm' AND place ->> '$.title' != '' ORDER BY id;

ALTER TABLE transcripts ADD COLUMN title TEXT NOT NULL DEFAULT '';
UPDATE transcripts SET title = place ->> '$.title' WHERE EXISTS (
    SELECT 1 FROM titles
    WHERE chat = substr(session, 1, instr(session || '/', '/') - 1) AND titles.title = place ->> '$.title'
);

-- Entries up to this one are left to search, since the summary that stood for them has expired.
ALTER TABLE transcripts ADD COLUMN skipped_through INTEGER NOT NULL DEFAULT 0;

-- Events that wait for their senders' roles to be looked up.
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    sender TEXT,
    arrival TEXT NOT NULL
) STRICT;
CREATE INDEX arrivals_chat ON arrivals (chat);

-- Each /forget that is not finished. It erases the person's entries up to `through`.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL,
    through INTEGER NOT NULL,
    count INTEGER NOT NULL,
    -- Whether a reader of the database has kept it from being finished for some time.
    held_up INTEGER NOT NULL DEFAULT 0,
    -- Where to say that it is done.
    address TEXT,
    reply_to INTEGER
) STRICT;
