CREATE TABLE doneyet_budgets (
    session_digest text PRIMARY KEY,
    version        integer NOT NULL,
    state          text NOT NULL,
    used_at        timestamptz NOT NULL
);

CREATE TABLE doneyet_decisions (
    seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id         text COLLATE "C" NOT NULL UNIQUE,
    version    integer NOT NULL,
    made_at    timestamptz NOT NULL,
    owner      text NOT NULL,
    host       text NOT NULL,
    session    text NOT NULL,
    project    text NOT NULL,
    status     text NOT NULL,
    key_digest text,
    -- Not jsonb, which cannot hold the NUL that a transcript may contain.
    record     json NOT NULL
);

CREATE UNIQUE INDEX doneyet_decisions_by_key ON doneyet_decisions (key_digest) WHERE key_digest IS NOT NULL;
CREATE INDEX doneyet_decisions_by_owner ON doneyet_decisions (owner, seq);
CREATE INDEX doneyet_decisions_by_session ON doneyet_decisions (owner, session, seq);
CREATE INDEX doneyet_decisions_by_time ON doneyet_decisions (made_at);
