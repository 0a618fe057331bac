-- One row, written at registration.
CREATE TABLE study (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    kind TEXT NOT NULL,
    seed TEXT NOT NULL,
    -- The version of the files that is in force.
    hash TEXT NOT NULL,
    is_closed INTEGER NOT NULL DEFAULT 0,
    -- Every page needs this count, so it is kept and not recounted.
    randomised INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Every version of the protocol, items, modules and texts.
CREATE TABLE files (
    hash TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (hash, name)
) STRICT;

-- The registration, amendments, lock, analysis and unblinding, as JSON.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    entry TEXT NOT NULL
) STRICT;

-- Times are milliseconds since 1970.
CREATE TABLE participants (
    id INTEGER PRIMARY KEY,
    stage TEXT NOT NULL DEFAULT 'consent',
    step INTEGER NOT NULL DEFAULT 0,
    ending TEXT,
    reason TEXT,
    rotation INTEGER,
    stratum INTEGER,
    slot INTEGER,
    arm TEXT,
    last_at INTEGER,
    randomised_at INTEGER,
    module_began_at INTEGER,
    post_test_ended_at INTEGER
) STRICT;

CREATE UNIQUE INDEX slots ON participants (stratum, slot) WHERE slot IS NOT NULL;

-- The only link between a person and their answers.
CREATE TABLE identities (
    token TEXT PRIMARY KEY,
    participant INTEGER NOT NULL UNIQUE REFERENCES participants,
    platform_id TEXT UNIQUE COLLATE NOCASE,
    platform_study TEXT,
    platform_session TEXT
) STRICT;

CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants,
    stage TEXT NOT NULL,
    step INTEGER NOT NULL,
    question TEXT NOT NULL,
    -- JSON.
    response TEXT NOT NULL,
    -- Since the page before.
    milliseconds INTEGER NOT NULL,
    PRIMARY KEY (participant, stage, step)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER answers_are_never_replaced BEFORE UPDATE ON answers
BEGIN
    SELECT raise(ABORT, 'an answer is never replaced');
END;
