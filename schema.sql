-- A sensedb file, format 2 (PRAGMA user_version). The views at the end are the public interface.
-- The tables may change with the format.

CREATE TABLE metadata (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) WITHOUT ROWID;

CREATE TABLE sources (
    name     TEXT NOT NULL,
    checksum TEXT,  -- SHA-256
    licence  TEXT,
    credit   TEXT
);

CREATE TABLE terms (  -- every word and phrase, in lower case
    id         INTEGER PRIMARY KEY,
    text       TEXT NOT NULL,
    formality  REAL,  -- from 0 to 1
    complexity REAL,  -- from 0 to 1
    frequency  REAL   -- on the Zipf scale: 3 is once in a million words
);
CREATE UNIQUE INDEX terms_by_text ON terms (text);

CREATE TABLE entries (  -- a term with a part of speech
    id         INTEGER PRIMARY KEY,
    word       TEXT NOT NULL REFERENCES terms (text),
    pos        TEXT NOT NULL,     -- n, v, a, r or x
    uses       INTEGER,           -- how common it is: a smoothed count in a tagged corpus
    pair_count INTEGER NOT NULL,  -- 0 for a word that is only a paraphrase of others
    -- Which of its clusterings is the default:
    level      INTEGER,           -- of the HGFC tree; NULL for a spectral clustering
    k          INTEGER NOT NULL   -- the number of senses; 0 if it has none
);
CREATE UNIQUE INDEX entries_by_word ON entries (word, pos);

CREATE TABLE spellings (  -- each entry's own spelling, and its inflections
    form         TEXT NOT NULL,
    position     INTEGER NOT NULL,  -- the order in which a lookup gives a form's entries
    entry        INTEGER NOT NULL REFERENCES entries,
    tags         TEXT NOT NULL,     -- the inflections that are best spelled so: 'VBD VBN'
    variant_tags TEXT NOT NULL,     -- those that may also be spelled so
    PRIMARY KEY (form, position)
) WITHOUT ROWID;
CREATE INDEX spellings_by_entry ON spellings (entry);
CREATE INDEX hyphenated_spellings  -- finds 'well-known' for 'wellknown'
    ON spellings (replace(replace(form, '-', ''), ' ', '')) WHERE instr(form, '-');

CREATE TABLE kinds (  -- what many pairs have in common
    id                 INTEGER PRIMARY KEY,
    relation           TEXT,
    source             TEXT,
    usage              TEXT,              -- of the paraphrase: 'informal uk'
    predicted_score    INTEGER NOT NULL,  -- 1 if a model gave it, 0 if the input did
    predicted_relation INTEGER NOT NULL
);

CREATE TABLE pairs (  -- an entry's paraphrases
    entry INTEGER NOT NULL REFERENCES entries,
    rank  INTEGER NOT NULL,  -- from 0: best first, with exclusions last
    term  INTEGER NOT NULL REFERENCES terms,
    score INTEGER NOT NULL,  -- in hundred-thousandths
    kind  INTEGER NOT NULL REFERENCES kinds,
    sense INTEGER,           -- the nearest default sense; NULL for an exclusion
    PRIMARY KEY (entry, rank),
    FOREIGN KEY (entry, sense) REFERENCES default_senses
) WITHOUT ROWID;
CREATE INDEX pairs_by_term ON pairs (term);

