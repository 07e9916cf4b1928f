-- What a recursive query may be, and its SEARCH and CYCLE clauses.

CREATE TEMP TABLE road (origin text, goal text);

INSERT INTO road VALUES ('ash', 'birch'), ('ash', 'cedar'), ('birch', 'elm'), ('elm', 'ash');

WITH RECURSIVE trip (town) AS (SELECT 'ash' UNION ALL SELECT goal FROM trip JOIN road ON origin = town)
    CYCLE town SET again USING way SELECT * FROM trip;

WITH RECURSIVE trip (town) AS (SELECT 'ash' UNION SELECT DISTINCT goal FROM trip, road WHERE origin = town)
    CYCLE town SET mark TO 1 DEFAULT 0 USING way SELECT * FROM trip;

WITH RECURSIVE trip (town) AS (SELECT 'ash' UNION ALL SELECT goal FROM road, trip WHERE origin = town)
    SEARCH DEPTH FIRST BY town SET turn CYCLE town SET again USING way SELECT town, turn FROM trip ORDER BY turn;

WITH RECURSIVE trip (town) AS (SELECT 'ash' UNION ALL SELECT goal
    FROM road, trip WHERE origin = town AND goal <> 'ash') SEARCH BREADTH FIRST BY town SET turn SELECT *
    FROM trip ORDER BY turn;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SEARCH DEPTH FIRST BY m SET turn SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) CYCLE n SET way USING way SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT 2) CYCLE n SET again USING way SELECT * FROM r;

-- Under RECURSIVE a query may name a later one, but two may not name each other.
WITH RECURSIVE a (n) AS (SELECT n FROM b UNION ALL SELECT n * 2 FROM a WHERE n < 9), b (n) AS (VALUES (3)) SELECT *
    FROM a;

WITH RECURSIVE a (n) AS (SELECT 1 UNION ALL SELECT n FROM b), b (n) AS (SELECT 2 UNION ALL SELECT n FROM a)
    SELECT * FROM a;

WITH RECURSIVE r (n) AS (SELECT n FROM r UNION ALL SELECT 1) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 EXCEPT SELECT n FROM r) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT a.n FROM r a, r b) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT 2 WHERE EXISTS (SELECT FROM r)) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM road LEFT JOIN r ON true) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT max(n) FROM r) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 3) SELECT * FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 0.5 FROM r WHERE n < 3) SELECT * FROM r;

-- Every plan of a statement sees the same rows of a volatile CTE.
CREATE TEMP TABLE ticket (id uuid);

WITH fresh AS (SELECT gen_random_uuid() AS id), kept AS (INSERT INTO ticket SELECT id FROM fresh RETURNING id)
    SELECT count(*) FROM kept JOIN fresh USING (id);

WITH gone AS (DELETE FROM ticket) SELECT * FROM gone;

SELECT * FROM (WITH gone AS (DELETE FROM ticket RETURNING id) SELECT * FROM gone) s;
