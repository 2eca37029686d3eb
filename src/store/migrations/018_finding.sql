-- An index of the audit log, so that the console finds any row among millions. It only repeats what
-- the rows say. A row that is not JSON is left out of it, and stops nothing.

-- The requester, the actor and the approvers of each row.
CREATE VIEW audit_parties AS
SELECT a.id, p.value ->> '$.id' AS person, p.value ->> '$.name' AS name
FROM audit a, json_each(iif(
    json_valid(a.record),
    json_insert(
        iif(json_type(a.record, '$.approvers') = 'array', a.record -> '$.approvers', '[]'),
        '$[#]', a.record -> '$.requester',
        '$[#]', a.record -> '$.actor'
    ),
    '[]'
)) p
WHERE p.type = 'object';

-- What each row is found by: a letter for the kind of key, and then its value in hex, which makes
-- any value one word. A thread is also found by its chat's id, and by its own id alone.
CREATE VIEW audit_keys AS
SELECT id, tool, printf(
    'o%s t%s c%s s%s s%s s%s %s',
    hex(outcome), hex(tool), hex(call), hex(session),
    hex(substr(session, 1, instr(session, '/') - 1)),
    hex(iif(instr(session, '/'), substr(session, 1, instr(session, ':')) || substr(session, instr(session, '/') + 1), '')),
    (SELECT group_concat('p' || hex(person), ' ') FROM audit_parties p WHERE p.id = fields.id)
) AS keys
FROM (
    SELECT id, record ->> '$.outcome' AS outcome, record ->> '$.tool' AS tool,
        record ->> '$.call' AS call, record ->> '$.session' AS session
    FROM audit WHERE json_valid(record)
) fields;

-- FTS5 intersects long lists of rows quickly, which a B-tree for each key cannot.
CREATE VIRTUAL TABLE audit_index USING fts5 (
    keys, content = '', detail = none, columnsize = 0, tokenize = 'ascii'
);
-- The tools and the names that occur in the log, which patterns are matched against.
CREATE TABLE audit_tools (tool TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE audit_names (
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (person, name)
) STRICT, WITHOUT ROWID;
-- To the second.
CREATE INDEX audit_at ON audit (iif(json_valid(record), substr(record ->> '$.at', 1, 19), NULL));

INSERT INTO audit_index (rowid, keys) SELECT id, keys FROM audit_keys;
INSERT OR IGNORE INTO audit_tools SELECT tool FROM audit_keys WHERE tool NOT NULL;
INSERT OR IGNORE INTO audit_names
SELECT person, name FROM audit_parties WHERE person NOT NULL AND name NOT NULL;

CREATE TRIGGER audit_rows_are_indexed AFTER INSERT ON audit BEGIN
    INSERT INTO audit_index (rowid, keys) SELECT id, keys FROM audit_keys WHERE id = new.id;
    INSERT OR IGNORE INTO audit_tools SELECT tool FROM audit_keys WHERE id = new.id AND tool NOT NULL;
    INSERT OR IGNORE INTO audit_names
    SELECT person, name FROM audit_parties WHERE id = new.id AND person NOT NULL AND name NOT NULL;
END;