CREATE TABLE default_senses (  -- the senses that a lookup gives
    entry        INTEGER NOT NULL REFERENCES entries,
    number       INTEGER NOT NULL,  -- from 0, the heaviest first
    id           TEXT NOT NULL REFERENCES clusters,  -- 'bug.n.01'
    label        TEXT NOT NULL,     -- a few telling members
    weight       REAL NOT NULL,     -- its share of the entry
    parent       TEXT REFERENCES clusters,
    member_count INTEGER NOT NULL,
    origin       TEXT NOT NULL,     -- 'given' by a sense sheet, or 'induced'
    definition   TEXT,
    example      TEXT,
    topics       TEXT,              -- words that tend to occur near it: 'ship, boat'
    usage        TEXT,              -- 'informal uk'
    synsets      TEXT,              -- WordNet 3.0's that match it, best first: '08420278-n'
    PRIMARY KEY (entry, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX default_senses_by_id ON default_senses (id);

CREATE TABLE default_members (  -- their members
    entry      INTEGER NOT NULL,
    sense      INTEGER NOT NULL,
    place      INTEGER NOT NULL,  -- from 0, by falling membership times score
    rank       INTEGER NOT NULL,  -- of its pair
    text       TEXT NOT NULL,     -- this and the score repeat the pair's, to spare a lookup two joins
    score      INTEGER NOT NULL,
    membership REAL NOT NULL,     -- p(sense | member)
    kind       INTEGER NOT NULL REFERENCES kinds,  -- in this sense
    PRIMARY KEY (entry, sense, place),
    FOREIGN KEY (entry, sense) REFERENCES default_senses,
    FOREIGN KEY (entry, rank) REFERENCES pairs
) WITHOUT ROWID;

CREATE TABLE opposites (  -- the exclusions that belong to one sense
    entry INTEGER NOT NULL,
    sense INTEGER NOT NULL,
    place INTEGER NOT NULL,  -- from 0
    term  INTEGER NOT NULL REFERENCES terms,
    PRIMARY KEY (entry, sense, place),
    FOREIGN KEY (entry, sense) REFERENCES default_senses
) WITHOUT ROWID;

CREATE TABLE clusters (  -- every sense of every HGFC level and spectral clustering
    -- An entry's ids all start alike, so they are one range of this key.
    id         TEXT PRIMARY KEY,  -- 'bug.n.01', 'bug.n.hgfc0.03' or 'bug.n.spectral5.02'
    entry      INTEGER NOT NULL REFERENCES entries,
    level      INTEGER,           -- of the HGFC tree, 0 the finest; NULL for a spectral clustering
    k          INTEGER NOT NULL,  -- the number of clusters in its clustering
    weight     REAL NOT NULL,
    parent     TEXT REFERENCES clusters,
    -- Its members are those of this run of the entry's leaves, with their memberships summed.
    first_leaf INTEGER NOT NULL,
    last_leaf  INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE leaf_members (  -- a leaf is a cluster that no level divides further
    entry      INTEGER NOT NULL,
    leaf       INTEGER NOT NULL,  -- from 0 within the entry
    rank       INTEGER NOT NULL,  -- of the member's pair
    membership REAL NOT NULL,
    PRIMARY KEY (entry, leaf, rank),
    FOREIGN KEY (entry, rank) REFERENCES pairs
) WITHOUT ROWID;

CREATE VIEW senses AS
SELECT e.word, e.pos, s.id AS sense, s.label, s.definition, s.example, s.usage, s.weight, s.origin
FROM entries AS e
JOIN default_senses AS s ON s.entry = e.id;

CREATE VIEW sense_members AS
SELECT
    e.word, e.pos, s.id AS sense, s.label, t.text AS member, m.place + 1 AS rank, m.membership,
    m.score / 100000.0 AS score, s.weight, k.relation
FROM entries AS e
JOIN default_senses AS s ON s.entry = e.id
JOIN default_members AS m ON m.entry = s.entry AND m.sense = s.number
JOIN pairs AS p ON p.entry = m.entry AND p.rank = m.rank
JOIN terms AS t ON t.id = p.term
JOIN kinds AS k ON k.id = m.kind;

CREATE VIEW cluster_members AS
SELECT
    e.word, e.pos, CASE WHEN c.level IS NULL THEN 'spectral' ELSE 'hgfc' END AS method,
    c.level, c.k, c.level IS e.level AND c.k = e.k AS is_default, c.id AS cluster, c.parent,
    t.text AS member,
    (
        SELECT round(sum(o.membership), 2) FROM leaf_members AS o
        WHERE o.entry = m.entry AND o.rank = m.rank AND o.leaf BETWEEN m.leaf AND c.last_leaf
    ) AS membership
FROM entries AS e
JOIN clusters AS c ON c.entry = e.id
    AND likelihood(c.id > replace(e.word, ' ', '_') || '.' || e.pos || '.', 0.000001)
    AND c.id < replace(e.word, ' ', '_') || '.' || e.pos || '/'  -- the character after '.'
JOIN leaf_members AS m ON m.entry = e.id AND m.leaf BETWEEN c.first_leaf AND c.last_leaf
JOIN pairs AS p ON p.entry = m.entry AND p.rank = m.rank
JOIN terms AS t ON t.id = p.term
-- A member of several of the cluster's leaves gets one row: that of the first.
WHERE (m.membership = 1 OR NOT EXISTS (
    SELECT 1 FROM leaf_members AS o
    WHERE o.entry = m.entry AND o.rank = m.rank AND o.leaf >= c.first_leaf AND o.leaf < m.leaf
)) AND likelihood(e.pair_count > 0, 0.01);  -- Both likelihoods make SQLite read it by entry.

CREATE VIEW paraphrases AS
SELECT
    e.word, e.pos, t.text AS paraphrase, s.id AS sense, p.score / 100000.0 AS score, k.relation,
    t.formality, t.complexity, k.source
FROM entries AS e
JOIN pairs AS p ON p.entry = e.id
JOIN terms AS t ON t.id = p.term
JOIN kinds AS k ON k.id = p.kind
LEFT JOIN default_senses AS s ON s.entry = p.entry AND s.number = p.sense
-- True of every entry here. It makes SQLite read the whole view by entry, which is five times faster.
WHERE likelihood(e.pair_count > 0, 0.01);

CREATE VIEW predictions AS  -- which scores and relations a model gave, where the input had none
SELECT e.word, e.pos, t.text AS paraphrase, k.predicted_score, k.predicted_relation
FROM entries AS e
JOIN pairs AS p ON p.entry = e.id
JOIN terms AS t ON t.id = p.term
JOIN kinds AS k ON k.id = p.kind
WHERE likelihood(e.pair_count > 0, 0.01);

CREATE VIEW forms AS
SELECT s.form, e.word, e.pos
FROM spellings AS s
JOIN entries AS e ON e.id = s.entry
WHERE e.pair_count > 0;
