-- Text that is posted to its owner at a set time. A row goes in the commit that posts it.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    audience TEXT NOT NULL,
    place TEXT NOT NULL,
    transcript INTEGER NOT NULL,
    -- Without their names, so that nobody else's /forget has anything to erase here.
    voices TEXT NOT NULL,
    text TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    -- Set in a backup, whose original may have posted it since.
    copied INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX reminders_due ON reminders (due_at);
CREATE INDEX reminders_owner ON reminders (owner);

-- For a result that an answer's citations are checked against: the turn that made the call, and the
-- message that led to it.
ALTER TABLE sources ADD COLUMN turn INTEGER;
ALTER TABLE sources ADD COLUMN message INTEGER;
CREATE INDEX sources_turn ON sources (transcript, turn, requester, message) WHERE turn NOT NULL;
