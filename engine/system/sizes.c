/* The sizes of objects. */
#include "engine/system/objects.h"

static bool relation_size(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    bool is_main = call->count == 1 || text_equal(args[1].text, TEXT("main"));
    return entry ? return_int(is_main ? relation_bytes(call->cx, entry) : 0, result) : call_return_null(call);
}

/* Indexes live in memory, and are built again at each start. */
static bool indexes_size(Call *call, const Value *args, Value *result)
{
    return relation_entry(call->cx, (Oid)args[0].integer) ? return_int(0, result) : call_return_null(call);
}

static bool database_size(Call *call, const Value *args, Value *result)
{
    int64_t bytes = 0;
    FOR_EACH (entry, catalog_list(call->cx))
        bytes += entry_is_stored(entry) ? relation_bytes(call->cx, entry) : 0;
    return return_int(bytes, result);
}

#define SIZE(name, row, ...)                                  \
    {                                                         \
        name, {__VA_ARGS__}, &type_int8, STRICT | STABLE, row \
    }

static const Function functions[] = {
    SIZE("pg_relation_size", relation_size, &type_regclass),
    SIZE("pg_relation_size", relation_size, &type_regclass, &type_text),
    SIZE("pg_table_size", relation_size, &type_regclass),
    SIZE("pg_total_relation_size", relation_size, &type_regclass),
    SIZE("pg_indexes_size", indexes_size, &type_regclass),
    SIZE("pg_database_size", database_size, &type_name),
    SIZE("pg_database_size", database_size, &type_oid),
    SIZE("pg_tablespace_size", database_size, &type_name),
    SIZE("pg_tablespace_size", database_size, &type_oid),
};

const FunctionFamily sizes_family = {"Sizes of objects", FAMILY_FUNCTIONS(functions)};
