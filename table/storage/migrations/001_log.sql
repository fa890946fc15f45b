-- Times are Unix seconds. Order by id, never by time: a Pi's clock jumps.

-- Evidence: written once, and removed only when the GM deletes a roll.

CREATE TABLE events (
    id INTEGER PRIMARY KEY,  -- the table's revision
    at REAL NOT NULL,
    request_id TEXT UNIQUE,
    command TEXT NOT NULL,
    body TEXT NOT NULL,  -- JSON
    receipt TEXT NOT NULL,  -- JSON, the answer to a repeat of the request
    roll_id INTEGER,
    summary TEXT NOT NULL  -- one sentence
);
CREATE INDEX events_by_roll ON events (roll_id) WHERE roll_id IS NOT NULL;

CREATE TABLE throws (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL,
    photo TEXT,  -- a file in photos/, which the disk budget may have removed
    reading TEXT NOT NULL  -- JSON: the landing as the camera reported it
);

CREATE TABLE sheet_changes (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL,
    subject TEXT NOT NULL,  -- an investigator's id, or 'circle'
    path TEXT NOT NULL,  -- such as drives.nerve.available; empty for the whole sheet
    before TEXT NOT NULL,  -- JSON
    after TEXT NOT NULL,  -- JSON
    cause TEXT NOT NULL,
    roll_id INTEGER,
    entry TEXT,  -- JSON: which of that roll's costs and gains this is
    undoes INTEGER  -- the event that this reverses
);
CREATE INDEX changes_by_event ON sheet_changes (event_id);
CREATE INDEX changes_by_subject ON sheet_changes (subject, event_id);
CREATE INDEX changes_by_undone ON sheet_changes (undoes) WHERE undoes IS NOT NULL;

CREATE TRIGGER events_stand BEFORE UPDATE ON events
BEGIN SELECT raise(ABORT, 'evidence is append-only'); END;
CREATE TRIGGER throws_stand BEFORE UPDATE ON throws
BEGIN SELECT raise(ABORT, 'evidence is append-only'); END;
CREATE TRIGGER changes_stand BEFORE UPDATE ON sheet_changes
BEGIN SELECT raise(ABORT, 'evidence is append-only'); END;

-- Current state, updated in the same transaction as its evidence.

CREATE TABLE game (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL  -- JSON: the rules, the queue, counters and which rolls are still in play
);

CREATE TABLE sheets (
    id TEXT PRIMARY KEY,  -- an investigator's id, or 'circle'
    sheet TEXT NOT NULL  -- JSON
);

CREATE TABLE remembered (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
);

-- A stretch of the log. One begins with each game session, each start of the tower and each long silence.
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,  -- empty unless the GM gave one
    assignment TEXT NOT NULL,  -- the first that anything was rolled in
    started REAL NOT NULL,
    ended REAL  -- NULL unless somebody ended it
);

-- A stretch that began before the tower knew the date. Its rolls were redated; their events stand as written.
CREATE TABLE redatings (
    session_id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL,  -- events before this one are out by so many seconds
    seconds REAL NOT NULL
);

-- A roll in full. The next three tables repeat it in narrow columns, so that summing them is quick.
CREATE TABLE roll_records (
    id INTEGER PRIMARY KEY,
    record TEXT NOT NULL  -- JSON
);

CREATE TABLE rolls (
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,  -- the event that last changed it
    session_id INTEGER NOT NULL,
    assignment TEXT NOT NULL,
    at REAL NOT NULL,
    source TEXT NOT NULL,  -- camera, typed or photo
    status TEXT NOT NULL,  -- counted, asking, set-aside or void
    hidden INTEGER NOT NULL,
    investigator_id TEXT,
    investigator TEXT,
    action TEXT,
    drive TEXT,
    stakes TEXT,
    outcome TEXT,  -- NULL while a question leaves it open
    value INTEGER,
    consequence INTEGER NOT NULL,
    gilded_taken INTEGER NOT NULL,
    pool INTEGER NOT NULL,  -- dice in the final attempt; 0 for the lower of two
    first_pool INTEGER NOT NULL,  -- the same for the first attempt
    first_outcome TEXT,  -- its best, before any trade, raised tier or resistance: what luck gave
    rerolls INTEGER NOT NULL,
    rules TEXT NOT NULL,  -- the house rules that were on, by name, separated by spaces
    drive_spent INTEGER NOT NULL,
    drive_back INTEGER NOT NULL,
    note TEXT NOT NULL
);
CREATE INDEX rolls_by_revision ON rolls (revision);
CREATE INDEX rolls_by_session ON rolls (session_id, id);

CREATE TABLE roll_throws (
    roll_id INTEGER NOT NULL REFERENCES rolls ON DELETE CASCADE,
    throw_id INTEGER NOT NULL,
    why TEXT NOT NULL,  -- first, straggler, redrop or resist
    PRIMARY KEY (roll_id, throw_id)
) WITHOUT ROWID;

CREATE TABLE dice (
    roll_id INTEGER NOT NULL REFERENCES rolls ON DELETE CASCADE,
    number INTEGER NOT NULL,
    attempt INTEGER NOT NULL,  -- 0, then one more for each resistance
    standing TEXT NOT NULL,  -- counted, candidate (new or old?), replaced (dropped again) or removed
    counts INTEGER NOT NULL,  -- counted, and in the final attempt
    value INTEGER NOT NULL,
    kind TEXT NOT NULL,  -- as judged: a gold die in a pool with no gilded one is standard
    confirmed INTEGER NOT NULL,  -- a person gave or agreed to the value
    corrected INTEGER NOT NULL,  -- a person overruled the camera
    -- The rest is what the camera saw, and NULL for a typed die. Places are in the stored photo's pixels.
    throw_id INTEGER,
    read_value INTEGER,
    read_kind TEXT,
    doubt TEXT,
    kind_sure INTEGER,
    look TEXT,
    x REAL,
    y REAL,
    size REAL,
    PRIMARY KEY (roll_id, number)
) WITHOUT ROWID;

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
WHERE throw_id IS NOT NULL AND (standing != 'counted' OR doubt IS NOT NULL OR NOT kind_sure OR corrected);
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
