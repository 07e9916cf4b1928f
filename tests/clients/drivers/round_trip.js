// node-postgres: see test_drivers.py for what this prints.
const fs = require("fs");
const pg = require("pg");
const Cursor = require("pg-cursor");

async function main() {
  const client = new pg.Client();
  await client.connect();
  for (const line of fs.readFileSync(0, "utf8").trimEnd().split("\n")) {
    const [type, text] = line.split("\t");
    const fetched = await client.query(`SELECT $1::text::${type} AS v`, [text]);
    const sent = await client.query(`SELECT $1::${type}::text AS v`, [fetched.rows[0].v]);
    console.log(sent.rows[0].v);
  }
  await client.query("CREATE TEMP TABLE t (n int)");
  for (let n = 1; n <= 100; n++) {
    await client.query({name: "insert", text: "INSERT INTO t VALUES ($1)", values: [n]});
  }
  await client.query("SELECT 1 / 0").catch((error) => console.log(error.code));
  const cursor = client.query(new Cursor("SELECT n FROM t"));
  let sum = 0;
  for (let rows; (rows = await cursor.read(7)).length; ) {
    sum += rows.reduce((total, row) => total + row.n, 0);
  }
  console.log(sum);
  await client.end();
}

main();
