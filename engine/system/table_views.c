/* pg_tables and its kin: relations by name. */
#include "engine/catalog/privileges.h"
#include "engine/catalog/sequences.h"
#include "engine/system/definitions.h"
#include "engine/system/deparse.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"

static Datum owner_name(Context *cx, const CatalogEntry *entry)
{
    return STRING(entry_name(cx, entry->owner));
}

static void add_table(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    if (relation_kind(entry) == 'r')
        ROW(rows, {"schemaname", schema_name(cx, entry)}, {"tablename", STRING(entry->name)},
            {"tableowner", owner_name(cx, entry)}, {"hasindexes", FLAG(entry->indexes.count)},
            IF_WANTED(rows, "hastriggers", FLAG(has_foreign_keys(cx, entry))));
}

static void add_view(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    if (relation_kind(entry) == 'v')
        ROW(rows, {"schemaname", schema_name(cx, entry)}, {"viewname", STRING(entry->name)},
            {"viewowner", owner_name(cx, entry)},
            IF_WANTED(rows, "definition", STRING(entry_has_query(entry) ? view_definition(cx, entry) : NULL)));
}

static void add_matview(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    ROW(rows, {"schemaname", schema_name(cx, entry)}, {"matviewname", STRING(entry->name)},
        {"matviewowner", owner_name(cx, entry)}, {"hasindexes", FLAG(entry->indexes.count)},
        {"ispopulated", FLAG(entry->view.populated)},
        IF_WANTED(rows, "definition", STRING(view_definition(cx, entry))));
}

static void add_indexes(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (oid, table->indexes)
        ROW(rows, {"schemaname", schema_name(cx, table)}, {"tablename", STRING(table->name)},
            {"indexname", STRING(entry_name(cx, oid))},
            IF_WANTED(rows, "indexdef", STRING(index_definition(cx, catalog_get(cx, oid), false))));
}

static bool may_see_state(Context *cx, const CatalogEntry *sequence)
{
    return privileges_held(cx, sequence, 0, PRIVILEGE_SELECT) || privileges_held(cx, sequence, 0, PRIVILEGE_USAGE);
}

static CounterState sequence_state(Context *cx, const CatalogEntry *sequence)
{
    CounterRules rules = sequence_rules(sequence);
    return counter_get(cx, &rules);
}

/* NULL until the sequence is first used. */
static Datum last_value(Context *cx, const CatalogEntry *sequence)
{
    CounterState state = sequence_state(cx, sequence);
    return state.used && may_see_state(cx, sequence) ? NUMBER(state.value) : DATUM_NULL;
}

static void add_sequence(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    ROW(rows, {"schemaname", schema_name(cx, entry)}, {"sequencename", STRING(entry->name)},
        {"sequenceowner", owner_name(cx, entry)}, {"data_type", NUMBER(entry->sequence.type->oid)},
        {"start_value", NUMBER(entry->sequence.start)}, {"min_value", NUMBER(entry->sequence.minimum)},
        {"max_value", NUMBER(entry->sequence.maximum)}, {"increment_by", NUMBER(entry->sequence.increment)},
        {"cycle", FLAG(entry->sequence.cycle)}, {"cache_size", NUMBER(entry->sequence.cache)},
        {"last_value", last_value(cx, entry)});
}

/* Only the count of live rows is kept. The counters of activity are NULL. */
static void add_table_statistics(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    if (entry_is_stored(entry) || entry->kind == ENTRY_FILE_TABLE)
        ROW(rows, {"relid", NUMBER(entry->oid)}, {"schemaname", schema_name(cx, entry)},
            {"relname", STRING(entry->name)}, {"n_live_tup", NUMBER(MAX(relation_rows(cx, entry), 0))});
}

static void add_index_statistics(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    ROW(rows, {"relid", NUMBER(entry->index.table)}, {"indexrelid", NUMBER(entry->oid)},
        {"schemaname", schema_name(cx, entry)}, {"relname", STRING(entry_name(cx, entry->index.table))},
        {"indexrelname", STRING(entry->name)});
}

