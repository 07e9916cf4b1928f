#include "engine/commands/table_rules.h"
#include "engine/catalog/privileges.h"
#include "engine/parser/parser.h"
#include "engine/types/utf8.h"

ExprList table_columns(Context *cx, const CatalogEntry *table)
{
    ExprList columns = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        const Field *field = &table->columns.items[i].field;
        Expr column = *expr_new_column(cx, field->name, field->type, field->typmod);
        column.collation = field->collation;
        list_push(cx->arena, &columns, expr_make(cx, &column));
    }
    return columns;
}

const Expr *analyze_stored(Context *cx, Analysis *analysis, const Standalone *standalone, const char *sql)
{
    const Expr *parsed = parse_expression(cx, text_of(sql));
    const Expr *expr =
        parsed ? analyze_expression(cx, analysis ? analysis : NEW(cx->arena, Analysis), standalone, parsed) : NULL;
    cx->error.position = 0;
    return expr;
}

static const Program *self_contained(Context *cx, const Program *program)
{
    if (program && program_externals(program).count > 0)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         "constraints and indexes cannot call functions that run queries");
    return program;
}

bool row_check_compile(Context *cx, const CatalogEntry *table, const CatalogEntry *constraint, RowCheck *check)
{
    Standalone place = {STANDALONE_CHECK, table->name, table_columns(cx, table), .owner = constraint};
    const Expr *condition = analyze_stored(cx, NULL, &place, constraint->constraint.check_sql);
    *check = (RowCheck){constraint};
    if (condition)
        check->violated = self_contained(cx, program_compile_filter(cx, expr_not(cx, condition), place.columns));
    return check->violated != NULL;
}

bool indexer_compile(Context *cx, const CatalogEntry *table, const CatalogEntry *index, Indexer *indexer)
{
    size_t width = index->index.keys.count;
    int *columns = NEW_ARRAY(cx->arena, int, width);
    const Type **types = NEW_ARRAY(cx->arena, const Type *, width);
    *indexer = (Indexer){{index->oid, width, columns, types, index->index.unique, index->index.nulls_not_distinct,
                          index->index.predicate_sql != NULL}};
    Standalone place = {STANDALONE_INDEX, table->name, table_columns(cx, table), .owner = index};
    ExprList keys = {0};
    bool computed = false;
    for (size_t i = 0; i < width; i++) {
        const IndexPart *part = &index->index.keys.items[i];
        columns[i] = entry_column_numbered(table, part->column);
        const Expr *key = part->column ? place.columns.items[columns[i]] : analyze_stored(cx, NULL, &place, part->sql);
        if (!key)
            return false;
        types[i] = type_for_result(key->type);
        computed |= !part->column;
        list_push(cx->arena, &keys, key);
    }
    if (computed) {
        indexer->keys = self_contained(cx, program_compile(cx, keys, place.columns));
        if (!indexer->keys)
            return false;
    }
    if (!indexer->shape.partial)
        return true;
    place.place = STANDALONE_INDEX_PREDICATE;
    const Expr *predicate = analyze_stored(cx, NULL, &place, index->index.predicate_sql);
    indexer->predicate = predicate ? self_contained(cx, program_compile_filter(cx, predicate, place.columns)) : NULL;
    return indexer->predicate != NULL;
}

static bool is_foreign_key(const CatalogEntry *entry)
{
    return entry->kind == ENTRY_CONSTRAINT && entry->constraint.rule == RULE_FOREIGN_KEY;
}

const TableRules *table_rules(Context *cx, const CatalogEntry *table)
{
    TableRules *rules = MAKE(cx->arena, TableRules, table, entry_fields(cx->arena, table),
                             .indexers = NEW_ARRAY(cx->arena, Indexer, table->indexes.count));
    for (size_t i = 0; i < table->indexes.count; i++)
        if (!indexer_compile(cx, table, catalog_get(cx, table->indexes.items[i]), &rules->indexers[i]))
            return NULL;
    FOR_EACH (oid, table->constraints) {
        const CatalogEntry *constraint = catalog_get(cx, oid);
        if (is_foreign_key(constraint))
            list_push(cx->arena, &rules->references, constraint);
        if (constraint->constraint.rule != RULE_CHECK)
            continue;
        RowCheck check;
        if (!row_check_compile(cx, table, constraint, &check))
            return NULL;
        list_push(cx->arena, &rules->checks, check);
    }
    FOR_EACH (dependent, catalog_dependents(cx, table->oid))
        if (is_foreign_key(dependent) && dependent->constraint.referenced_table == table->oid)
            list_push(cx->arena, &rules->referrers, dependent);
    return rules;
}

