-- Odd array literals, bounds and shapes; and records that cannot be compared.
SELECT '{{1,2},{3}}'::int[];

SELECT '{{1},2}'::int[];

SELECT '{1,{2}}'::int[];

SELECT '{{},{}}'::int[], '{{{}}}'::text[], ' [2]={1,2} '::int[], '[-1:0] [3:3] = {{1},{2}}'::int[], '{ "a" , b\ , \"c, n\ull }'::text[];

SELECT '{{},{1}}'::int[];

SELECT '{{1},{}}'::int[];

SELECT '{"a"b}'::text[];

SELECT '{a"b"}'::text[];

SELECT '{"a" "b"}'::text[];

SELECT '{a,}'::text[];

SELECT '{,}'::text[];

SELECT '{}}'::text[];

SELECT '{a\'::text[];

SELECT '[1:0]={}'::int[];

SELECT '[1:]={1}'::int[];

SELECT '[:1]={1}'::int[];

SELECT '[2147483647:2147483647]={1}'::int[];

SELECT '[2147483646:2147483646]={1}'::int[], '[-2147483648:-2147483648]={1}'::int[];

SELECT '[21474836488:21474836489]={1,2}'::int[];

SELECT '[1:2]={1}'::int[];

SELECT '{{{{{{{1}}}}}}}'::int[];

SELECT array_prepend(0,'[0:1]={1,2}'), 1||'[5:5]={2}'::int[], array_append(null::int[],null), array_cat('{}'::int[],null), array_cat(null::int[],null);

SELECT array_append('[2147483646:2147483646]={1}'::int[],2);

SELECT array[1,2]||array[[3,4],[5,6]], '[0:0][1:2]={{1,2}}'::int[]||array[[3,4]], array[[1,2]]||'{}'::int[];

SELECT array[[1,2]]||array[3];

SELECT array[[[1]]]||array[3];

SELECT array_position(array[[1]],1);

SELECT array_position('[2:4]={1,2,3}'::int[],1), array_positions('[2:4]={1,2,1}'::int[],1), array_positions('{}'::int[],1), array_position(array[1,null],null), array_positions(null::int[],1);

SELECT array_position(array['{}'::json],'{}');

SELECT array_remove(array[1,1],1), array_remove('[3:5]={1,2,3}'::int[],2), array_replace(array[[1,null]],null,5), array_remove(array[1.0,2.1],1), array_replace(array[1,2],2,null);

SELECT array_fill(7,array[3,3],array[2,2]), array_fill(null::text,array[2]), array_fill(1,array[0]), array_fill(1,'{}'), array_fill(1,'{}','{}');

SELECT array_fill(1,null);

SELECT array_fill(1,array[-1]);

SELECT array_fill(1,array[2],'{}');

SELECT array_fill(1,array[1,2,null]);

SELECT array_fill(1,array[[1,2],[3,4]]);

SELECT array_fill('x',array[2]);

SELECT trim_array('[10:12]={1,2,3}'::int[],1), trim_array('{{1,2},{3,4}}'::int[],1), trim_array('{}'::int[],0);

SELECT trim_array(array[1],2);

SELECT array_sort('[3:5]={3,null,1}'::int[]), array_sort(array[3,null,1],true,false), array_sort(array[[2,1],[1,null],[1,2]]), array_reverse('[3:4][1:2]={{1,2},{3,4}}'::int[]), array_sort(array['b','A','a'] collate "C"), array_reverse('{}'::int[]);

SELECT array_to_string(array[1,null],',',null), array_to_string(array[1],null), array_to_string('{}'::int[],','), array_to_string(array[true,false],'');

SELECT array[1,2]<'[0:1]={1,2}', array[1,2]>array[[1,2]], array[null::int]>array[1], '{1.0}'::numeric[]='{1.00}';

SELECT array(SELECT generate_series(1,30)) @> array(SELECT generate_series(5,25)), array(SELECT generate_series(1,30)) && array(SELECT generate_series(31,55));

SELECT array['{}'::json]=array['{}'::json];

SELECT array_agg(a) from (values ('{1,2}'::int[]),('{3,4}')) v(a);

SELECT array_agg(a) from (values (null::int[])) v(a);

SELECT array_agg(row(a,b) order by a desc) from (values (1,'x'),(2,null)) v(a,b);

SELECT generate_subscripts('[2:4]={1,2,3}'::int[],1,true);

SELECT unnest(array[row(1,2)]), unnest('{1.5,null,1e40}'::numeric[]);

SELECT row(1,2)::record = row(1,'a'::text)::record;

SELECT a<b from (SELECT row(1,2) a, row(1,'a'::text) b offset 0) s;

SELECT a=b from (SELECT row(1,2) a, row(1,2,3) b offset 0) s;

SELECT a=b from (SELECT row(1,'{}'::json) a, row(1,'{}'::json) b offset 0) s;

SELECT '(1,2)'::record;
