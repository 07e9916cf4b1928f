// Runs two migrations with Knex, uses their table, and rolls them back. Prints JSON.
"use strict";
const knex = require("knex")({client: "pg", connection: {}});

const migrations = {
  create: {
    up: db => db.schema.createTable("reviews", table => {
      table.increments();
      table.string("title", 20).notNullable().unique();
      table.enu("verdict", ["good", "bad"]);
      table.integer("customer").references("customers.id").index();
    }),
    down: db => db.schema.dropTable("reviews"),
  },
  widen: {
    up: db => db.schema.alterTable("reviews", table => {
      table.string("title", 50).alter();
      table.boolean("shown").defaultTo(false);
    }),
    down: db => db.schema.alterTable("reviews", table => table.dropColumn("shown")),
  },
};
const options = {
  migrationSource: {
    getMigrations: async () => Object.keys(migrations),
    getMigrationName: name => name,
    getMigration: async name => migrations[name],
  },
};

async function main() {
  const [, applied] = await knex.migrate.latest(options);
  const [added] = await knex("reviews").insert({title: "fine", customer: 1}).returning(["id", "shown"]);
  const title = await knex("reviews").columnInfo("title");
  await knex.migrate.rollback(options);
  console.log(JSON.stringify({applied, added, title, remains: await knex.schema.hasTable("reviews")}));
}

main().finally(() => knex.destroy());
