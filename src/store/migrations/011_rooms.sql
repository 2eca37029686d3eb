-- The voices that an entry holds, without their names. It is NULL for a model's words, which carry
-- every voice that the transcript had by then.
ALTER TABLE entries ADD COLUMN voices TEXT;
-- For a round of calls that a clean replay has made too: those calls, and the voices behind them.
ALTER TABLE entries ADD COLUMN matched TEXT;

-- A voice leaves once nothing that it shaped is left. Its row stays, for quotes of old answers.
ALTER TABLE voices ADD COLUMN present INTEGER NOT NULL DEFAULT 1;

-- A card shows names that no voice of its transcript stands for.
ALTER TABLE seen ADD COLUMN is_card INTEGER NOT NULL DEFAULT 0;

-- The one person who should see a post, where the platform can arrange that.
ALTER TABLE outbox ADD COLUMN only_for TEXT;

-- A message that was only overheard may still be answered, if an edit addresses it to the bot.
ALTER TABLE seen ADD COLUMN is_overheard INTEGER NOT NULL DEFAULT 0;

-- What was said before `/new` is not brought back as recent.
ALTER TABLE transcripts ADD COLUMN closed_at INTEGER;

-- Messages that were not addressed to the bot, on a platform that has no history to ask for.
CREATE TABLE room_messages (
    session TEXT NOT NULL,
    message INTEGER NOT NULL,
    author TEXT NOT NULL,
    at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (session, message)
) STRICT;
CREATE INDEX room_messages_at ON room_messages (session, at);
CREATE INDEX room_messages_message ON room_messages (message);

-- What a job has posted, until the next turn in that session puts it in the transcript.
CREATE TABLE job_posts (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    at INTEGER NOT NULL,
    entry TEXT NOT NULL,
    voices TEXT NOT NULL
) STRICT;
CREATE INDEX job_posts_session ON job_posts (session);

-- Nothing that a person wrote before `at` is read back from a platform's history.
CREATE TABLE forgotten (
    person TEXT PRIMARY KEY,
    at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The tool result `entry` shows a platform's message, and must not outlive its words.
CREATE TABLE excerpts (
    entry INTEGER NOT NULL,
    message INTEGER NOT NULL,
    author INTEGER NOT NULL,
    PRIMARY KEY (entry, message)
) STRICT, WITHOUT ROWID;
CREATE INDEX excerpts_message ON excerpts (message);
CREATE TRIGGER excerpts_go_with_their_entry AFTER DELETE ON entries BEGIN
    DELETE FROM excerpts WHERE entry = old.id;
END;
