// Runs each JSON line's SQL in one DuckDB process, and answers with its time and rows.
"use strict";
const { DuckDBInstance } = require("@duckdb/node-api");
const readline = require("node:readline");

async function answer(connection, sql) {
  try {
    const started = performance.now();
    const result = await connection.run(sql);
    const seconds = (performance.now() - started) / 1000;
    const rows = (await result.getRows()).map((row) => row.map((value) => (value === null ? null : String(value))));
    return { seconds, rows };
  } catch (error) {
    return { error: error.message };
  }
}

async function main() {
  const connection = await (await DuckDBInstance.create(":memory:")).connect();
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(connection, JSON.parse(line))));
  }
}

main();
