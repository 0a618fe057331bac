-- Everything that a player has been asked and has answered, in order.
CREATE TABLE events (
    player TEXT NOT NULL,
    drill TEXT NOT NULL,
    -- Counts from 0 within one player's drill.
    turn INTEGER NOT NULL,
    at TEXT NOT NULL,
    -- JSON.
    event TEXT NOT NULL,
    PRIMARY KEY (player, drill, turn)
) STRICT;

CREATE TRIGGER events_are_kept BEFORE UPDATE ON events
BEGIN
    SELECT raise(ABORT, 'events are only ever added');
END;
