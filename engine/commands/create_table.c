/* CREATE TABLE: with a list of columns, LIKE another, or AS a query. */
#include "engine/commands/definitions.h"
#include "engine/commands/file_tables.h"
#include "engine/commands/runnable.h"
#include "engine/parser/parser.h"
#include <inttypes.h>

static bool copy_sequence(Context *cx, CatalogEntry *draft, Column *column, const Column *model)
{
    const CatalogEntry *sequence = catalog_get(cx, model->sequence);
    StatementOption options[] = {
        {"start", format(cx, "%" PRId64, sequence->sequence.start)},
        {"increment", format(cx, "%" PRId64, sequence->sequence.increment)},
        {"minvalue", format(cx, "%" PRId64, sequence->sequence.minimum)},
        {"maxvalue", format(cx, "%" PRId64, sequence->sequence.maximum)},
        {"cycle", sequence->sequence.cycle ? "true" : "false"},
    };
    return column_add_sequence(cx, draft, column, model->identity, (StatementOptions){options, COUNT_OF(options)});
}

static bool copy_column(Context *cx, CatalogEntry *draft, const CatalogEntry *source, const Column *model,
                        Including including)
{
    Field field = model->field;
    field.not_null = false;
    Column *column = column_add(cx, draft, field);
    if (!column)
        return false;
    if (model->field.not_null)
        column_set_not_null(cx, draft, column, NULL);
    column->comment = including & INCLUDING_COMMENTS ? model->comment : NULL;
    if (model->identity)
        return !(including & INCLUDING_IDENTITY) || copy_sequence(cx, draft, column, model);
    if (!(including & (model->generated_sql ? INCLUDING_GENERATED : INCLUDING_DEFAULTS)))
        return true;
    column->default_sql = model->default_sql;
    draft->bindings = source->bindings;
    column->sequence = model->sequence;
    column->generated_sql = model->generated_sql;
    column->generated_virtual = model->generated_virtual;
    for (const Dependency *needed = source->dependencies.items;
         needed < source->dependencies.items + source->dependencies.count; needed++)
        if (needed->from_column == model->number)
            entry_depend(cx, draft, (Dependency){needed->on, .from_column = column->number});
    return true;
}

static bool copy_columns(Context *cx, CatalogEntry *draft, const TableElement *element)
{
    const CatalogEntry *source = relation_named(cx, element->like);
    if (!source || !privileges_require(cx, source, 0, PRIVILEGE_SELECT))
        return false;
    if (source->kind == ENTRY_FILE_TABLE) {
        const Relation *file = catalog_relation(cx, source);
        return file && columns_add_result(cx, draft, file->columns, (IdentifierList){0});
    }
    if (source->kind == ENTRY_INDEX || source->kind == ENTRY_SEQUENCE)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, element->like.position,
                       "relation \"%s\" is invalid in LIKE clause", source->name);
    for (size_t i = 0; i < source->columns.count; i++)
        if (!copy_column(cx, draft, source, &source->columns.items[i], element->including))
            return false;
    return true;
}

static void add_names(Context *cx, Buffer *sql, const CatalogEntry *table, const char *before, ColumnNumbers numbers)
{
    for (size_t i = 0; i < numbers.count; i++)
        buffer_printf(
            sql, "%s%s%s", i ? ", " : before,
            identifier_quoted(cx, table->columns.items[entry_column_numbered(table, numbers.items[i])].field.name),
            i + 1 == numbers.count ? ")" : "");
}

/* The statement that gives another table the same index, or the same key. */
static const char *index_sql(Context *cx, const CatalogEntry *source, const CatalogEntry *index, const char *table)
{
    const CatalogEntry *key = index->index.constraint ? catalog_get(cx, index->index.constraint) : NULL;
    const char *nulls = index->index.nulls_not_distinct ? " NULLS NOT DISTINCT" : "";
    Buffer sql = {cx->arena};
    if (key) {
        buffer_printf(&sql, "ALTER TABLE %s ADD %s%s", table,
                      key->constraint.rule == RULE_UNIQUE ? "UNIQUE" : "PRIMARY KEY", nulls);
        add_names(cx, &sql, source, " (", key->constraint.columns);
        add_names(cx, &sql, source, " INCLUDE (", index->index.included);
        buffer_printf(&sql, "%s%s", key->constraint.deferrable ? " DEFERRABLE" : "",
                      key->constraint.initially_deferred ? " INITIALLY DEFERRED" : "");
        return buffer_string(&sql);
    }
    buffer_printf(&sql, "CREATE %sINDEX ON %s USING %s (", index->index.unique ? "UNIQUE " : "", table,
                  index->index.method);
    for (size_t i = 0; i < index->index.keys.count; i++) {
        const IndexPart *part = &index->index.keys.items[i];
        const char *value =
            part->sql
                ? part->sql
                : identifier_quoted(cx, source->columns.items[entry_column_numbered(source, part->column)].field.name);
        buffer_printf(&sql, "%s(%s\n) %s NULLS %s", i ? ", " : "", value, part->descending ? "DESC" : "ASC",
                      part->nulls_first ? "FIRST" : "LAST");
    }
    buffer_add_char(&sql, ')');
    add_names(cx, &sql, source, " INCLUDE (", index->index.included);
    buffer_printf(&sql, "%s%s%s", nulls, index->index.predicate_sql ? " WHERE " : "",
                  index->index.predicate_sql ? index->index.predicate_sql : "");
    return buffer_string(&sql);
}

