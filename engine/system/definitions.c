#include "engine/system/definitions.h"
#include "engine/catalog/domains.h"
#include "engine/system/objects.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/procedures.h"
#include <stdlib.h>

static void print_columns(const char *before, const CatalogEntry *table, ColumnNumbers numbers, Buffer *out)
{
    for (size_t i = 0; i < numbers.count; i++) {
        buffer_printf(out, "%s%s", i ? ", " : before, i ? "" : "(");
        identifier_print(out, column_numbered(table, numbers.items[i])->field.name);
    }
    buffer_add_string(out, numbers.count ? ")" : "");
}

/* A key or an included column, counting from 0; NULL past the last. */
static const char *index_column(Context *cx, const CatalogEntry *index, size_t at, bool pretty)
{
    size_t keys = index->index.keys.count;
    if (at >= keys + index->index.included.count)
        return NULL;
    int number = at < keys ? index->index.keys.items[at].column : index->index.included.items[at - keys];
    if (!number)
        return deparse_index_key(cx, index, index->index.keys.items[at].sql, pretty);
    return identifier_quoted(cx, column_numbered(catalog_get(cx, index->index.table), number)->field.name);
}

const char *index_definition(Context *cx, const CatalogEntry *index, bool pretty)
{
    const CatalogEntry *table = catalog_get(cx, index->index.table);
    Buffer out = {cx->arena};
    buffer_printf(&out, "CREATE %sINDEX %s ON %s USING %s (", index->index.unique ? "UNIQUE " : "",
                  identifier_quoted(cx, index->name), pretty ? catalog_sql_name(cx, table) : qualified_name(cx, table),
                  index->index.method ? index->index.method : "btree");
    for (size_t i = 0; i < index->index.keys.count; i++) {
        const IndexPart *key = &index->index.keys.items[i];
        buffer_printf(&out, "%s%s%s", i ? ", " : "", index_column(cx, index, i, pretty),
                      sort_direction_text(key->descending, key->nulls_first));
    }
    buffer_add_char(&out, ')');
    print_columns(" INCLUDE ", table, index->index.included, &out);
    buffer_add_string(&out, index->index.nulls_not_distinct ? " NULLS NOT DISTINCT" : "");
    if (index->index.predicate_sql)
        buffer_printf(&out, " WHERE %s", deparse_table_expression(cx, index, index->index.predicate_sql, pretty));
    return buffer_string(&out);
}

const char *refer_action_text(ReferAction action)
{
    static const char *const texts[] = {"NO ACTION", "RESTRICT", "CASCADE", "SET NULL", "SET DEFAULT"};
    return texts[action];
}

static void print_foreign_key(Context *cx, const CatalogEntry *key, Buffer *out)
{
    const CatalogEntry *table = catalog_get(cx, key->parent),
                       *parent = catalog_get(cx, key->constraint.referenced_table);
    print_columns("FOREIGN KEY ", table, key->constraint.columns, out);
    print_columns(format(cx, " REFERENCES %s", catalog_sql_name(cx, parent)), parent,
                  key->constraint.referenced_columns, out);
    buffer_add_string(out, key->constraint.match_full ? " MATCH FULL" : "");
    if (key->constraint.on_update)
        buffer_printf(out, " ON UPDATE %s", refer_action_text(key->constraint.on_update));
    if (key->constraint.on_delete)
        buffer_printf(out, " ON DELETE %s", refer_action_text(key->constraint.on_delete));
    print_columns(" ", table, key->constraint.delete_columns, out);
}

static const char *constraint_definition(Context *cx, const CatalogEntry *constraint, bool pretty)
{
    Buffer out = {cx->arena};
    ConstraintRule rule = constraint->constraint.rule;
    if (rule == RULE_CHECK) {
        buffer_printf(&out, "CHECK (%s)",
                      deparse_table_expression(cx, constraint, constraint->constraint.check_sql, pretty));
    } else if (rule == RULE_FOREIGN_KEY) {
        print_foreign_key(cx, constraint, &out);
    } else {
        const CatalogEntry *table = catalog_get(cx, constraint->parent),
                           *index = catalog_get(cx, constraint->constraint.index);
        print_columns(rule == RULE_PRIMARY_KEY          ? "PRIMARY KEY "
                      : index->index.nulls_not_distinct ? "UNIQUE NULLS NOT DISTINCT "
                                                        : "UNIQUE ",
                      table, constraint->constraint.columns, &out);
        print_columns(" INCLUDE ", table, index->index.included, &out);
    }
    buffer_add_string(&out, constraint->constraint.deferrable ? " DEFERRABLE" : "");
    buffer_add_string(&out, constraint->constraint.initially_deferred ? " INITIALLY DEFERRED" : "");
    buffer_add_string(&out, constraint->constraint.validated ? "" : " NOT VALID");
    return buffer_string(&out);
}

