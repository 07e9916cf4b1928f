TABLE kinds;
SELECT (p).y FROM kinds ORDER BY id;
SELECT count(*), sum(id), count(DISTINCT note), col_description('shop.orders'::regclass, 6) FROM shop.orders;
SELECT * FROM totals ORDER BY kind;
SELECT count, halve(), has_table_privilege('clerk', 'totals', 'SELECT') FROM kept;
SELECT pg_get_indexdef('shop.by_note'::regclass);
SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'shop.orders'::regclass ORDER BY conname;
INSERT INTO shop.orders (kind, price) VALUES (1, 5) RETURNING id > 3000, twice, note;
