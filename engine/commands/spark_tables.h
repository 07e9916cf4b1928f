/* Tables of Spark's catalog. Their entries are those of file tables, with the columns that Spark last described. */
#pragma once
#include "engine/commands/definitions.h"

/* Fills the draft for CREATE TABLE ... USING spark. */
MUST_USE bool spark_table_define(Context *cx, const CreateRelation *create, CatalogEntry *draft);
/* Asks Spark for its columns again, and alters the entry if they have changed. */
MUST_USE bool spark_table_refresh(Context *cx, const CatalogEntry *entry);
