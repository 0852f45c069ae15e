"""The gradebook's tables. A change to a released format needs a step in `migration`."""

FORMAT = 2

# Columns that are marked JSON hold what `stored.encode` makes.
TABLES = """
CREATE TABLE IF NOT EXISTS blobs (digest TEXT PRIMARY KEY, content BLOB NOT NULL);

CREATE TABLE IF NOT EXISTS assignments (
    name TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    parts TEXT NOT NULL,  -- JSON
    released INTEGER NOT NULL DEFAULT 0,
    shown INTEGER,
    counting TEXT,  -- JSON
    groups TEXT  -- JSON
);

CREATE TABLE IF NOT EXISTS people (
    id TEXT PRIMARY KEY,
    details TEXT NOT NULL  -- JSON
);

CREATE TABLE IF NOT EXISTS senders (
    number INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    source TEXT NOT NULL,
    id TEXT NOT NULL,
    key_name TEXT NOT NULL,  -- The name, where the id alone does not tell two senders apart.
    name TEXT NOT NULL,
    link TEXT NOT NULL,  -- JSON
    UNIQUE (assignment, source, id, key_name)
);

CREATE TABLE IF NOT EXISTS submissions (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    sender INTEGER NOT NULL REFERENCES senders,
    student TEXT NOT NULL,
    work TEXT NOT NULL,  -- A digest of its files.
    removed TEXT NOT NULL,
    details TEXT NOT NULL  -- JSON
);
CREATE INDEX IF NOT EXISTS submissions_by_sender ON submissions (assignment, sender, work);

-- The senders whose attempts are each student's.
CREATE TABLE IF NOT EXISTS credits (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    sender INTEGER NOT NULL REFERENCES senders,
    person TEXT,
    "group" TEXT NOT NULL,
    PRIMARY KEY (assignment, student, sender)
);
CREATE INDEX IF NOT EXISTS credits_by_sender ON credits (assignment, sender, student);
CREATE INDEX IF NOT EXISTS credits_by_person ON credits (assignment, person);

CREATE TABLE IF NOT EXISTS counted (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    submission INTEGER NOT NULL REFERENCES submissions,
    person TEXT,
    "group" TEXT NOT NULL,
    flags TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, student)
);
CREATE INDEX IF NOT EXISTS counted_by_submission ON counted (submission);

CREATE TABLE IF NOT EXISTS summaries (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    scores TEXT NOT NULL  -- JSON
);

CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions,
    practice INTEGER NOT NULL,
    at TEXT NOT NULL,
    seed TEXT NOT NULL,
    versions TEXT NOT NULL,
    flags TEXT NOT NULL,  -- JSON
    error TEXT  -- JSON
);
CREATE INDEX IF NOT EXISTS runs_by_submission ON runs (submission, practice);

CREATE TABLE IF NOT EXISTS results (
    run INTEGER NOT NULL REFERENCES runs,
    part TEXT NOT NULL,
    basis TEXT NOT NULL,
    result TEXT NOT NULL,  -- JSON
    PRIMARY KEY (run, part)
);

CREATE TABLE IF NOT EXISTS backlog (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER NOT NULL REFERENCES submissions,
    practice INTEGER NOT NULL,
    fresh INTEGER NOT NULL DEFAULT 0,
    command INTEGER,
    UNIQUE (submission, practice)
);

CREATE TABLE IF NOT EXISTS earlier_scores (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    score REAL,
    PRIMARY KEY (assignment, student)
);

CREATE TABLE IF NOT EXISTS marks (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    part TEXT NOT NULL,
    "check" TEXT NOT NULL,
    mark TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, student, part, "check")
);

CREATE TABLE IF NOT EXISTS extensions (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    due TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);

CREATE TABLE IF NOT EXISTS appeals (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    part TEXT NOT NULL,
    reason TEXT NOT NULL,
    reply TEXT,
    seen INTEGER NOT NULL DEFAULT 0  -- Whether the student has read the reply.
);

CREATE TABLE IF NOT EXISTS dismissed_flags (
    submission INTEGER NOT NULL REFERENCES submissions,
    flag TEXT NOT NULL,  -- JSON
    PRIMARY KEY (submission, flag)
);

CREATE TABLE IF NOT EXISTS log (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    what TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS course_state (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    state TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, student)
);

CREATE TABLE IF NOT EXISTS site (address TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS links (
    digest TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (role, person)
);

CREATE TABLE IF NOT EXISTS sessions (
    digest TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    person TEXT NOT NULL,
    ends REAL NOT NULL
)
"""


def statements() -> list[str]:
    """One at a time, because `executescript` would end the transaction."""
    return TABLES.split(";")
