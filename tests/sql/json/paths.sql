-- SQL/JSON paths, and the functions of the standard.

SELECT p::jsonpath FROM (VALUES ('$.a[1, 2 to last].*'), ('strict $.**{2 to last}.b'), ('-$.a + 2 * (3 - $x)'), ('$ ? (@.a > 1 && !(@.b == "x") || exists(@.c))'), ('$ ? ((@ starts with "a") is unknown)'), ('$ ? (@ like_regex "^a" flag "si")'), ('1.5e2.type()'), ('(1 + 2).abs()'), ('$."\u00e9\x41"'), ('0x1F + 1_000'), ('$.a.decimal(4,2)'), ('lax null'), ('.5'), ('$ == 1')) v (p);

SELECT '@ + 1'::jsonpath;

SELECT '$ ? (1)'::jsonpath;

SELECT '1a'::jsonpath;

SELECT p, jsonb_path_query_array('{"a": [1, 2, {"b": [3, "x"]}], "c": null, "n": "-2.5"}', p::jsonpath, '{"v": 2}', true) FROM (VALUES ('$.a.b'), ('strict $.a.b'), ('$.a[last].b[0 to 5]'), ('$.**.b'), ('strict $.**.b'), ('$.**{last}'), ('$.a ? (@ >= $v)'), ('$.a[*] ? ((@ > 1) is unknown)'), ('$.*.type()'), ('$.a.size() % 2'), ('-$.a[0, 1]'), ('$.n.double().abs().ceiling()'), ('$.n.number().integer()'), ('$.c == null'), ('$.a > "x"'), ('$.c[0]'), ('$.keyvalue().key'), ('$.a[0].string()'), ('$.a[1].boolean()'), ('$.a[0] / 3'), ('$.a[0] / 0'), ('$.a.b ? (@ like_regex "X" flag "i")'), ('strict $.a[*].abs()')) v (p);

SELECT jsonb_path_query('{}', 'strict $.a');

SELECT jsonb_path_query('[1]', 'strict $[1]');

SELECT jsonb_path_query('[1, 2]', '$ + 1');

SELECT jsonb_path_query('1', '$x', silent => true);

SELECT jsonb_path_match('1', '$');

SELECT '[1, "a"]'::jsonb @? 'strict $[*].abs()', '[1, "a"]'::jsonb @? '$[*].abs()', '{}'::jsonb @@ '$.a', '[1, "a"]'::jsonb @@ 'strict $[*] > 0', '[1, "a"]'::jsonb @@ '$[*] > 0';

SELECT jsonb_path_query('["2024-03-10", "12:34:56+02", "2024-03-10 01:02:03", "2024-03-10T01:02:03"]', '$[*].datetime().type()');

SELECT jsonb_path_query_array('["2024-03-09", "2024-03-10 01:00:00", "12:00:00"]', '$[*].datetime() ? (@ >= "2024-03-10".date())'), jsonb_path_query_tz('"2024-03-10 23:00:00.678-05"', '$.timestamp(1)');

SELECT jsonb_path_query('"2024-03-10 01:00:00+01"', '$.date()');

SELECT JSON_VALUE('{"a": "1.5"}', '$.a' RETURNING numeric), JSON_VALUE('[1, 2]', '$[*]' DEFAULT 'many' ON ERROR), JSON_VALUE('{}', '$.a' RETURNING int DEFAULT 7 ON EMPTY), JSON_VALUE('[5, 6]', '$[$i]' PASSING 1 AS i), JSON_VALUE('true', '$'), JSON_VALUE('"x"', '$' RETURNING int);

SELECT JSON_QUERY('[1, 2]', '$[*]' WITH WRAPPER), JSON_QUERY('[1]', '$[*]' WITH CONDITIONAL WRAPPER), JSON_QUERY('"[1]"', '$' OMIT QUOTES), JSON_QUERY('[1, 2]', '$' RETURNING int[]), JSON_QUERY('{}', '$.a' EMPTY OBJECT ON EMPTY), JSON_EXISTS('1', 'strict $.a' UNKNOWN ON ERROR);

SELECT JSON_VALUE('{}', '$.a' ERROR ON EMPTY);

SELECT JSON_VALUE('[]', '$' ERROR ON ERROR);

SELECT JSON_OBJECT(RETURNING jsonb), JSON_OBJECT('a': '[1]' FORMAT JSON, 'b': NULL), JSON_ARRAY(1, NULL NULL ON NULL RETURNING text), JSON_ARRAY(SELECT generate_series(1, 3)), JSON('{"a":1}'), JSON_SCALAR('x'), JSON_SERIALIZE('[1]');

SELECT JSON_OBJECT('a': 1, 'a': 2 WITH UNIQUE KEYS);

SELECT JSON_OBJECTAGG(k: v ABSENT ON NULL RETURNING jsonb) FILTER (WHERE k > 'a'), JSON_ARRAYAGG(v ORDER BY k DESC NULL ON NULL) FROM (VALUES ('a', 1), ('b', NULL), ('c', 3)) t (k, v);

SELECT t.* FROM (VALUES ('[{"a": 1, "b": [1, 2], "c": ["x"]}, {"a": 2}]'::jsonb)) v (d), JSON_TABLE(d, '$[*]' COLUMNS (n FOR ORDINALITY, a int, whole jsonb PATH '$.b', has boolean EXISTS PATH '$.c', NESTED PATH '$.b[*]' COLUMNS (b int PATH '$'), NESTED '$.c[*]' COLUMNS (c text PATH '$'))) t;
