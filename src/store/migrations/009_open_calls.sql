-- So that one card costs the same however many others are open.
CREATE INDEX calls_turn ON calls (call ->> '$.turn');
CREATE INDEX calls_requester ON calls (call ->> '$.requester.sender.id') WHERE state = 'pending';
CREATE INDEX calls_expiry ON calls (call ->> '$.card.expires_at') WHERE state = 'pending';
