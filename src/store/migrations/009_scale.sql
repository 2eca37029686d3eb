-- So that one card costs the same however many others are open.
CREATE INDEX calls_turn ON calls (call ->> '$.turn');
CREATE INDEX calls_requester ON calls (call ->> '$.requester.sender.id') WHERE state = 'pending';
CREATE INDEX calls_expiry ON calls (call ->> '$.card.expires_at') WHERE state = 'pending';

-- Rises whenever an entry changes or goes, so that a copy in memory knows when it is out of date.
ALTER TABLE transcripts ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER revision_follows_deletions AFTER DELETE ON entries BEGIN
    UPDATE transcripts SET revision = revision + 1 WHERE id = old.transcript;
END;
CREATE TRIGGER revision_follows_edits AFTER UPDATE OF entry ON entries BEGIN
    UPDATE transcripts SET revision = revision + 1 WHERE id = old.transcript;
END;
