-- What history, statistics and webhooks need. A query must repeat a partial index's condition to use it.

CREATE INDEX rolls_for_recap ON rolls (
    session_id, investigator_id, first_pool, rules, first_outcome, outcome,
    drive_spent, drive_back, rerolls, status, hidden
) WHERE status = 'counted' AND hidden = 0;
CREATE INDEX rolls_in_turn ON rolls (session_id, investigator_id, id, outcome, status, hidden)
WHERE status = 'counted' AND hidden = 0;
CREATE INDEX rolls_noted ON rolls (session_id, id) WHERE note != '';
CREATE INDEX records_with_assists ON roll_records (id) WHERE instr(record, '"assist"');
CREATE INDEX rolls_left_out ON rolls (id) WHERE status != 'counted' OR hidden;

CREATE INDEX dice_by_look ON dice (look, value, throw_id, standing, confirmed, doubt, kind_sure)
WHERE throw_id IS NOT NULL AND standing = 'counted' AND (confirmed OR (doubt IS NULL AND kind_sure));
CREATE INDEX dice_not_plain ON dice (roll_id)
WHERE throw_id IS NOT NULL
    AND (standing != 'counted' OR doubt IS NOT NULL OR NOT kind_sure
        OR value != read_value OR kind != read_kind);
CREATE INDEX events_of_mending ON events (command, roll_id) WHERE command IN ('add-die', 'remove-die');

CREATE TABLE die_tests (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    throws INTEGER NOT NULL,  -- fixed before the first
    after_roll INTEGER NOT NULL,
    last_roll INTEGER  -- set when the next test begins
);

-- The addresses are secrets, and are kept elsewhere.
CREATE TABLE webhooks (
    name TEXT PRIMARY KEY,
    after_roll INTEGER NOT NULL,  -- older rolls are never sent
    settled INTEGER NOT NULL,  -- nothing up to this revision is still to be sent
    problem TEXT
);

CREATE TABLE deliveries (
    webhook TEXT NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    roll_id INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    digest TEXT NOT NULL,  -- of what was sent, so that a change which shows nowhere sends nothing
    message_id TEXT,  -- the receiver's name for the message; NULL if it has none
    roll_deleted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (webhook, roll_id)
) WITHOUT ROWID;
CREATE INDEX deliveries_to_retract ON deliveries (webhook, roll_id) WHERE roll_deleted;

CREATE TRIGGER retract_deliveries AFTER DELETE ON rolls
BEGIN
    UPDATE deliveries SET roll_deleted = 1 WHERE webhook IN (SELECT name FROM webhooks) AND roll_id = old.id;
END;

-- A roll enters the outbox in the very transaction that logs or changes it, at no cost to that transaction.
CREATE VIEW outbox AS
SELECT webhooks.name AS webhook, rolls.id AS roll_id, rolls.revision
FROM webhooks
CROSS JOIN rolls INDEXED BY rolls_by_revision ON rolls.revision > webhooks.settled
LEFT JOIN deliveries ON deliveries.webhook = webhooks.name AND deliveries.roll_id = rolls.id
WHERE rolls.id > webhooks.after_roll AND NOT rolls.hidden AND rolls.status != 'asking'
    AND iif(deliveries.roll_id IS NULL, rolls.status = 'counted', deliveries.revision != rolls.revision)
UNION ALL
SELECT webhook, roll_id, NULL FROM deliveries WHERE roll_deleted;

CREATE TABLE photo_budget (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    bytes INTEGER NOT NULL
);
