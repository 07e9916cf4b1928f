/* pg_tables and its kin: relations by name. */
#include "engine/catalog/privileges.h"
#include "engine/catalog/sequences.h"
#include "engine/system/definitions.h"
#include "engine/system/objects.h"
#include "engine/system/printing/deparse.h"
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
            IF_WANTED(rows, "definition", STRING(entry_has_query(entry) ? view_definition(cx, entry, false) : NULL)));
}

static void add_matview(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    ROW(rows, {"schemaname", schema_name(cx, entry)}, {"matviewname", STRING(entry->name)},
        {"matviewowner", owner_name(cx, entry)}, {"hasindexes", FLAG(entry->indexes.count)},
        {"ispopulated", FLAG(entry->view.populated)},
        IF_WANTED(rows, "definition", STRING(view_definition(cx, entry, false))));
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

static bool list_sequence_parameters(Rows *rows, const Value *args)
{
    const CatalogEntry *entry = catalog_get_kind(rows->cx, (Oid)args[0].integer, ENTRY_SEQUENCE);
    if (!entry)
        return fail(rows->cx, SQLSTATE_WRONG_OBJECT_TYPE, "OID %u is not that of a sequence", (Oid)args[0].integer);
    __auto_type sequence = &entry->sequence;
    ROW(rows, {"start_value", NUMBER(sequence->start)}, {"minimum_value", NUMBER(sequence->minimum)},
        {"maximum_value", NUMBER(sequence->maximum)}, {"increment", NUMBER(sequence->increment)},
        {"cycle_option", FLAG(sequence->cycle)}, {"cache_size", NUMBER(sequence->cache)},
        {"data_type", NUMBER(sequence->type->oid)});
    return true;
}

static const Function functions[] = {
    {"pg_sequence_parameters",
     {&type_oid},
     &type_record,
     STRICT | STABLE,
     ONE_RECORD(list_sequence_parameters, OUT("start_value", int8), OUT("minimum_value", int8),
                OUT("maximum_value", int8), OUT("increment", int8), OUT("cycle_option", bool), OUT("cache_size", int8),
                OUT("data_type", oid))},
    {"pg_sequence_last_value", {&type_regclass}, &type_int8, STRICT | VOLATILE, get_last_value},
    {"pg_get_sequence_data",
     {&type_regclass},
     &type_record,
     STRICT | VOLATILE,
     ONE_RECORD(list_sequence_data, OUT("last_value", int8), OUT("is_called", bool))},
};

const FunctionFamily sequence_state_family = {"The state of sequences", FAMILY_FUNCTIONS(functions)};
