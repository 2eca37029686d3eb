CREATE TABLE usage (
    day INTEGER NOT NULL,
    model TEXT NOT NULL,
    answers INTEGER NOT NULL,
    input INTEGER NOT NULL,
    cached INTEGER NOT NULL,
    output INTEGER NOT NULL,
    slips INTEGER NOT NULL,
    PRIMARY KEY (day, model)
) STRICT, WITHOUT ROWID;

CREATE INDEX voices_newest ON voices (transcript, first_entry);
