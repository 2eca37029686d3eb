-- What became of each recent message. It holds no text and no name.
CREATE TABLE fates (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    message INTEGER NOT NULL,
    session TEXT NOT NULL,
    sender TEXT NOT NULL,
    at INTEGER NOT NULL,
    fate TEXT NOT NULL,
    detail TEXT
) STRICT;
CREATE UNIQUE INDEX fates_message ON fates (chat, message);
