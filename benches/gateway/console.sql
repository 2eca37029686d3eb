-- $SESSIONS sessions of ten messages, and $ROWS audit rows. One session must exist already.
-- Odd sessions are groups, and even ones are topics of one forum.
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $SESSIONS),
named AS (SELECT i, iif(i % 2, 'telegram:-' || (7000000 + i), 'telegram:-7000000') AS chat FROM n),
placed AS (SELECT i, chat, chat || iif(i % 2, '', '/' || i) AS session FROM named)
INSERT INTO transcripts (id, session, audience, standing, persona, place, opener, started_at)
SELECT 1000 + i, session, chat, 'current', (SELECT persona FROM transcripts WHERE id = 1),
    json_object(
        'address', session, 'kind', 'group', 'title', iif(i % 2, 'Club ' || i, 'support'),
        'captions', json_object('thread', iif(i % 4 = 2, 'Ticket no' || i || 'a', NULL))
    ),
    (SELECT opener FROM transcripts WHERE id = 1), 1767225600000
FROM placed;

WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < $SESSIONS * 10 - 1),
spoken AS (SELECT i, 1 + i % $SESSIONS AS session, 500000 + (i + i / $SESSIONS % 3) % 2000 AS member FROM n)
INSERT INTO entries (transcript, turn, message, at, requester, entry)
SELECT 1000 + session, -1 - i, 1 + i, 1767225600000 + i * 1000, 'telegram:' || member,
    json_object('said', json_object(
        'author', json_object('id', 'telegram:' || member, 'name', 'Member ' || member, 'kind', 'person'),
        'text', printf('How is the garden, and did anyone mend the fence by plot%da?', i),
        'attention', 'addressed'
    ))
FROM spoken;

INSERT INTO voices
SELECT transcript,
    json_object('speaker', json_array(requester, entry ->> '$.said.author.name'), 'roles', json_array('everyone')),
    min(id), 1
FROM entries WHERE transcript > 1000 GROUP BY transcript, requester;

INSERT INTO fates (chat, message, session, sender, at, fate)
SELECT t.audience, e.message, t.session, e.requester, unixepoch() * 1000, 'answered'
FROM entries e JOIN transcripts t ON t.id = e.transcript WHERE t.id > 1000;

-- Calls of three rows, half a minute apart from the start of 2025. Half of them are one member's, who
-- never uses the tool of the other half: two long lists with nothing in common.
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < $ROWS - 1),
called AS (SELECT i, i / 3 AS call, 500000 + iif(i / 3 % 2, i / 3 % 2000, 0) AS member FROM n),
peopled AS (
    SELECT i, call,
        json_object('id', 'telegram:' || member, 'name', 'Member ' || member, 'roles', json_array('everyone')) AS requester,
        json_object('id', 'telegram:7', 'name', 'Odile', 'roles', json_array('admin', 'everyone')) AS admin
    FROM called
)
INSERT INTO audit (record, hash)
SELECT json_object(
    'at', strftime('%Y-%m-%dT%H:%M:%SZ', 1735689600 + i * 30, 'unixepoch'),
    'outcome', CASE WHEN i = 2 THEN 'failed' WHEN i % 3 = 0 THEN 'asked' WHEN i % 3 = 1 THEN 'approved' ELSE 'done' END,
    'session', 'telegram:-7000000/' || (2 + call * 2 % $SESSIONS),
    'call', 'call' || call,
    'tool', iif(call % 2, 'web_fetch', 'file_write'),
    'arguments', json_object('path', 'note.txt', 'text', 'The fence needs mending, says note ' || call),
    'requester', json(requester), 'voices', json_array(json(requester)), 'voice_count', 1,
    'rules', json_array(1),
    'approvers', json(iif(i % 3, json_array(json(admin)), '[]')),
    'actor', json(iif(i % 3 = 1, admin, NULL)),
    'reason', ''
), printf('%064d', i) FROM peopled;
