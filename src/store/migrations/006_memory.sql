-- `audience` is NULL until the operator assigns one. `about` is NULL for a note on the whole chat.
CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    audience TEXT,
    about TEXT,
    author TEXT
) STRICT;
CREATE INDEX memories_subject ON memories (audience, about ->> '$.id');

-- `text` is NULL for a removal, and `editor` for the operator.
CREATE TABLE memory_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory INTEGER NOT NULL,
    text TEXT,
    editor TEXT,
    voices TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX memory_versions_memory ON memory_versions (memory);

CREATE VIEW current_memories AS
SELECT m.id, v.id AS version, m.audience, m.about, m.author, v.text, v.voices
FROM memories m CROSS JOIN memory_versions v
    ON v.id = (SELECT max(id) FROM memory_versions WHERE memory = m.id)
WHERE v.text IS NOT NULL;

-- The newest version that there was when the transcript last read memory.
ALTER TABLE transcripts ADD COLUMN memory_through INTEGER;

-- What a transcript's prompt holds: in the session context if `entry` is 0, or else before that entry.
CREATE TABLE held_memories (
    transcript INTEGER NOT NULL,
    version INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (transcript, version)
) STRICT, WITHOUT ROWID;
CREATE INDEX held_memories_version ON held_memories (version);

CREATE TRIGGER memories_go_with_their_versions AFTER DELETE ON memory_versions BEGIN
    DELETE FROM held_memories WHERE version = old.id;
    DELETE FROM memories WHERE id = old.memory
        AND NOT EXISTS (SELECT 1 FROM memory_versions WHERE memory = old.memory);
END;

-- Every indexed word begins with its audience's scope. A group that has moved may have two.
CREATE TABLE search_scopes (
    id INTEGER PRIMARY KEY,
    audience TEXT NOT NULL
) STRICT;
CREATE INDEX search_scopes_audience ON search_scopes (audience);

-- A row has its entry's id. It keeps its words, since secure-delete needs them to find what to wipe.
CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'porter ascii', columnsize = 0);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

-- Later entries are not indexed yet, which here is all that exist.
CREATE TABLE search_progress (through INTEGER NOT NULL) STRICT;
INSERT INTO search_progress VALUES (0);

-- The tool result `copy` shows the entry `source`, and must not outlive its words.
CREATE TABLE copies (
    source INTEGER NOT NULL,
    copy INTEGER NOT NULL,
    PRIMARY KEY (source, copy)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER copies_are_blanked AFTER DELETE ON copies BEGIN
    UPDATE entries SET entry = json_replace(
        entry,
        '$.result.text', '[Left out, since a message in it has been edited or erased.]',
        '$.note.detail', '[Left out, since a message in it has been edited or erased.]'
    ) WHERE id = old.copy;
END;
CREATE TRIGGER search_follows_deletions AFTER DELETE ON entries BEGIN
    DELETE FROM search WHERE rowid = old.id;
    DELETE FROM copies WHERE source = old.id;
END;
CREATE TRIGGER copies_follow_edits AFTER UPDATE OF entry ON entries BEGIN
    DELETE FROM copies WHERE source = old.id;
END;