/* The arguments with these modes. */
static const char *arguments_text(Context *cx, const CatalogEntry *function, const char *modes, bool with_defaults)
{
    Buffer out = {cx->arena};
    FOR_EACH (argument, function->function.arguments) {
        if (!strchr(modes, argument.mode))
            continue;
        buffer_add_string(&out, out.length ? ", " : "");
        buffer_add_string(&out, argument.mode == 'o'   ? "OUT "
                                : argument.mode == 'b' ? "INOUT "
                                : argument.mode == 'v' ? "VARIADIC "
                                                       : "");
        if (argument.name)
            buffer_printf(&out, "%s ", identifier_quoted(cx, argument.name));
        buffer_add_string(&out, type_sql_name(cx, type_as_declared(cx, argument.type, argument.domain), NO_TYPMOD));
        if (with_defaults && argument.default_sql)
            buffer_printf(&out, " DEFAULT %s", deparse_argument_default(cx, function, &argument));
    }
    return buffer_string(&out);
}

static const char *function_arguments(Context *cx, const CatalogEntry *function)
{
    return arguments_text(cx, function, "iobv", true);
}

static const char *function_identity(Context *cx, const CatalogEntry *function)
{
    return arguments_text(cx, function, "iobv", false);
}

static const char *function_result(Context *cx, const CatalogEntry *function)
{
    const char *columns = arguments_text(cx, function, "t", false);
    if (*columns)
        return format(cx, "TABLE(%s)", columns);
    return format(cx, "%s%s", function->function.returns_set ? "SETOF " : "",
                  type_sql_name(cx, type_as_declared(cx, function->function.result, function->function.result_domain),
                                NO_TYPMOD));
}

static const char *function_standard_body(Context *cx, const CatalogEntry *function)
{
    const char *body = function->function.body;
    if (!function->function.standard_body)
        return NULL;
    bool is_return = *body && body[strlen(body) - 1] != '\n';
    body = requalify_script(cx, function, body);
    return is_return ? format(cx, "RETURN %s", body + strlen("SELECT ")) : format(cx, "BEGIN ATOMIC\n %sEND", body);
}

static const char *function_definition(Context *cx, const CatalogEntry *function)
{
    Buffer out = {cx->arena};
    char volatility = function->function.volatility;
    buffer_printf(&out, "CREATE OR REPLACE FUNCTION %s(%s)\n RETURNS %s\n LANGUAGE %s\n", qualified_name(cx, function),
                  function_arguments(cx, function), function_result(cx, function),
                  function->oid < FIRST_USER_OID ? "internal" : "sql");
    if (volatility != 'v' || function->function.strict)
        buffer_printf(&out, "%s%s\n",
                      volatility == 'i'   ? " IMMUTABLE"
                      : volatility == 's' ? " STABLE"
                                          : "",
                      function->function.strict ? " STRICT" : "");
    const char *tag = "$function";
    while (strstr(function->function.body, tag))
        tag = format(cx, "%sx", tag);
    if (function->function.standard_body)
        buffer_printf(&out, "%s\n", function_standard_body(cx, function));
    else
        buffer_printf(&out, "AS %s$%s%s$\n", tag, function->function.body, tag);
    return buffer_string(&out);
}

typedef const char *(*FunctionText)(Context *cx, const CatalogEntry *function);

static bool get_function_text(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *function = function_entry(call->cx, (Oid)args[0].integer);
    return return_datum(
        call, STRING(function ? (*(const FunctionText *)call->function->data)(call->cx, function) : NULL), result);
}

