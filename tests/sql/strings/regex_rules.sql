-- Which match and which captures a regular expression prefers, and its syntax.

SELECT regexp_match('abcd', '(a|ab)(c|bcd)(d*)'), regexp_match('weeknights', '(week|wee)(night|knights)'), regexp_match('aab', 'a*(ab)?');

SELECT regexp_match('XY1234Z', 'Y*([0-9]{1,3})'), regexp_match('XY1234Z', 'Y*?([0-9]{1,3})'), regexp_match('abc01234xyz', '(?:(.*?)(\d+)(.*)){1,1}');

SELECT regexp_match('abc', '(.*).*'), regexp_match('bc', '(a*)*'), regexp_match('ab', '(a)|(b)'), regexp_match('b', '(a)?b'), regexp_match('', '()');

SELECT regexp_matches('foobarbequebazilbarfbonk', '(b[^b]+)(b[^b]+)', 'g');

SELECT regexp_matches(E'foo\nbar\nbaz', '^.?', 'mg');

SELECT regexp_matches(E'1\n2\n', '.?$', 'mg');

SELECT 'bbbbb' ~ '^([bc])\1*$', 'bbc' ~ '^([bc])\1*$', 'abc abc abd' ~ '^(\w+)( \1)+$', 'a' ~ '()*\1', 'ab' ~ 'a(?!b)';

SELECT substring('asd TO foo' FROM ' TO (([a-z0-9._]+|"([^"]+|"")+")+)'), substring('a' FROM '((a))+'), substring('foo/bar' FROM '^([^/]+?)(?:/([^/]+?))?$');

SELECT regexp_replace('A PostgreSQL function', 'a|e|i|o|u', 'X', 1, 0, 'i'), regexp_replace('AAA   BBB', '\s+', '\&\\\x', 'g'), regexp_replace('AAA', '^|$', 'Z', 'g');

SELECT regexp_split_to_array('the quick brown', '\s*'), regexp_split_to_array('123456', '1'), regexp_split_to_array('123456', '.'), regexp_split_to_array('', ','), regexp_split_to_array('123456', '(?:)');

SELECT regexp_instr('abcabcabc', 'a.c', 2), regexp_instr('abcabcabc', 'A.C', 1, 3, 1, 'i'), regexp_instr('1234567890', '(123)(4(56)(78))', 1, 1, 0, 'i', 4), regexp_instr('foo', 'foo(bar)?', 1, 1, 0, '', 1);

SELECT regexp_count('123123123123', '123', 33), regexp_count('abc', '', 4), regexp_count('abc', ''), regexp_substr('abc', 'b', 1, 1, '', 1), regexp_substr('é€x', '.', 2);

SELECT 'a-b' ~ '^[a\-b]+$', ']' ~ '[]]', 'a' ~ '[^]]', '-' ~ '[a-]', '1' ~ '[\D]', '!' ~ '[\W\d]', 'x' ~ '[^\W]', 'é' ~ '\u00e9', 'A' ~ '\x41', 'A' ~ '\101', 'a' ~ '[[=a=]]';

SELECT 'ab' ~ '(?x) a b # c', 'a+' ~ '(?b)a+', 'aa' ~ '(?b)\(a\)\1', 'aa' ~ '(?b)a\{2\}', 'd' ~ '(?e)\d', 'a{' ~ 'a{', 'a.' ~ '(?q)a.', 'ab' ~ 'a(?#note)b';

SELECT regexp_like(E'a\nb', 'a.b', 'n'), regexp_like(E'a\nb', 'a.b', 'w'), regexp_like(E'a\nb', '^b', 'p'), regexp_like(E'a\nb', 'a[^x]b', 'n'), 'É' ~ '[[:upper:]]', 'É' COLLATE "C" ~ '\w';

SELECT repeat('a', 40) ~ '^(a*)*b$', repeat('ab', 50000) ~ '^(a|b)*$', length(substring(repeat('a', 3000) FROM '(a*)a*a*(b|a)'));

SELECT 'a' ~ 'a**';

SELECT 'a' ~ '[b-a]';

SELECT 'a' ~ '[[:nope:]]';

SELECT 'a' ~ 'a{3,2}';

SELECT 'a' ~ '\q';

SELECT 'a' ~ '(a)\2';

SELECT 'a' ~ 'a)';

SELECT 'a' ~ '[a';

SELECT regexp_like('a', 'a', 'z');

SELECT regexp_instr('a', 'a', 0);

SELECT substring('abcdefg' SIMILAR 'a#"(b_d)#"%' ESCAPE '#'), substring('abcdefg' SIMILAR '%#"%#"g' ESCAPE '#'), substring('abcdefg' SIMILAR 'a*#"%#"g*' ESCAPE '#'), substring('abcdefg' SIMILAR 'a#"%|ab#"g' ESCAPE '#'), substring('abcdefg' SIMILAR 'a#"%g' ESCAPE '#');

SELECT similar_to_escape('_[_[:alpha:]_]_'), similar_to_escape('[^]%]%(a).$'), similar_to_escape('a\b', ''), 'a' SIMILAR TO 'a' ESCAPE NULL;

SELECT substring('abc' SIMILAR 'a#"b#"c#"' ESCAPE '#');
