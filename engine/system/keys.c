/* The catalogs of indexes and constraints. */
#include "engine/system/objects.h"
#include "engine/system/relations.h"

enum { KEY_DESCENDING = 1, KEY_NULLS_FIRST = 2 };

static void add_key_details(Rows *rows, const CatalogEntry *index)
{
    Context *cx = rows->cx;
    Columns columns = relation_columns(cx, index, false);
    DatumList collations = {0}, classes = {0};
    for (size_t i = 0; i < index->index.keys.count; i++) {
        list_push(cx->arena, &collations, NUMBER(field_collation(&columns.items[i].field)));
        list_push(cx->arena, &classes, NUMBER(operator_class_of(columns.items[i].field.type)));
    }
    AMEND(rows, {"indcollation", datum_array(cx, &type_oidvector, collations)},
          {"indclass", datum_array(cx, &type_oidvector, classes)});
}

static void add_index(Rows *rows, const CatalogEntry *index)
{
    Context *cx = rows->cx;
    const CatalogEntry *constraint = catalog_get(cx, index->index.constraint);
    ColumnNumbers numbers = {0}, options = {0};
    bool has_expression = false;
    FOR_EACH (key, index->index.keys) {
        list_push(cx->arena, &numbers, key.column);
        list_push(cx->arena, &options, key.descending * KEY_DESCENDING + key.nulls_first * KEY_NULLS_FIRST);
        has_expression |= !key.column;
    }
    FOR_EACH (number, index->index.included)
        list_push(cx->arena, &numbers, number);
    ROW(rows, {"indexrelid", NUMBER(index->oid)}, {"indrelid", NUMBER(index->index.table)},
        {"indnatts", NUMBER((int64_t)numbers.count)}, {"indnkeyatts", NUMBER((int64_t)options.count)},
        {"indisunique", FLAG(index->index.unique)}, {"indnullsnotdistinct", FLAG(index->index.nulls_not_distinct)},
        {"indisprimary", FLAG(constraint && constraint->constraint.rule == RULE_PRIMARY_KEY)},
        {"indimmediate", FLAG(!constraint || !constraint->constraint.deferrable)},
        IF_WANTED(rows, "indkey", datum_numbers(cx, &type_int2vector, numbers)),
        IF_WANTED(rows, "indoption", datum_numbers(cx, &type_int2vector, options)),
        {"indexprs", has_expression ? datum_tree(cx, TREE_KEYS, index->oid) : DATUM_NULL},
        {"indpred", index->index.predicate_sql ? datum_tree(cx, TREE_PREDICATE, index->oid) : DATUM_NULL});
    if (ROWS_WANT(rows, "indcollation") || ROWS_WANT(rows, "indclass"))
        add_key_details(rows, index);
}

static void add_indexes(Rows *rows, const CatalogEntry *table)
{
    FOR_EACH (oid, table->indexes)
        add_index(rows, catalog_get(rows->cx, oid));
}

static void add_constraint(Rows *rows, const CatalogEntry *table, const CatalogEntry *entry)
{
    static const char types[] = "pucf", actions[] = "arcnd";
    Context *cx = rows->cx;
    __auto_type facts = &entry->constraint;
    bool is_domain = table->kind == ENTRY_DOMAIN;
    ROW(rows, {"oid", NUMBER(entry->oid)}, {"conname", STRING(entry->name)}, {"connamespace", NUMBER(table->parent)},
        {"contype", NUMBER(types[facts->rule])}, {"condeferrable", FLAG(facts->deferrable)},
        {"condeferred", FLAG(facts->initially_deferred)}, {"convalidated", FLAG(facts->validated)},
        {"conrelid", NUMBER(is_domain ? 0 : table->oid)}, {"contypid", NUMBER(is_domain ? table->oid : 0)},
        {"conindid", NUMBER(facts->index)}, {"connoinherit", FLAG(facts->rule != RULE_CHECK)},
        IF_WANTED(rows, "conkey", datum_numbers(cx, &type_int2_array, facts->columns)),
        {"conbin", facts->check_sql ? datum_tree(cx, TREE_CHECK, entry->oid) : DATUM_NULL});
    if (facts->rule == RULE_FOREIGN_KEY)
        AMEND(rows, {"confrelid", NUMBER(facts->referenced_table)}, {"confupdtype", NUMBER(actions[facts->on_update])},
              {"confdeltype", NUMBER(actions[facts->on_delete])},
              {"confmatchtype", NUMBER(facts->match_full ? 'f' : 's')},
              {"confkey", datum_numbers(cx, &type_int2_array, facts->referenced_columns)},
              {"confdelsetcols", datum_numbers(cx, &type_int2_array, facts->delete_columns)});
}

static void add_constraints(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (oid, table->constraints)
        add_constraint(rows, table, catalog_get(cx, oid));
    if (table->kind == ENTRY_DOMAIN &&
        table->domain.value.field.not_null) /* it borrows the OID of the domain's array */
        ROW(rows, {"oid", NUMBER(table->oid + 1)}, {"conname", STRING(table->domain.value.not_null_name)},
            {"connamespace", NUMBER(table->parent)}, {"contype", NUMBER('n')}, {"contypid", NUMBER(table->oid)});
    FOR_EACH (column, table->columns)
        if (column.field.not_null && table->kind == ENTRY_TABLE)
            ROW(rows, {"oid", NUMBER(column_oid(table, &column))},
                IF_WANTED(rows, "conname", STRING(not_null_name(cx, table, &column))),
                {"connamespace", NUMBER(table->parent)}, {"contype", NUMBER('n')}, {"conrelid", NUMBER(table->oid)},
                IF_WANTED(rows, "conkey", datum_numbers(cx, &type_int2_array, (ColumnNumbers){&column.number, 1})));
}

static const SystemRelation relations[] = {
    {"pg_index", 2610,
     "indexrelid oid, indrelid oid, indnatts int2, indnkeyatts int2, indisunique bool, indnullsnotdistinct bool, "
     "indisprimary bool, indisexclusion bool, indimmediate bool, indisclustered bool, indisvalid bool=t, "
     "indcheckxmin bool, indisready bool=t, indislive bool=t, indisreplident bool, indkey int2vector, "
     "indcollation oidvector, indclass oidvector, indoption int2vector, indexprs pg_node_tree?, "
     "indpred pg_node_tree?",
     .entries = {add_indexes, KINDS_WITH_COLUMNS, "indrelid"}, .flags = KEPT},
    {"pg_constraint", 2606,
     "oid oid, conname name, connamespace oid, contype char, condeferrable bool, condeferred bool, "
     "conenforced bool=t, convalidated bool=t, conrelid oid, contypid oid, conindid oid, conparentid oid, "
     "confrelid oid, confupdtype char= , confdeltype char= , confmatchtype char= , conislocal bool=t, "
     "coninhcount int2, connoinherit bool, conperiod bool, conkey _int2?, confkey _int2?, conpfeqop _oid?, "
     "conppeqop _oid?, conffeqop _oid?, confdelsetcols _int2?, conexclop _oid?, conbin pg_node_tree?",
     .entries = {add_constraints, KINDS_WITH_COLUMNS | KIND_BIT(ENTRY_DOMAIN), "conrelid"}, .flags = KEPT},
};
SYSTEM_RELATIONS(key_catalogs, OID_PG_CATALOG, relations);
