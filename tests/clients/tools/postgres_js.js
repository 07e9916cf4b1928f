// postgres.js reads the array types when it connects, and describes each statement before it binds. Prints JSON.
"use strict";
const sql = require("postgres")({max: 1});

async function main() {
  const [customer] = await sql`SELECT email, feeling, tags, ${[1, 2]}::int[] AS sent FROM customers WHERE id IN ${sql([1, 7])}`;
  await sql`CREATE TEMP TABLE t (n integer, words text[])`;
  await sql.begin(async transaction => {
    await transaction`INSERT INTO t ${transaction([{n: 1, words: ["a b"]}, {n: 2, words: []}])}`;
    await transaction.savepoint(inner => inner`INSERT INTO t VALUES (1 / 0)`).catch(error => error.code);
  });
  const pages = [];
  for await (const page of sql`SELECT * FROM t`.cursor(1))
    pages.push([...page]);
  console.log(JSON.stringify({customer, pages}));
}

main().finally(() => sql.end());
