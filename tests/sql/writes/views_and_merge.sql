-- Writing through views, MERGE, parts of columns, and the versions of a row in RETURNING.

CREATE TABLE stock (id int PRIMARY KEY, name text DEFAULT 'thing', qty int, marks int[], twice int GENERATED ALWAYS AS (qty * 2) STORED);

INSERT INTO stock (id, qty, marks[2], marks[3]) VALUES (1, 5, 7, 8), (2, 0, NULL, 1), (3, 50, 0, 0) RETURNING *;

CREATE VIEW held AS SELECT s.id AS item, name, qty, qty > 10 AS plenty FROM stock s WHERE qty > 0;

CREATE VIEW scarce AS SELECT * FROM held WHERE NOT plenty WITH LOCAL CHECK OPTION;

CREATE VIEW strict AS SELECT item, qty FROM scarce WITH CHECK OPTION;

ALTER VIEW held ALTER name SET DEFAULT 'held';

INSERT INTO held VALUES (4) RETURNING *;

INSERT INTO held (plenty) VALUES (true);

UPDATE held h SET qty = qty + 1 WHERE NOT h.plenty RETURNING old.qty, h.*;

UPDATE scarce SET qty = 11;

INSERT INTO scarce (item, qty) VALUES (5, 0);

INSERT INTO strict VALUES (6, 0);

INSERT INTO strict VALUES (1, 3) ON CONFLICT (item) DO UPDATE SET qty = strict.qty + excluded.qty RETURNING *;

DELETE FROM held WHERE item <> 1 RETURNING item, plenty;

CREATE VIEW total AS SELECT sum(qty) FROM stock;

DELETE FROM total;

UPDATE stock SET marks[0:1] = '{4,5}', marks[5] = id WHERE id = 1 RETURNING marks;

UPDATE stock SET qty = 1, qty = 2;

UPDATE stock SET qty[1] = 1;

UPDATE stock SET (name, qty) = (SELECT 'two', 2 UNION ALL SELECT 'rows', 3);

UPDATE stock SET twice = 1;

UPDATE stock SET qty = 1 FROM LATERAL (SELECT stock.id) x;

MERGE INTO stock t USING (VALUES (1, 1), (2, NULL), (7, 7), (8, -1)) s (id, qty) ON t.id = s.id WHEN MATCHED AND s.qty IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty WHEN NOT MATCHED AND s.qty < 0 THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, s.qty) WHEN NOT MATCHED BY SOURCE AND t.qty IS NULL THEN UPDATE SET name = DEFAULT RETURNING merge_action(), s.id, t.id, t.name, old.qty, new.twice, old IS NULL AS fresh;

MERGE INTO stock USING (VALUES (1), (1)) s (n) ON id = n WHEN MATCHED THEN UPDATE SET qty = 0;

MERGE INTO stock USING (VALUES (1)) s (n) ON id = n WHEN MATCHED THEN DELETE WHEN MATCHED AND n > 0 THEN DELETE;

MERGE INTO stock USING (VALUES (9)) s (n) ON id = n WHEN NOT MATCHED THEN INSERT VALUES (stock.id);

MERGE INTO held USING (VALUES (7), (9)) s (n) ON item = n WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (n);

INSERT INTO stock (id) VALUES (10), (1), (11), (9) ON CONFLICT (id) DO UPDATE SET qty = 100 RETURNING WITH (OLD AS o) id, o.id, qty;

DELETE FROM stock WHERE id = 11 RETURNING old, new;

SELECT * FROM stock ORDER BY id;

SELECT id FROM stock ORDER BY id DESC LIMIT 2 FOR UPDATE;

SELECT count(*) FROM stock FOR UPDATE;

SELECT * FROM stock a LEFT JOIN stock b ON false FOR SHARE OF b;
