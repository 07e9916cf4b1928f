-- The clauses of SQL/JSON: formats, result types and behaviours.

SELECT json_array('[7]'::jsonb, 2), json_object('k': '{"b":1,"a":2}'::jsonb), json_array(2), json_array('7'::jsonb FORMAT JSON);

SELECT json_array('[7]'::jsonb RETURNING json), json_array(7 RETURNING text FORMAT JSON), json_array(7 RETURNING bytea FORMAT JSON ENCODING UTF8);

SELECT json_arrayagg(n RETURNING text), json_objectagg(n: n RETURNING jsonb) FILTER (WHERE n > 1), json_arrayagg(n) FROM generate_series(1, 2) n;

SELECT json_array('[7]'::bytea FORMAT JSON, '8'::bytea FORMAT JSON ENCODING UTF8), json('{}'::bytea), json_serialize('[]'::bytea);

SELECT json_array('7' FORMAT JSON ENCODING UTF8);

SELECT json_array(7 FORMAT JSON);

SELECT json_array(7 RETURNING text FORMAT JSON ENCODING UTF8);

SELECT json_array(7 RETURNING bytea FORMAT JSON ENCODING UTF32);

SELECT json_array(7 RETURNING bytea FORMAT JSON ENCODING latin1);

SELECT json_array(7, 8 RETURNING varchar(4));

SELECT json_array(7 RETURNING date);

SELECT json_serialize('7' RETURNING jsonb);

SELECT json_value('"wide"', '$' RETURNING varchar(3)), json_value('"wide"', '$' RETURNING char(6)), json_value('78.96', '$' RETURNING numeric(3,1)), json_value('789', '$' RETURNING numeric(2) DEFAULT -1 ON ERROR);

SELECT json_value('"wide"', '$' RETURNING varchar(3) ERROR ON ERROR);

SELECT json_query('[7, 8]', '$' RETURNING varchar(3)), json_query('[7.26]', '$' RETURNING numeric(2,1)[]), json_query('7', '$.k' EMPTY OBJECT ON EMPTY), json_query('7', '$' RETURNING text FORMAT JSON);

SELECT json_value('7', '$' RETURNING int DEFAULT n ON EMPTY) FROM generate_series(1, 2) n;

SELECT json_value('7', '$' RETURNING int DEFAULT (SELECT 8) ON ERROR);

SELECT json_value('7', '$' EMPTY OBJECT ON ERROR);

SELECT json_value('7', '$' RETURNING text FORMAT JSON);

SELECT json_exists('7', '$' NULL ON ERROR);

SELECT json_exists('7', 'strict $.k' UNKNOWN ON ERROR), json_value('7', '$.k' DEFAULT 'none' ON EMPTY ERROR ON ERROR);

SELECT json_query('7', '$' FALSE ON ERROR);

SELECT * FROM json_table('[{"k": "wide"}]', '$[*]' COLUMNS (n FOR ORDINALITY, k varchar(2), j text FORMAT JSON PATH '$.k', e int EXISTS PATH '$.k') EMPTY ON ERROR);

SELECT * FROM json_table('7', '$' COLUMNS (k int, NESTED '$' COLUMNS (k text)));

SELECT * FROM json_table('7', '$' COLUMNS (m FOR ORDINALITY, n FOR ORDINALITY));

SELECT * FROM json_table('7', '$' COLUMNS (k int) TRUE ON ERROR);