static bool get_argument_default(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *function = function_entry(call->cx, (Oid)args[0].integer);
    size_t at = (size_t)args[1].integer - 1;
    if (!function || at >= function->function.arguments.count || !function->function.arguments.items[at].default_sql)
        return call_return_null(call);
    return return_datum(
        call, STRING(deparse_argument_default(call->cx, function, &function->function.arguments.items[at])), result);
}

/* The last argument, if it is a boolean. */
static bool wants_pretty(const Call *call, const Value *args)
{
    return call->function->args[call->count - 1] == &type_bool && args[call->count - 1].integer;
}

static bool get_index(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *index = catalog_get_kind(call->cx, (Oid)args[0].integer, ENTRY_INDEX);
    int64_t column = call->count > 1 ? args[1].integer : 0;
    if (!index)
        return call_return_null(call);
    const char *text = column ? index_column(call->cx, index, (size_t)column - 1, wants_pretty(call, args))
                              : index_definition(call->cx, index, wants_pretty(call, args));
    return return_datum(call, STRING(text ? text : ""), result);
}

static bool get_constraint(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    const CatalogEntry *constraint = catalog_get_kind(cx, (Oid)args[0].integer, ENTRY_CONSTRAINT), *table;
    if (constraint)
        return return_datum(call, STRING(constraint_definition(cx, constraint, wants_pretty(call, args))), result);
    if (domain_named(cx, (Oid)args[0].integer))
        return return_datum(call, STRING("NOT NULL"), result);
    const Column *column = column_of_oid(cx, (Oid)args[0].integer, &table);
    return return_datum(
        call, STRING(column ? format(cx, "NOT NULL %s", identifier_quoted(cx, column->field.name)) : NULL), result);
}

static const CatalogEntry *as_view(const CatalogEntry *entry)
{
    return entry && entry_has_query(entry) ? entry : NULL;
}

static bool get_view(Call *call, const Value *args, Value *result)
{
    bool is_named = call->function->args[0] == &type_text;
    bool pretty = wants_pretty(call, args) || call->function->args[1] == &type_int4; /* which gives a width */
    const CatalogEntry *entry =
        is_named ? relation_of_text(call->cx, args[0].text) : catalog_get(call->cx, (Oid)args[0].integer);
    return (entry || !is_named) &&
           return_datum(call, STRING(as_view(entry) ? view_definition(call->cx, entry, pretty) : NULL), result);
}

/* A view's rule has the view's OID. */
static bool get_rule(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    const CatalogEntry *view = as_view(catalog_get(cx, (Oid)args[0].integer));
    if (!view)
        return call_return_null(call);
    return return_datum(call,
                        STRING(format(cx, "CREATE RULE \"_RETURN\" AS\n    ON SELECT TO %s DO INSTEAD %s",
                                      wants_pretty(call, args) ? catalog_sql_name(cx, view) : qualified_name(cx, view),
                                      view_definition(cx, view, wants_pretty(call, args)))),
                        result);
}

static const char *tree_text(Context *cx, TreeKind kind, Oid oid, bool pretty)
{
    const CatalogEntry *entry = kind == TREE_ARGUMENTS ? function_entry(cx, oid) : catalog_get(cx, oid);
    const Column *column = kind == TREE_DEFAULT ? column_of_oid(cx, oid, &entry) : NULL;
    if (column)
        return deparse_default(cx, entry, column, pretty);
    if (entry && kind == TREE_DOMAIN_DEFAULT && entry->kind == ENTRY_DOMAIN)
        return deparse_default(cx, entry, &entry->domain.value, pretty);
    if (entry && kind == TREE_CHECK && entry->kind == ENTRY_CONSTRAINT && entry->constraint.check_sql)
        return deparse_table_expression(cx, entry, entry->constraint.check_sql, pretty);
    if (entry && kind == TREE_PREDICATE && entry->kind == ENTRY_INDEX && entry->index.predicate_sql)
        return deparse_table_expression(cx, entry, entry->index.predicate_sql, pretty);
    Buffer list = {cx->arena};
    if (entry && kind == TREE_KEYS && entry->kind == ENTRY_INDEX)
        FOR_EACH (key, entry->index.keys)
            if (!key.column)
                buffer_printf(&list, "%s%s", list.length ? ", " : "",
                              deparse_table_expression(cx, entry, key.sql, pretty));
    if (entry && kind == TREE_ARGUMENTS)
        FOR_EACH (argument, entry->function.arguments)
            if (argument.default_sql)
                buffer_printf(&list, "%s%s", list.length ? ", " : "", deparse_argument_default(cx, entry, &argument));
    return list.length ? buffer_string(&list) : NULL;
}

