-- The schema of a sensedb file. The views at the end are the public interface; the tables are laid
-- out for size and speed, and may change with the format version (PRAGMA user_version).
--
-- A "packed" column is a list of small integers, one character each, as a row for each would
-- triple the file. Item i, from 0, is `unicode(substr(column, i + 1)) - 32`.
-- A "shortfall" is 1 less a membership, in hundredths: the usual one, 0, then takes one byte.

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

-- Every word and phrase, in its normalised spelling.
CREATE TABLE terms (
    id         INTEGER PRIMARY KEY,
    text       TEXT NOT NULL,
    formality  INTEGER,  -- in hundredths
    complexity INTEGER   -- in hundredths
);

-- A term with a part of speech. The row repeats all that its default senses need, so that
-- a lookup reads nothing else.
CREATE TABLE entries (
    id          INTEGER PRIMARY KEY,  -- 5 * term + the place of pos in n, v, a, r, x
    first_pair  INTEGER NOT NULL,
    pair_count  INTEGER NOT NULL,
    word        TEXT NOT NULL,
    pos         TEXT NOT NULL,
    -- The default clustering. An entry that has only exclusions has none, and k is 0.
    method      TEXT,
    level       INTEGER,
    k           INTEGER NOT NULL,
    -- One item for each sense:
    labels      TEXT NOT NULL,  -- packed, three items; places in the lists below from 1, or 0
    ends        TEXT NOT NULL,  -- packed; where its members end in the lists below
    weights     TEXT NOT NULL,  -- packed, in ten-thousandths
    parents     TEXT NOT NULL,  -- packed; empty for a clustering with no level above it
    -- One item for each member of each sense, best first:
    texts       TEXT NOT NULL,  -- joined by tabs
    scores      TEXT NOT NULL,  -- packed, in hundredths; empty if that would lose anything
    long_scores TEXT NOT NULL,  -- in that case, the scores as decimals, joined by tabs
    shortfalls  TEXT NOT NULL,  -- packed
    relations   TEXT NOT NULL,  -- packed; a place in sensedb.labels.RELATIONS, or 6 if unknown
    ranks       TEXT NOT NULL   -- packed; its pair is first_pair + rank
);
CREATE INDEX entries_by_word ON entries (word);

-- An entry's paraphrases, in a run of ids: best first, with exclusions last.
CREATE TABLE pairs (
    id    INTEGER PRIMARY KEY,
    term  INTEGER NOT NULL REFERENCES terms,
    score INTEGER NOT NULL,  -- in hundred-thousandths
    kind  INTEGER NOT NULL REFERENCES kinds,
    sense INTEGER            -- the nearest default sense, from 0; NULL for an exclusion
);

-- What many pairs have in common.
CREATE TABLE kinds (
    id                 INTEGER PRIMARY KEY,
    relation           TEXT,
    source             TEXT,
    predicted_score    INTEGER NOT NULL,  -- 1 if a model gave it, 0 if the input did
    predicted_relation INTEGER NOT NULL
);

-- An entry's HGFC tree, or one of its spectral clusterings as a tree of one level.
-- Only the leaves' memberships and weights are stored: a cluster has the sum of its leaves'.
CREATE TABLE trees (
    id         INTEGER PRIMARY KEY,  -- 64 * entry + its number within the entry
    spectral   INTEGER NOT NULL,     -- 0 for HGFC
    sizes      TEXT NOT NULL,  -- packed; the number of clusters at each level, finest first
    ancestors  TEXT NOT NULL,  -- packed; for each level, each leaf's cluster
    weights    TEXT NOT NULL,  -- packed; for each leaf, in ten-thousandths
    -- One item for each membership, in order of rank:
    ranks      TEXT NOT NULL,  -- packed
    leaves     TEXT NOT NULL,  -- packed
    shortfalls TEXT NOT NULL   -- packed
);

-- The entries that a spelling stands for, in the order a lookup gives them. For substitution,
-- the inflections of a term that is only a paraphrase are here too, under the id it would have.
CREATE TABLE spellings (
    form         TEXT NOT NULL,
    position     INTEGER NOT NULL,
    entry        INTEGER NOT NULL,
    tags         TEXT NOT NULL,  -- the inflections that are best spelled so: 'VBD VBN'
    variant_tags TEXT NOT NULL,  -- those that may also be spelled so
    PRIMARY KEY (form, position)
) WITHOUT ROWID;
CREATE INDEX spellings_by_entry ON spellings (entry);

-- What sensedb.substitution ranks with; without them it goes by score alone. `vectors` has one row,
-- a NumPy .npz archive that is read whole. An entry has a few bytes of cues for each of its pairs.
CREATE TABLE vectors (arrays BLOB NOT NULL);
CREATE TABLE cues (entry INTEGER PRIMARY KEY REFERENCES entries, cues BLOB NOT NULL);

-- 0, 1, 2 and so on, for the views to walk packed columns with.
CREATE TABLE counting (n INTEGER PRIMARY KEY);

-- CROSS JOIN fixes the order of a view's loops: the entry first, and then what it owns.

