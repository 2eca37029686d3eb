-- Questions that no knowledge source answered.
CREATE TABLE gaps (
    id INTEGER PRIMARY KEY,
    audience TEXT NOT NULL,
    asker TEXT NOT NULL,
    question TEXT NOT NULL,
    at INTEGER NOT NULL,
    UNIQUE (asker, audience, question) ON CONFLICT REPLACE
) STRICT;

-- Answers that staff have saved in a chat. `author` wrote the message that was saved, or asked for
-- it if it is the agent's. The voices have no names.
CREATE TABLE saved_answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    audience TEXT NOT NULL,
    saver TEXT NOT NULL,
    author TEXT,
    text TEXT NOT NULL,
    voices TEXT NOT NULL
) STRICT;
CREATE INDEX saved_answers_audience ON saved_answers (audience);

-- In `copies`, a negative source is a saved answer.
CREATE TRIGGER copies_follow_saved_answers AFTER DELETE ON saved_answers BEGIN
    DELETE FROM copies WHERE source = -old.id;
END;