static bool run_definition(Context *cx, const char *sql)
{
    StatementList statements = {0};
    if (!parse_script(cx, text_of(sql), &statements))
        return false;
    Command command = {statements.items[0]};
    bool done =
        command.statement->kind == STATEMENT_ALTER ? command_alter(cx, &command) : command_create_index(cx, &command);
    cx->error.position = 0;
    return done;
}

static bool copy_rules(Context *cx, const CatalogEntry *source, Oid copy, Including including)
{
    const char *table = catalog_sql_name(cx, catalog_get(cx, copy));
    FOR_EACH (oid, source->constraints) {
        const CatalogEntry *check = catalog_get(cx, oid);
        if (including & INCLUDING_CONSTRAINTS && check->constraint.rule == RULE_CHECK &&
            !run_definition(cx, format(cx, "ALTER TABLE %s ADD CONSTRAINT %s CHECK (%s\n)", table,
                                       identifier_quoted(cx, check->name), check->constraint.check_sql)))
            return false;
    }
    FOR_EACH (oid, source->indexes)
        if (including & INCLUDING_INDEXES && !run_definition(cx, index_sql(cx, source, catalog_get(cx, oid), table)))
            return false;
    return true;
}

/* Foreign keys come in a second pass, since they may refer to the table's own keys. */
static bool add_constraints(Context *cx, Oid table, TableElements elements, const CatalogEntry *const *models,
                            bool foreign_keys)
{
    for (size_t i = 0; i < elements.count; i++) {
        const TableElement *element = &elements.items[i];
        if (element->column && !constraints_add_of_column(cx, table, element->column, foreign_keys))
            return false;
        if (element->constraint && (element->constraint->kind == CLAUSE_FOREIGN_KEY) == foreign_keys &&
            !constraint_add(cx, table, element->constraint, NULL))
            return false;
        if (models[i] && !foreign_keys && !copy_rules(cx, models[i], table, element->including))
            return false;
    }
    return true;
}

static bool create_from_elements(Context *cx, CatalogEntry *draft, TableElements elements)
{
    const CatalogEntry **models = NEW_ARRAY(cx->arena, const CatalogEntry *, elements.count);
    for (size_t i = 0; i < elements.count; i++) {
        const TableElement *element = &elements.items[i];
        if ((element->column && !column_define(cx, draft, element->column)) ||
            (element->like.name && !copy_columns(cx, draft, element)))
            return false;
        models[i] = element->like.name ? relation_named(cx, element->like) : NULL;
    }
    for (size_t i = 0; i < elements.count; i++)
        if (elements.items[i].column && !column_define_expressions(cx, draft, elements.items[i].column))
            return false;
    return catalog_put(cx, draft) && table_replace_rows(cx, draft, (SegmentList){0}) &&
           add_constraints(cx, draft->oid, elements, models, false) &&
           add_constraints(cx, draft->oid, elements, models, true);
}

static bool create_from_query(Context *cx, Command *command, CatalogEntry *draft)
{
    const CreateRelation *create = &command->statement->relation;
    Runnable *runnable = runnable_analyze(cx, create->query.plan, command->parameter_types, false);
    SegmentList rows = {0};
    if (!runnable ||
        !columns_add_result(cx, draft, plan_fields(cx, runnable->result->analyzed), create->column_names) ||
        (!create->with_no_data && !runnable_materialize(cx, runnable, command->parameters, &rows)))
        return false;
    if (!create->with_no_data)
        command->tag = format(cx, "SELECT %" PRIu64, segments_rows(rows));
    return catalog_put(cx, draft) && table_replace_rows(cx, draft, rows);
}

bool command_create_table(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    const CreateRelation *create = &statement->relation;
    CatalogName name = catalog_name(create->name);
    const CatalogEntry *schema = catalog_creation_schema(cx, &name, create->temporary);
    command->tag = create->query.plan ? "CREATE TABLE AS" : "CREATE TABLE";
    if (!schema || relation_may_be_skipped(cx, statement, schema, name.name))
        return schema != NULL;
    if (create->format)
        return file_table_create(cx, statement, schema);
    if (create->on_commit != ON_COMMIT_UNSPECIFIED && schema->lifetime != LIFETIME_SESSION)
        return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION, "ON COMMIT can only be used on temporary tables");
    CatalogEntry *draft = entry_draft(cx, ENTRY_TABLE, schema, name.name);
    draft->options = options_to_keep(cx, create->parameters);
    if (create->on_commit >= ON_COMMIT_DELETE_ROWS)
        draft->table.on_commit = create->on_commit == ON_COMMIT_DROP ? ON_COMMIT_REMOVE : ON_COMMIT_EMPTY;
    return require_name_free(cx, schema, name.name) &&
           (create->query.plan ? create_from_query(cx, command, draft)
                               : create_from_elements(cx, draft, create->elements));
}
