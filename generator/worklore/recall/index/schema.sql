CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT);

-- What spares an unchanged record or task folder from being parsed again.
CREATE TABLE outlines (unit TEXT PRIMARY KEY, stamps TEXT, outline TEXT);

-- The rest share `key`. Wide columns have tables of their own, so that scans stay short.
CREATE TABLE items (
    key INTEGER PRIMARY KEY, id TEXT UNIQUE, signature TEXT, kind TEXT, citable INTEGER,
    title TEXT, path TEXT, url TEXT, developer TEXT, date TEXT, time REAL, position INTEGER,
    branch TEXT, status TEXT, is_captured INTEGER
);
-- The last two columns let a briefing pass over a session without reading its row.
CREATE INDEX items_in_order ON items (kind, time, position, id, branch, is_captured);
CREATE INDEX captured_in_order ON items (kind, time, position, id) WHERE is_captured;
CREATE TABLE details (key INTEGER PRIMARY KEY, fields TEXT, spans TEXT, parts TEXT);
CREATE TABLE tags (key INTEGER, name TEXT, value TEXT, PRIMARY KEY (name, key, value)) WITHOUT ROWID;
CREATE INDEX tags_by_item ON tags (key);

-- What other files can change about an item. `is_open` says that its next steps stand, and `quiet`
-- why they are no longer shown.
CREATE TABLE relations (
    key INTEGER PRIMARY KEY, number INTEGER, task_id TEXT, task_name TEXT, successors TEXT,
    is_open INTEGER, quiet TEXT, landings TEXT
);
CREATE INDEX relations_by_task ON relations (task_id);

-- Each commit of this branch that holds a session's work, and the session's key.
CREATE TABLE recorded (hash TEXT, key INTEGER, PRIMARY KEY (hash, key)) WITHOUT ROWID;
-- What explains a file, a commit or a session. See recall/why/story.py.
CREATE TABLE clues (
    subject TEXT, id TEXT, how TEXT, weight REAL, time REAL, detail TEXT, quote TEXT,
    PRIMARY KEY (subject, id, how, weight, time, detail, quote)
) WITHOUT ROWID;

-- Scanned for substrings. The tables that rank are defined in words.py.
CREATE TABLE folded (key INTEGER PRIMARY KEY, text TEXT);

-- `digest` is that of the passage's prose, under which its vector is kept. `spans` are its excerpts.
CREATE TABLE passages (key INTEGER PRIMARY KEY, digest INTEGER, spans TEXT);
CREATE INDEX passages_by_digest ON passages (digest);