const char *datums_text(Context *cx, const Type *const *types, const Datum *datums, size_t count)
{
    enum { SHOWN_BYTES = 64 };
    Buffer out = {cx->arena};
    for (size_t i = 0; i < count; i++) {
        Buffer value = {cx->arena};
        if (datums[i].is_null)
            buffer_add_string(&value, "null");
        else if (!types[i]->output(cx, types[i], datums[i].value, &value))
            return NULL;
        Text shown = utf8_clip(buffer_text(&value), SHOWN_BYTES);
        buffer_printf(&out, "%s%.*s%s", i ? ", " : "", TEXT_ARGS(shown), shown.length < value.length ? "..." : "");
    }
    return buffer_string(&out);
}

const char *column_names_text(Context *cx, const CatalogEntry *table, ColumnNumbers numbers)
{
    Buffer out = {cx->arena};
    FOR_EACH (number, numbers)
        buffer_printf(&out, "%s%s", out.length ? ", " : "",
                      table->columns.items[entry_column_numbered(table, number)].field.name);
    return buffer_string(&out);
}

static bool fail_row(Context *cx, const TableRules *rules, Batch *rows, size_t row, Error error)
{
    Datum *datums = NEW_ARRAY(cx->arena, Datum, rows->width);
    const Type **types = NEW_ARRAY(cx->arena, const Type *, rows->width);
    batch_row(rows, row, datums);
    for (size_t i = 0; i < rows->width; i++)
        types[i] = rules->columns.items[i].type;
    const char *values = datums_text(cx, types, datums, rows->width);
    bool may_see = privileges_held(cx, rules->table, 0, PRIVILEGE_SELECT);
    error.detail = values && may_see ? format(cx, "Failing row contains (%s).", values) : NULL;
    error.schema = catalog_get(cx, rules->table->parent)->name;
    error.table = rules->table->name;
    return error_store(cx, &error);
}

bool filter_rows(Context *cx, const Program *condition, Batch *rows, uint64_t *mask)
{
    return evaluator_filter(evaluator_create(cx, program_bind(cx, condition, NULL)), cx, rows, mask);
}

bool table_rules_check(Context *cx, const TableRules *rules, Batch *rows)
{
    const char *table = rules->table->name;
    Error error = {0};
    size_t bad_row = rows->count;
    for (size_t i = 0; i < rules->columns.count; i++) {
        const Field *column = &rules->columns.items[i];
        const uint8_t *nulls = column->not_null ? batch_column(rows, i)->nulls : NULL;
        const uint8_t *null = nulls ? memchr(nulls, 1, bad_row) : NULL;
        if (null) {
            bad_row = (size_t)(null - nulls);
            error = (Error){SQLSTATE_NOT_NULL_VIOLATION,
                            format(cx, "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                                   column->name, table),
                            .column = column->name};
        }
    }
    for (size_t i = 0; i < rules->checks.count && bad_row > 0; i++) {
        const RowCheck *check = &rules->checks.items[i];
        uint64_t *mask = memset(arena_lanes(cx->arena, BATCH_WORDS * sizeof(*mask)), 0, BATCH_WORDS * sizeof(*mask));
        mask_fill(mask, bad_row);
        if (!filter_rows(cx, check->violated, rows, mask))
            return false;
        Selection *violating = selection_of_mask(cx->arena, mask, rows->count);
        if (violating->count > 0) {
            bad_row = selection_rows(violating)[0];
            error = (Error){SQLSTATE_CHECK_VIOLATION,
                            format(cx, "new row for relation \"%s\" violates check constraint \"%s\"", table,
                                   check->constraint->name),
                            .constraint = check->constraint->name};
        }
    }
    return !error.sqlstate || fail_row(cx, rules, rows, bad_row, error);
}

bool fail_duplicate(Context *cx, const Duplicate *duplicate, bool building)
{
    const IndexShape *shape = &duplicate->indexer->shape;
    const CatalogEntry *index = catalog_get(cx, shape->oid), *table = catalog_get(cx, index->index.table);
    Buffer names = {cx->arena};
    for (size_t i = 0; i < shape->width; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "",
                      shape->columns[i] < 0 ? index->index.keys.items[i].sql
                                            : table->columns.items[shape->columns[i]].field.name);
    const char *values = datums_text(cx, shape->types, duplicate->key, shape->width), *detail = NULL;
    if (values && privileges_held(cx, table, 0, PRIVILEGE_SELECT))
        detail = format(cx, "Key (%s)=(%s) %s.", buffer_string(&names), values,
                        building ? "is duplicated" : "already exists");
    const char *what = building ? "could not create unique index" : "duplicate key value violates unique constraint";
    return error_set(cx, SQLSTATE_UNIQUE_VIOLATION, .message = format(cx, "%s \"%s\"", what, index->name),
                     .detail = detail, .schema = catalog_get(cx, table->parent)->name, .table = table->name,
                     .constraint = index->name);
}
