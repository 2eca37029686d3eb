-- Who has joined lately. The row stays after the welcome, so that joining again brings no other.
CREATE TABLE newcomers (
    id INTEGER PRIMARY KEY,
    -- Where they are welcomed.
    address TEXT NOT NULL,
    place TEXT NOT NULL,
    person TEXT NOT NULL,
    -- Kept only while they wait for the welcome.
    name TEXT,
    joined_at INTEGER NOT NULL,
    welcomed_at INTEGER
) STRICT;
CREATE INDEX newcomers_person ON newcomers (person);
CREATE INDEX newcomers_waiting ON newcomers (address) WHERE name NOT NULL;
CREATE INDEX newcomers_welcomed ON newcomers (address, welcomed_at);

-- The file that a post consists of.
CREATE TABLE uploads (
    post INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
-- When the first attempt began that may have arrived. In `uploads`, each change would copy the file.
ALTER TABLE outbox ADD COLUMN attempted_at INTEGER;
CREATE TRIGGER uploads_go_with_their_post AFTER DELETE ON outbox BEGIN
    DELETE FROM uploads WHERE post = old.id;
END;
