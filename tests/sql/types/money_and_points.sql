CREATE TABLE till (id int, amount money, place point);

INSERT INTO till VALUES (1, '$1,234.565', '(1.5,2)'), (1, '(17.20)', ' 3 , -4e2 '), (2, 5, point(0, 0)), (2, 0.125, NULL), (3, NULL, '(Infinity,NaN)');

SELECT amount, amount::numeric, amount * 3, 2.5::float8 * amount, amount / 7, amount / 7::float8, amount / money '2', amount + '1', amount - amount, cash_words(amount), cash_send(amount) FROM till ORDER BY amount;

SELECT id, sum(amount), min(amount), max(amount), count(DISTINCT amount) FROM till GROUP BY ROLLUP (id) ORDER BY id;

SELECT sum(amount) OVER (ORDER BY amount), to_json(amount) FROM till WHERE amount > '-100' ORDER BY 1;

SELECT money '92233720368547758.07', money '-92233720368547758.08', money '12-', cash_words('1001115.01');

SELECT money '92233720368547758.08';

SELECT money '92233720368547758.07' + '0.01';

SELECT money '12 euros';

SELECT money '1' / 0;

SELECT money '1' * 'nan'::float8;

SELECT avg(amount) FROM till;

SELECT place, place[0], place[1], place[2], place <-> '(0,1)', place << '(2,2)', place |>> '(2,1)', place ~= '(1.5,2.0000001)', place <> '(0,0)', place ?- '(9,2)', place + '(1,1)', place * '(0,1)', place / '(0,2)' FROM till WHERE id < 3 ORDER BY amount;

UPDATE till SET place[1] = 9 WHERE id < 3 RETURNING place::text;

SELECT point '(1,2';

SELECT point '(1,2)' / '(0,0)';

SELECT place FROM till ORDER BY place;

SELECT point_send('(1,2)'), ARRAY[point '1,2'];

CREATE TABLE fare (amount money PRIMARY KEY);

CREATE TABLE ride (fare int REFERENCES fare);
