/* pg_stat_user_tables and its kin. Rows are counted. A counter of activity is 0 where the event never happens here,
 * as with blocks and vacuuming, and NULL where it is not counted. */
#include "engine/storage/table.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"

static int64_t dead_rows(Context *cx, const CatalogEntry *entry)
{
    const Table *table = stored_table(cx, entry);
    size_t rows = 0;
    for (size_t i = 0; table && i < table->slots.count; i++)
        rows += table->slots.items[i].segment->rows - table->slots.items[i].live_rows;
    return (int64_t)rows;
}

static void add_relation(Rows *rows, const CatalogEntry *entry)
{
    ROW(rows, {"relid", NUMBER(entry->oid)}, {"schemaname", schema_name(rows->cx, entry)},
        {"relname", STRING(entry->name)});
}

static void add_counted_table(Rows *rows, const CatalogEntry *entry)
{
    add_relation(rows, entry);
    AMEND(rows, IF_WANTED(rows, "n_live_tup", NUMBER(MAX(relation_rows(rows->cx, entry), 0))),
          IF_WANTED(rows, "n_dead_tup", NUMBER(dead_rows(rows->cx, entry))));
}

static void add_index(Rows *rows, const CatalogEntry *index)
{
    add_relation(rows, catalog_get(rows->cx, index->index.table));
    AMEND(rows, {"indexrelid", NUMBER(index->oid)}, {"indexrelname", STRING(index->name)});
}

#define RELATION "relid oid, schemaname name, relname name, "
#define INDEX "relid oid, indexrelid oid, schemaname name, relname name, indexrelname name, "
#define CHANGES "n_tup_ins int8, n_tup_upd int8, n_tup_del int8, n_tup_hot_upd int8=0, n_tup_newpage_upd int8=0"

static const char table_counters[] =
    RELATION "seq_scan int8, last_seq_scan timestamptz, seq_tup_read int8, idx_scan int8, last_idx_scan timestamptz, "
             "idx_tup_fetch int8, " CHANGES ", n_live_tup int8, n_dead_tup int8, n_mod_since_analyze int8, "
             "n_ins_since_vacuum int8, last_vacuum timestamptz, last_autovacuum timestamptz, last_analyze timestamptz, "
             "last_autoanalyze timestamptz, vacuum_count int8=0, autovacuum_count int8=0, analyze_count int8=0, "
             "autoanalyze_count int8=0, total_vacuum_time float8=0, total_autovacuum_time float8=0, "
             "total_analyze_time float8=0, total_autoanalyze_time float8=0";
static const char transaction_counters[] =
    RELATION "seq_scan int8, seq_tup_read int8, idx_scan int8, idx_tup_fetch int8, " CHANGES;
static const char index_counters[] =
    INDEX "idx_scan int8, last_idx_scan timestamptz, idx_tup_read int8, idx_tup_fetch int8";
static const char table_blocks[] =
    RELATION "heap_blks_read int8=0, heap_blks_hit int8=0, idx_blks_read int8=0, idx_blks_hit int8=0, "
             "toast_blks_read int8, toast_blks_hit int8, tidx_blks_read int8, tidx_blks_hit int8";
static const char index_blocks[] = INDEX "idx_blks_read int8=0, idx_blks_hit int8=0";
static const char sequence_blocks[] = RELATION "blks_read int8=0, blks_hit int8=0";

#define TABLES (KIND_BIT(ENTRY_TABLE) | KIND_BIT(ENTRY_FILE_TABLE) | KIND_BIT(ENTRY_MATERIALIZED_VIEW))
/* The system's own relations have no statistics, so "all" is the same as "user". */
#define THREE_VIEWS(prefix, suffix, columns, ...)                       \
    {prefix "_all_" suffix, 0, columns, .entries = {__VA_ARGS__}},      \
        {prefix "_user_" suffix, 0, columns, .entries = {__VA_ARGS__}}, \
    {                                                                   \
        prefix "_sys_" suffix, 0, columns                               \
    }

static const SystemRelation relations[] = {
    THREE_VIEWS("pg_stat", "tables", table_counters, add_counted_table, TABLES, "relid", "relname"),
    THREE_VIEWS("pg_stat_xact", "tables", transaction_counters, add_relation, TABLES, "relid", "relname"),
    THREE_VIEWS("pg_statio", "tables", table_blocks, add_relation, TABLES, "relid", "relname"),
    THREE_VIEWS("pg_stat", "indexes", index_counters, add_index, KIND_BIT(ENTRY_INDEX), "indexrelid"),
    THREE_VIEWS("pg_statio", "indexes", index_blocks, add_index, KIND_BIT(ENTRY_INDEX), "indexrelid"),
    THREE_VIEWS("pg_statio", "sequences", sequence_blocks, add_relation, KIND_BIT(ENTRY_SEQUENCE), "relid"),
};
SYSTEM_RELATIONS(table_statistics_views, OID_PG_CATALOG, relations);

static bool live_rows(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    return return_int(entry ? MAX(relation_rows(call->cx, entry), 0) : 0, result);
}

static bool deleted_rows(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    return return_int(entry ? dead_rows(call->cx, entry) : 0, result);
}

static bool not_counted(Call *call, const Value *args, Value *result)
{
    return call_return_null(call);
}

static bool never_happened(Call *call, const Value *args, Value *result)
{
    return return_int(0, result);
}

#define LAST_TIME(name)                                                                                \
    {                                                                                                  \
        "pg_stat_get_last_" name "_time", {&type_oid}, &type_timestamptz, STRICT | STABLE, not_counted \
    }
#define COUNTER(name, row)                                                 \
    {                                                                      \
        "pg_stat_get_" name, {&type_oid}, &type_int8, STRICT | STABLE, row \
    }

static const Function functions[] = {
    COUNTER("live_tuples", live_rows),
    COUNTER("dead_tuples", deleted_rows),
    COUNTER("blocks_fetched", never_happened),
    COUNTER("blocks_hit", never_happened),
    COUNTER("tuples_hot_updated", never_happened),
    COUNTER("vacuum_count", never_happened),
    COUNTER("autovacuum_count", never_happened),
    COUNTER("analyze_count", never_happened),
    COUNTER("autoanalyze_count", never_happened),
    LAST_TIME("vacuum"),
    LAST_TIME("autovacuum"),
    LAST_TIME("analyze"),
    LAST_TIME("autoanalyze"),
    COUNTER("numscans", not_counted),
    COUNTER("tuples_returned", not_counted),
    COUNTER("tuples_fetched", not_counted),
    COUNTER("tuples_inserted", not_counted),
    COUNTER("tuples_updated", not_counted),
    COUNTER("tuples_deleted", not_counted),
};

const FunctionFamily table_counters_family = {"Statistics of tables", FAMILY_FUNCTIONS(functions)};