static const char table_statistics[] =
    "relid oid, schemaname name, relname name, seq_scan int8, last_seq_scan timestamptz, seq_tup_read int8, "
    "idx_scan int8, last_idx_scan timestamptz, idx_tup_fetch int8, n_tup_ins int8, n_tup_upd int8, n_tup_del int8, "
    "n_tup_hot_upd int8, n_tup_newpage_upd int8, n_live_tup int8, n_dead_tup int8, n_mod_since_analyze int8, "
    "n_ins_since_vacuum int8, last_vacuum timestamptz, last_autovacuum timestamptz, last_analyze timestamptz, "
    "last_autoanalyze timestamptz, vacuum_count int8, autovacuum_count int8, analyze_count int8, "
    "autoanalyze_count int8, total_vacuum_time float8, total_autovacuum_time float8, total_analyze_time float8, "
    "total_autoanalyze_time float8";
static const char index_statistics[] =
    "relid oid, indexrelid oid, schemaname name, relname name, indexrelname name, idx_scan int8, "
    "last_idx_scan timestamptz, idx_tup_read int8, idx_tup_fetch int8";

static const SystemRelation relations[] = {
    {"pg_tables", 0,
     "schemaname name, tablename name, tableowner name, tablespace name, hasindexes bool, hasrules bool=f, "
     "hastriggers bool, rowsecurity bool=f",
     .entries = {add_table, KINDS_WITH_COLUMNS, .name_column = "tablename"}},
    {"pg_views", 0, "schemaname name, viewname name, viewowner name, definition text",
     .entries = {add_view, KINDS_WITH_COLUMNS, .name_column = "viewname"}},
    {"pg_matviews", 0,
     "schemaname name, matviewname name, matviewowner name, tablespace name, hasindexes bool, ispopulated bool, "
     "definition text",
     .entries = {add_matview, KIND_BIT(ENTRY_MATERIALIZED_VIEW)}},
    {"pg_indexes", 0, "schemaname name, tablename name, indexname name, tablespace name, indexdef text",
     .entries = {add_indexes, KINDS_WITH_COLUMNS, .name_column = "tablename"}},
    {"pg_sequences", 0,
     "schemaname name, sequencename name, sequenceowner name, data_type regtype, start_value int8, min_value int8, "
     "max_value int8, increment_by int8, cycle bool, cache_size int8, last_value int8",
     .entries = {add_sequence, KIND_BIT(ENTRY_SEQUENCE), .name_column = "sequencename"}},
    {"pg_stat_all_tables", 0, table_statistics,
     .entries = {add_table_statistics, KINDS_WITH_COLUMNS, "relid", "relname"}},
    {"pg_stat_user_tables", 0, table_statistics,
     .entries = {add_table_statistics, KINDS_WITH_COLUMNS, "relid", "relname"}},
    {"pg_stat_all_indexes", 0, index_statistics,
     .entries = {add_index_statistics, KIND_BIT(ENTRY_INDEX), "indexrelid"}},
    {"pg_stat_user_indexes", 0, index_statistics,
     .entries = {add_index_statistics, KIND_BIT(ENTRY_INDEX), "indexrelid"}},
};
SYSTEM_RELATIONS(table_views, OID_PG_CATALOG, relations);

static bool get_last_value(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *sequence = catalog_get_kind(call->cx, (Oid)args[0].integer, ENTRY_SEQUENCE);
    return return_datum(call, sequence ? last_value(call->cx, sequence) : DATUM_NULL, result);
}

static bool list_sequence_data(Rows *rows, const Value *args)
{
    const CatalogEntry *sequence = catalog_get_kind(rows->cx, (Oid)args[0].integer, ENTRY_SEQUENCE);
    rows_add(rows);
    if (sequence && privileges_held(rows->cx, sequence, 0, PRIVILEGE_SELECT)) {
        CounterState state = sequence_state(rows->cx, sequence);
        AMEND(rows, {"last_value", NUMBER(state.value)}, {"is_called", FLAG(state.used)});
    }
    return true;
}

static const Function functions[] = {
    {"pg_sequence_last_value", {&type_regclass}, &type_int8, STRICT | VOLATILE, get_last_value},
    {"pg_get_sequence_data",
     {&type_regclass},
     &type_record,
     STRICT | VOLATILE,
     LISTING(list_sequence_data, OUT("last_value", int8), OUT("is_called", bool))},
};

const FunctionFamily sequence_state_family = {"The state of sequences", FAMILY_FUNCTIONS(functions)};
