-- json and jsonb: syntax, access, editing and records.

SELECT s, s IS JSON, s IS JSON WITH UNIQUE KEYS FROM (VALUES ('01'), ('1.'), ('1e'), ('-'), ('1.3e100'), ('"\v"'), ('"\u00"'), ('truf'), ('true false'), ('[1,2'), ('{"a":1,"a":2}'), ('{1:2}'), (' [ ] '), ('1x')) v (s);

SELECT repeat('[', 1000000)::jsonb;

SELECT '"\ud83dX"'::jsonb;

SELECT '[1e400, -1e-20, 127, 128, -129, 1.00, 99999999999999999999999999999999]'::jsonb -> n FROM generate_series(1, 6) n;

SELECT j -> 'a', j ->> 'a', j -> '', j -> 'b": {"a' FROM (SELECT '{"b": {"a": 1}, "a" : [ {"a": ","} ] , "": 0}'::json) l (j);

SELECT '{"\u0061": "x\ty", "ba": 2}'::json ->> 'a', '{"a": 1, "a": 2}'::json -> 'a', ('{"k": "' || repeat('{,', 70) || '", "a": true}')::json -> 'a', '[ 1 ]'::json #> '{0}';

SELECT '"x"'::jsonb -> 0, '"x"'::jsonb #> '{0}', '[1, 2]'::json -> -3, '[1, [2]]'::jsonb #> '{1,NULL}', '[1]'::json #> '{x}', json_extract_path('[[5]]', '0', '0');

SELECT j FROM (VALUES ('[]'::jsonb), ('null'), ('"a"'), ('1'), ('true'), ('[1]'), ('[0, 0]'), ('{}'), ('{"b": 1}'), ('{"aa": 1}'), ('[[]]'), ('[null]')) v (j) ORDER BY j;

SELECT '[1, [2, 3]]'::jsonb @> '[[3]]', '[1, [2]]'::jsonb @> '[2]', '{"a": [1]}'::jsonb @> '{"a": 1}', '1'::jsonb @> '[1]', '[1.0]'::jsonb @> '1', '{}'::jsonb ?& '{}', '"a"'::jsonb ? 'a';

SELECT jsonb_pretty('{"a": [], "b": {}, "c": [1, {"d": null}]}'), json_strip_nulls('[1, null, {"a": null, "b": "\u00e9"}]', true);

SELECT jsonb_set('[1, 2]', '{-9}', '0'), jsonb_set('{"a": 1}', '{a,b}', '2'), jsonb_set('{}', '{a,b}', '2'), jsonb_insert('[]', '{0}', '1'), jsonb_insert('[1, 2]', '{-1}', '9', true), '[[1]]'::jsonb #- '{0,-1}';

SELECT jsonb_set_lax('{"a": 1}', '{a}', NULL), jsonb_set_lax('{"a": 1}', '{a}', NULL, null_value_treatment => 'delete_key'), '{}'::jsonb || '[]', '[]'::jsonb || '"a"', '{"a": 1}'::jsonb || '1';

SELECT jsonb_set('[1]', '{x}', '2');

SELECT jsonb_insert('{"a": 1}', '{a}', '2');

CREATE TEMP TABLE docs (d jsonb);

INSERT INTO docs VALUES (NULL), ('{"a": [1]}');

UPDATE docs SET d['a'][3]['b'] = '1' RETURNING d;

SELECT to_json(TIMESTAMPTZ '0044-03-15 12:00+00 BC'), to_json(DATE 'infinity'), to_json('Infinity'::numeric), to_json(1::oid), to_json('ab'::char(3)), array_to_json('{{1,2},{3,4}}'::int[], true);

SELECT row_to_json(r) FROM (SELECT 1 AS a, ROW(2, 'x') AS b, ARRAY[ROW(3)] AS c, (SELECT s FROM (SELECT 4 AS d) s) AS e) r;

SELECT json_agg(v), json_agg_strict(v), json_object_agg_strict(k, v), jsonb_object_agg_unique(k, v) FROM (VALUES (1, ARRAY[1]), (2, NULL), (3, '{}')) t (k, v);

SELECT json_object_agg_unique_strict(k, v) FROM (VALUES (1, 1), (1, NULL)) t (k, v);

SELECT json_build_array(VARIADIC ARRAY[1, NULL]), json_build_object(VARIADIC '{a,b}'::text[]), json_object('{{a,1},{b,NULL}}'), json_object('{}'), json_build_object(true, 1, DATE '2020-01-01', 2);

SELECT json_build_object(NULL, 1);

SELECT json_build_object(ARRAY[1], 1);

SELECT * FROM json_to_record('{"a": [[1, 2], [3, 4]], "b": "{5}", "c": "x", "d": [], "e": "abc"}') AS r (a int[], b int[], c json, d text[], e char(4));

SELECT * FROM jsonb_to_record('{"a": [[1], 2]}') AS r (a int[]);

SELECT * FROM jsonb_to_record('{"a": 1}') AS r (a int[]);

SELECT json_populate_record(ROW(1, 2), '{"f2": 9}'), jsonb_populate_recordset(ROW(1, 2), '[{"f1": 0}]');

SELECT * FROM json_to_recordset('[1]') AS r (a int);