static bool get_expression(Call *call, const Value *args, Value *result)
{
    const char *tree = text_string(call->cx->arena, args[0].text);
    const char *text =
        *tree ? tree_text(call->cx, *tree, (Oid)strtoul(tree + 1, NULL, 10), wants_pretty(call, args)) : NULL;
    return return_datum(call, STRING(text), result);
}

static bool get_serial_sequence(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    const CatalogEntry *table = relation_of_text(cx, args[0].text);
    if (!table)
        return false;
    const char *name = text_string(cx->arena, args[1].text);
    int at = entry_column_named(table, name);
    if (at < 0)
        return fail(cx, SQLSTATE_UNDEFINED_COLUMN, "column \"%s\" of relation \"%s\" does not exist", name,
                    table->name);
    FOR_EACH (other, catalog_dependents(cx, table->oid))
        FOR_EACH (dependency, other->dependencies)
            if (other->kind == ENTRY_SEQUENCE && dependency.on == table->oid &&
                dependency.column == table->columns.items[at].number)
                return return_datum(call,
                                    STRING(format(cx, "%s.%s", identifier_quoted(cx, entry_name(cx, other->parent)),
                                                  identifier_quoted(cx, other->name))),
                                    result);
    return call_return_null(call);
}

/* For kinds of object that Catalpa has none of, so that no OID names one. */
static bool get_nothing(Call *call, const Value *args, Value *result)
{
    return call_return_null(call);
}

#define GET(name, row, ...)                                             \
    {                                                                   \
        "pg_get_" name, {__VA_ARGS__}, &type_text, STRICT | STABLE, row \
    }
#define GET_PRETTY(name, row, ...) GET(name, row, __VA_ARGS__), GET(name, row, __VA_ARGS__, &type_bool)
#define GET_FUNCTION(name, text)                                                                                   \
    {                                                                                                              \
        "pg_get_" name, {&type_oid}, &type_text, STRICT | STABLE, get_function_text, .data = &(const FunctionText) \
        {                                                                                                          \
            text                                                                                                   \
        }                                                                                                          \
    }

static const Function functions[] = {
    GET_PRETTY("expr", get_expression, &type_pg_node_tree, &type_oid),
    GET_PRETTY("constraintdef", get_constraint, &type_oid),
    GET_PRETTY("viewdef", get_view, &type_oid),
    GET_PRETTY("viewdef", get_view, &type_text),
    GET("viewdef", get_view, &type_oid, &type_int4),
    GET_PRETTY("ruledef", get_rule, &type_oid),
    GET("indexdef", get_index, &type_oid),
    GET("indexdef", get_index, &type_oid, &type_int4, &type_bool),
    GET("serial_sequence", get_serial_sequence, &type_text, &type_text),
    GET_FUNCTION("functiondef", function_definition),
    GET_FUNCTION("function_arguments", function_arguments),
    GET_FUNCTION("function_identity_arguments", function_identity),
    GET_FUNCTION("function_result", function_result),
    GET_FUNCTION("function_sqlbody", function_standard_body),
    GET("function_arg_default", get_argument_default, &type_oid, &type_int4),
    GET_PRETTY("triggerdef", get_nothing, &type_oid),
    GET("partkeydef", get_nothing, &type_oid),
    GET("partition_constraintdef", get_nothing, &type_oid),
    GET("statisticsobjdef", get_nothing, &type_oid),
    GET("statisticsobjdef_columns", get_nothing, &type_oid),
    {"pg_get_statisticsobjdef_expressions", {&type_oid}, &type_text_array, STRICT | STABLE, get_nothing},
    {"pg_get_replica_identity_index", {&type_regclass}, &type_regclass, STRICT | STABLE, get_nothing},
    {"pg_partition_root", {&type_regclass}, &type_regclass, STRICT, get_nothing},
};

const FunctionFamily definitions_family = {"Definitions of objects", FAMILY_FUNCTIONS(functions)};
