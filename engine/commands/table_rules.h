/* A table's constraints and indexes, compiled for writing to it. */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/commands/command.h"
#include "engine/storage/table_write.h"

typedef struct RowCheck {
    const CatalogEntry *constraint;
    const Program *violated; /* a filter over the table's columns */
} RowCheck;

typedef struct TableRules {
    const CatalogEntry *table;
    FieldList columns;
    LIST(RowCheck) checks;
    Indexer *indexers;    /* one for each of table->indexes */
    EntryList references; /* its foreign keys */
    EntryList referrers;  /* the foreign keys that refer to it */
} TableRules;

/* These are in cx->arena, and NULL or false after an error. */
const TableRules *table_rules(Context *cx, const CatalogEntry *table);
MUST_USE bool row_check_compile(Context *cx, const CatalogEntry *table, const CatalogEntry *constraint,
                                RowCheck *check);
MUST_USE bool indexer_compile(Context *cx, const CatalogEntry *table, const CatalogEntry *index, Indexer *indexer);

/* Fails on the first row that breaks NOT NULL or a CHECK. Any thread may call it. */
MUST_USE bool table_rules_check(Context *cx, const TableRules *rules, Batch *rows);
/* Clears the bit of each row for which a program with no externals is not true. */
MUST_USE bool filter_rows(Context *cx, const Program *condition, Batch *rows, uint64_t *mask);
/* 23505, for a statement that wrote the key or for one that is building the index. */
bool fail_duplicate(Context *cx, const Duplicate *duplicate, bool building);
/* "1, null, abc". NULL after an error. */
const char *datums_text(Context *cx, const Type *const *types, const Datum *datums, size_t count);
/* "a, b" */
const char *column_names_text(Context *cx, const CatalogEntry *table, ColumnNumbers numbers);

/* An expression in a table's definition, over the EXPR_COLUMNs that table_columns() gives. `analysis` is optional. */
ExprList table_columns(Context *cx, const CatalogEntry *table);
const Expr *analyze_stored(Context *cx, Analysis *analysis, const Standalone *standalone, const char *sql);
