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
