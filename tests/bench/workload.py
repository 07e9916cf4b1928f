"""The benchmark's tables and queries. The data is a function of the row number, so every run sees the same."""

from __future__ import annotations

from dataclasses import dataclass

TABLES = {
    "events": "id bigint, user_id bigint, session_id bigint, category text, city text, url text, note text, "
              "email text, amount numeric(12,2), quantity int, score float8, seen timestamp, born date, payload json",
    "users": "user_id bigint, email text, name text, country text",
    "bands": "band int, low numeric(12,2), high numeric(12,2)",
}


def generators(rows: int) -> dict[str, str]:
    """For each table, the DuckDB query that makes it."""
    def draw(salt: int, below: int) -> str:
        return f"(hash(i * 64 + {salt}) % {below})::bigint"

    def sparse(number: str) -> str:
        return f"(hash({number}) >> 1)::bigint"

    def word(salt: int) -> str:
        words = "'alpha','Bravo','čaj','delta','Écho','føx','golf','hôtel','Индия','jam','kilo','李明','Mike','noon'"
        return f"([{words}])[1 + {draw(salt, 14)}]"

    users = max(rows // 10, 10)
    skewed_user = f"floor(pow({draw(1, 1000000)} / 1e6, 4) * {users})::bigint"
    return {
        "events": f"""
            SELECT i AS id, {sparse(skewed_user)} AS user_id, {sparse(draw(2, max(rows // 3, 1)))} AS session_id,
                'category ' || {draw(3, 20)} AS category, {word(4)} || ' ' || {draw(5, 150)} AS city,
                'https://' || {word(6)} || '.example.org/' || {word(7)} || '/' || {draw(8, rows)} || '?page='
                    || {draw(9, 50)} AS url,
                CASE WHEN {draw(10, 10)} > 2 THEN concat_ws(' ', {word(11)}, {word(12)}, md5(i::text), {word(13)},
                    {word(14)}, {draw(15, 100000)}) END AS note,
                'user' || {skewed_user} || '@example.org' AS email,
                ({draw(16, 1000000)} * 0.01)::numeric(12,2) AS amount,
                CASE WHEN {draw(17, 10)} > 0 THEN 1 + {draw(18, 99)} END AS quantity,
                {draw(19, 10 ** 12)} / 1e9 AS score,
                timestamp '2020-01-01' + to_seconds({draw(20, 150000000)}) AS seen,
                date '1950-01-01' + {draw(21, 25000)}::int AS born,
                json_object('kind', {word(22)}, 'size', {draw(23, 1000)}, 'tags', [{word(24)}, {word(25)}]) AS payload
            FROM range({rows}) t (i)""",
        "users": f"""
            SELECT {sparse('i')} AS user_id, 'user' || i || '@example.org' AS email,
                {word(1)} || ' ' || {word(2)} AS name, 'country ' || {draw(3, 200)} AS country
            FROM range({users}) t (i)""",
        "bands": "SELECT i AS band, i * 10.00 AS low, i * 10.00 + 10 AS high FROM range(1000) t (i)",
    }


@dataclass(frozen=True)
class Query:
    sql: str
    peer_sql: str = ""  # where DuckDB spells it differently


def _summed(value: str) -> Query:
    return Query(f"SELECT sum({value}) FROM events")


def _counted(condition: str) -> Query:
    return Query(f"SELECT count(*) FROM events WHERE {condition}")


def _over(window: str) -> Query:
    return Query(f"SELECT max(w), min(w) FROM (SELECT {window} AS w FROM events) s")


def _sorted(keys: str) -> Query:
    """A full sort, whose rows are stored so that sending them is not what is timed."""
    return Query(f"DROP TABLE IF EXISTS sorted; CREATE TEMP TABLE sorted AS SELECT id FROM events ORDER BY {keys}; "
                 "SELECT id FROM sorted LIMIT 3")


QUERIES = {
    "filter and sum": Query(
        "SELECT sum(amount), count(*) FROM events WHERE quantity BETWEEN 10 AND 40 AND score < 500"),
    "few groups": Query("SELECT category, sum(amount), avg(score), max(seen), count(quantity) FROM events GROUP BY 1"),
    "text groups": Query("SELECT city, category, count(*), min(amount) FROM events GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 "
                         "LIMIT 10"),
    "skewed groups": Query("SELECT user_id, count(*), sum(amount) FROM events GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"),
    "many groups": Query(
        "SELECT session_id, sum(amount), max(score) FROM events GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"),
    "many text groups": Query("SELECT url, count(*) FROM events GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"),
    "wide key groups": Query("SELECT user_id, born, email, count(*) FROM events GROUP BY 1, 2, 3 "
                             "ORDER BY 4 DESC, 1, 2 LIMIT 10"),
    "count distinct": Query("SELECT count(DISTINCT session_id) FROM events"),
    "count distinct text": Query("SELECT count(DISTINCT email) FROM events"),
    "grouped distinct": Query("SELECT category, count(DISTINCT user_id), count(DISTINCT born), sum(amount) "
                              "FROM events GROUP BY 1"),
    "rollup": Query("SELECT category, quantity, sum(amount) FROM events GROUP BY ROLLUP (category, quantity)"),
    "statistics": Query(
        "SELECT category, stddev(score), var_pop(amount), corr(score, quantity) FROM events GROUP BY 1"),
    "percentiles": Query("SELECT category, percentile_cont(0.5) WITHIN GROUP (ORDER BY score), "
                         "percentile_disc(0.9) WITHIN GROUP (ORDER BY quantity) FROM events GROUP BY 1"),
    "string_agg": Query("SELECT max(length(s)) FROM (SELECT string_agg(category, ',' ORDER BY id) AS s FROM events "
                        "GROUP BY user_id) g"),
    "top numbers": Query("SELECT * FROM events ORDER BY score DESC, id LIMIT 100"),
    "top text": Query("SELECT id, url FROM events ORDER BY url, id LIMIT 100"),
    "sort numbers": _sorted("score, id"),
    "sort text": _sorted("url, id"),
    "sort three keys": _sorted("city DESC, quantity, seen, id"),
    "like": _counted("note LIKE '%hôtel%golf%'"),
    "ilike": _counted("note ILIKE '%BRAVO%'"),
    "regex match": Query(r"SELECT count(*) FROM events WHERE url ~ '/(jam|kilo)/\d+7\?'",
                         r"SELECT count(*) FROM events WHERE regexp_matches(url, '/(jam|kilo)/\d+7\?')"),
    "regex replace": _summed(r"length(regexp_replace(url, '^https://([^/]+)/.*$', '\1'))"),
    "letter case": _counted("upper(url) > lower(note)"),
    "string parts": _summed("length(split_part(url, '/', 4)) + strpos(url, '?') + length(substr(note, 3, 9))"),
    "string building": _summed("length(replace(url, 'example', 'x') || ' ' || trim(city) || id::text)"),
    "date parts": Query("SELECT extract(year FROM seen), extract(dow FROM born), count(*) FROM events GROUP BY 1, 2"),
    "date_trunc": Query("SELECT date_trunc('month', seen), sum(amount) FROM events GROUP BY 1"),
    "date arithmetic": _counted("seen + interval '1 month' > born + 20000"),
    "numeric division": _summed("amount / quantity"),
    "float math": _summed("sqrt(score) + ln(score + 1) * abs(score - 500)"),
    "case": _summed("CASE WHEN quantity IS NULL THEN 0 WHEN quantity < 50 THEN amount * 2 ELSE round(amount, 1) END"),
    "in list": _counted(f"session_id % 100000 IN ({', '.join(str(n * 97) for n in range(1000))})"),
    "json access": Query("SELECT payload->>'kind', sum((payload->>'size')::int) FROM events GROUP BY 1"),
    "row_number": _over("row_number() OVER (PARTITION BY user_id ORDER BY seen, id)"),
    "latest per key": Query("SELECT sum(amount) FROM (SELECT amount, row_number() OVER (PARTITION BY user_id "
                            "ORDER BY seen DESC, id) AS n FROM events) s WHERE n = 1"),
    "distinct on": Query("SELECT sum(amount) FROM (SELECT DISTINCT ON (user_id) amount FROM events "
                         "ORDER BY user_id, seen DESC, id) s"),
    "running sum": _over("sum(amount) OVER (PARTITION BY category ORDER BY id)"),
    "moving max": _over("max(score) OVER (ORDER BY id ROWS 100 PRECEDING)"),
    "moving average": _over("avg(score) OVER (PARTITION BY city ORDER BY id ROWS 10 PRECEDING)"),
    "partition total": _over("score / sum(score) OVER (PARTITION BY city)"),
    "lag": _over("amount - lag(amount) OVER (PARTITION BY session_id ORDER BY id)"),
    "join sparse keys": Query("SELECT country, sum(amount) FROM events JOIN users USING (user_id) GROUP BY 1"),
    "join text keys": Query("SELECT name, count(*) FROM events JOIN users USING (email) GROUP BY 1"),
    "join large": Query("SELECT count(*), sum(b.amount) FROM events a JOIN events b USING (session_id) "
                        "WHERE a.quantity < 50 AND a.seen < b.seen"),
    "join ranges": Query("SELECT band, count(*) FROM events JOIN bands ON amount >= low AND amount < high GROUP BY 1"),
    "anti join": Query("SELECT count(*) FROM users u WHERE NOT EXISTS "
                       "(SELECT 1 FROM events e WHERE e.user_id = u.user_id AND quantity > 50)"),
    "except": Query("SELECT count(*) FROM (SELECT session_id FROM events WHERE quantity < 50 "
                    "EXCEPT SELECT session_id FROM events WHERE score < 300) s"),
    "create table as": Query("DROP TABLE IF EXISTS copied; CREATE TEMP TABLE copied AS "
                             "SELECT id, user_id, city, email, amount, quantity, seen FROM events WHERE score > 100; "
                             "SELECT count(*) FROM copied"),
    "update": Query("CREATE TEMP TABLE IF NOT EXISTS counters AS SELECT id, user_id, city, amount, quantity "
                    "FROM events; UPDATE counters SET amount = -amount WHERE quantity < 20; "
                    "SELECT sum(abs(amount)) FROM counters"),
}
