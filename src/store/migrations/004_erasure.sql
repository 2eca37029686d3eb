-- Whose turn an entry belongs to, and whom it quotes, so that their words can be found and erased.
ALTER TABLE entries ADD COLUMN requester TEXT;
ALTER TABLE entries ADD COLUMN quoted_message INTEGER;
ALTER TABLE entries ADD COLUMN quoted_author TEXT;
CREATE INDEX entries_turn ON entries (turn);

UPDATE entries SET
    quoted_author = entry ->> '$.said.quote.author.id',
    requester = (
        SELECT max(first.entry ->> '$.said.author.id') FROM entries first
        WHERE first.turn = entries.turn AND first.transcript = entries.transcript
    );

CREATE INDEX entries_requester ON entries (requester);
CREATE INDEX entries_message ON entries (message) WHERE message IS NOT NULL;
CREATE INDEX entries_quoted_message ON entries (quoted_message) WHERE quoted_message IS NOT NULL;
CREATE INDEX entries_quoted_author ON entries (quoted_author) WHERE quoted_author IS NOT NULL;
CREATE INDEX transcripts_session ON transcripts (session);

CREATE TABLE images (
    entry INTEGER NOT NULL,
    transcript INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
CREATE INDEX images_entry ON images (entry);
CREATE INDEX images_transcript ON images (transcript);
CREATE TRIGGER images_go_with_their_entry AFTER DELETE ON entries BEGIN
    DELETE FROM images WHERE entry = old.id;
END;

-- Groups that have a new id.
CREATE TABLE moves (
    old TEXT PRIMARY KEY,
    new TEXT NOT NULL
) STRICT;