CREATE VIEW sense_members AS
SELECT
    e.word,
    e.pos,
    printf('%s.%s.%02d', replace(e.word, ' ', '_'), e.pos, s.n + 1) AS sense,
    (
        SELECT group_concat(lt.text, ', ')
        FROM counting AS l
        CROSS JOIN pairs AS lp ON lp.id = e.first_pair - 32
            + unicode(substr(e.ranks, nullif(unicode(substr(e.labels, l.n + 1)) - 32, 0)))
        CROSS JOIN terms AS lt ON lt.id = lp.term
        WHERE l.n BETWEEN 3 * s.n AND 3 * s.n + 2
    ) AS label,
    t.text AS member,
    m.n - unicode(substr(' ' || e.ends, s.n + 1)) + 33 AS rank,
    (132 - unicode(substr(e.shortfalls, m.n + 1))) / 100.0 AS membership,
    p.score / 100000.0 AS score
FROM entries AS e
CROSS JOIN counting AS s ON s.n < e.k
CROSS JOIN counting AS m
    ON m.n >= unicode(substr(' ' || e.ends, s.n + 1)) - 32
    AND m.n < unicode(substr(e.ends, s.n + 1)) - 32
CROSS JOIN pairs AS p ON p.id = e.first_pair + unicode(substr(e.ranks, m.n + 1)) - 32
CROSS JOIN terms AS t ON t.id = p.term;

CREATE VIEW cluster_members AS
SELECT
    word,
    pos,
    method,
    level,
    k,
    is_default,
    printf('%s%s%02d', stem, iif(is_default, '', method || coalesce(level, k) || '.'), number + 1)
        AS cluster,
    iif(above IS NULL, NULL, printf(
        '%s%s%02d', stem, iif(default_above, '', method || (level + 1) || '.'), above + 1
    )) AS parent,
    member,
    share / 100.0 AS membership
FROM (
    SELECT
        *,
        method = default_method AND k = default_k AND level IS default_level AS is_default,
        level + 1 IS default_level AS default_above,
        -- A member's leaves within one cluster add up, in the row of the first of them.
        (
            SELECT iif(min(j.n) = item, sum(132 - unicode(substr(shortfalls, j.n + 1))), NULL)
            FROM counting AS j
            WHERE j.n >= instr(ranks, packed_rank) - 1
                AND j.n < instr(ranks, packed_rank) - 1
                    + length(ranks) - length(replace(ranks, packed_rank, ''))
                AND unicode(substr(ancestors, level_start + unicode(substr(leaves, j.n + 1)) - 31))
                    = number + 32
        ) AS share
    FROM (
        SELECT
            e.word,
            e.pos,
            replace(e.word, ' ', '_') || '.' || e.pos || '.' AS stem,
            e.method AS default_method,
            e.level AS default_level,
            e.k AS default_k,
            iif(c.spectral, 'spectral', 'hgfc') AS method,
            iif(c.spectral, NULL, l.n) AS level,
            unicode(substr(c.sizes, l.n + 1)) - 32 AS k,
            c.ancestors,
            c.ranks,
            c.leaves,
            c.shortfalls,
            l.n * length(c.weights) AS level_start,
            i.n AS item,
            substr(c.ranks, i.n + 1, 1) AS packed_rank,
            unicode(substr(
                c.ancestors, l.n * length(c.weights) + unicode(substr(c.leaves, i.n + 1)) - 31
            )) - 32 AS number,
            unicode(substr(
                c.ancestors, (l.n + 1) * length(c.weights) + unicode(substr(c.leaves, i.n + 1)) - 31
            )) - 32 AS above,
            t.text AS member
        FROM entries AS e
        CROSS JOIN trees AS c ON c.id BETWEEN 64 * e.id AND 64 * e.id + 63
        CROSS JOIN counting AS i ON i.n < length(c.ranks)
        CROSS JOIN pairs AS p ON p.id = e.first_pair + unicode(substr(c.ranks, i.n + 1)) - 32
        CROSS JOIN terms AS t ON t.id = p.term
        CROSS JOIN counting AS l ON l.n < length(c.sizes)
    )
)
WHERE share IS NOT NULL;

CREATE VIEW paraphrases AS
SELECT
    e.word,
    e.pos,
    t.text AS paraphrase,
    iif(p.sense IS NULL, NULL, printf('%s.%s.%02d', replace(e.word, ' ', '_'), e.pos, p.sense + 1))
        AS sense,
    p.score / 100000.0 AS score,
    k.relation,
    t.formality / 100.0 AS formality,
    t.complexity / 100.0 AS complexity,
    k.source
FROM entries AS e
CROSS JOIN pairs AS p ON p.id >= e.first_pair AND p.id < e.first_pair + e.pair_count
CROSS JOIN terms AS t ON t.id = p.term
CROSS JOIN kinds AS k ON k.id = p.kind;

-- Which scores and relations a model gave, where the input had none.
CREATE VIEW predictions AS
SELECT e.word, e.pos, t.text AS paraphrase, k.predicted_score, k.predicted_relation
FROM entries AS e
CROSS JOIN pairs AS p ON p.id >= e.first_pair AND p.id < e.first_pair + e.pair_count
CROSS JOIN terms AS t ON t.id = p.term
CROSS JOIN kinds AS k ON k.id = p.kind;

CREATE VIEW forms AS
SELECT s.form, e.word, e.pos
FROM spellings AS s
JOIN entries AS e ON e.id = s.entry;
