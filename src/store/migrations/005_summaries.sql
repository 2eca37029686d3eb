-- Tool output up to this entry is left out of the prompt.
ALTER TABLE transcripts ADD COLUMN pruned_through INTEGER NOT NULL DEFAULT 0;

-- Each stands for the entries from `since` to `through`. The one that reaches furthest is in use.
CREATE TABLE summaries (
    transcript INTEGER NOT NULL,
    through INTEGER NOT NULL,
    since INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (transcript, through)
) STRICT;

-- Words that are edited or erased must not live on in a summary.
CREATE TRIGGER summaries_follow_deletions AFTER DELETE ON entries BEGIN
    DELETE FROM summaries WHERE transcript = old.transcript AND old.id BETWEEN since AND through;
END;
CREATE TRIGGER summaries_follow_edits AFTER UPDATE OF entry ON entries BEGIN
    DELETE FROM summaries WHERE transcript = old.transcript AND old.id BETWEEN since AND through;
END;
