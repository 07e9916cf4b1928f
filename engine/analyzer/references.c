/* What a column's name, a range's name or a star refers to, and what to say when it refers to nothing. */
#include "engine/analyzer/coercion.h"
#include "engine/analyzer/records.h"
#include "engine/catalog/catalog.h"
#include "engine/functions/registry.h"
#include "engine/types/containers/record.h"
#include "engine/types/system_types.h"
#include "engine/types/tid.h"

#define NOT_FROM_HERE "but it cannot be referenced from this part of the query."

/* A range, and the level that it belongs to. */
typedef struct Found {
    Scope *level;
    Range *range;
} Found;

static size_t visible_count(const Scope *level)
{
    return level->hidden ? 0 : level->visible.count;
}

static bool use_range(Scope *level, const Visible *visible, int position, Found *found)
{
    Context *cx = level->cx;
    const char *name = visible->range->name ? visible->range->name : "unnamed_subquery";
    if (visible->forbidden)
        return error_set(cx, SQLSTATE_INVALID_COLUMN_REFERENCE, .detail = visible->forbidden, .position = position,
                         .message = format(cx, "invalid reference to FROM-clause entry for table \"%s\"", name));
    level->has_lateral |= level->place == PLACE_FROM_SUBQUERY || level->place == PLACE_FROM_FUNCTION;
    *found = (Found){level, visible->range};
    return true;
}

static QualifiedName range_name_of(IdentifierList parts, int position)
{
    const char *names[3] = {0};
    for (size_t i = 0; i < parts.count; i++)
        names[i] = parts.items[parts.count - 1 - i].text;
    return (QualifiedName){names[2], names[1], names[0], position};
}

/* Leaves `found` empty if no range has the name. */
static bool find_range(Scope *scope, QualifiedName name, Found *found)
{
    CatalogName lookup = name_in_catalog(scope->an, name);
    const CatalogEntry *table = name.schema ? catalog_find(scope->cx, NAMES_RELATION, &lookup) : NULL;
    *found = (Found){0};
    for (Scope *level = scope; level && !found->range; level = level->parent) {
        for (size_t i = 0; i < visible_count(level); i++) {
            const Visible *visible = &level->visible.items[i];
            const Range *range = visible->range;
            bool is_table = table && range->entry && !range->aliased && range->entry->oid == table->oid;
            if (!visible->by_name || !(name.schema ? is_table : same_name(range->name, name.name)))
                continue;
            if (found->range)
                return fail_at(scope->cx, SQLSTATE_AMBIGUOUS_ALIAS, name.position,
                               "table reference \"%s\" is ambiguous", name.name);
            if (!use_range(level, visible, name.position, found))
                return false;
        }
    }
    return true;
}

static bool fail_missing_range(const Scope *scope, QualifiedName name)
{
    Context *cx = scope->cx;
    Error error = {SQLSTATE_UNDEFINED_TABLE, .position = name.position};
    for (const Scope *level = scope; level && !error.detail && !error.hint; level = level->parent) {
        FOR_EACH (range, level->ranges) {
            if (same_name(range->name, name.name)) {
                error.detail = format(cx, "There is an entry for table \"%s\", " NOT_FROM_HERE, name.name);
                error.hint =
                    level->hidden ? "To reference that table, you must mark this subquery with LATERAL." : NULL;
            } else if (!error.detail && range->entry && same_name(range->entry->name, name.name)) {
                error.hint = format(cx, "Perhaps you meant to reference the table alias \"%s\".", range->name);
            }
        }
    }
    error.message = format(cx, "%s FROM-clause entry for table \"%s\"",
                           error.detail || error.hint ? "invalid reference to" : "missing", name.name);
    return error_store(cx, &error);
}

static bool require_range(Scope *scope, IdentifierList parts, int position, Found *found)
{
    if (parts.count > 3)
        return fail_at(scope->cx, SQLSTATE_SYNTAX_ERROR, position, "improper qualified name (too many dotted names)");
    QualifiedName name = range_name_of(parts, position);
    if (!check_database(scope->an, name) || !find_range(scope, name, found))
        return false;
    return found->range || (fail_missing_range(scope, name), false);
}

static const Expr *fail_missing_column(const Scope *scope, const char *qualifier, const char *name, int position)
{
    Context *cx = scope->cx;
    Error error = {SQLSTATE_UNDEFINED_COLUMN, .position = position};
    error.message = qualifier ? format(cx, "column %s.%s does not exist", qualifier, name)
                              : format(cx, "column \"%s\" does not exist", name);
    NearestName nearest = {.wanted = name};
    for (const Scope *level = scope; level && !error.detail; level = level->parent) {
        FOR_EACH (range, level->ranges) {
            for (size_t i = 0; range->name && !range->join.left && !error.detail && i < range->columns.count; i++) {
                const char *candidate = range->columns.items[i].name;
                if (!qualifier && same_name(candidate, name)) {
                    error.detail =
                        format(cx, "There is a column named \"%s\" in table \"%s\", " NOT_FROM_HERE, name, range->name);
                    error.hint =
                        level->hidden ? "To reference that column, you must mark this subquery with LATERAL." : NULL;
                } else if (candidate && nearest_name_offer(&nearest, candidate)) {
                    error.hint =
                        format(cx, "Perhaps you meant to reference the column \"%s.%s\".", range->name, candidate);
                }
            }
        }
    }
    error_store(cx, &error);
    return NULL;
}

static const Expr *fail_ambiguous_column(Context *cx, const char *name, int position)
{
    return fail_null_at(cx, SQLSTATE_AMBIGUOUS_COLUMN, position, "column reference \"%s\" is ambiguous", name);
}

/* The table that an unqualified system column belongs to: NULL if there are several, or a join hides it. */
static Range *sole_range(const Scope *level)
{
    Range *sole = NULL;
    for (size_t i = 0; i < visible_count(level); i++) {
        const Visible *visible = &level->visible.items[i];
        if (!visible->by_columns || !visible->range->entry)
            continue;
        if (sole)
            return NULL;
        sole = visible->range;
    }
    return sole;
}

/* RETURNING xmax = 0 tells the rows that an INSERT added from those that ON CONFLICT updated. */
static const Expr *replacing_transaction(Scope *level)
{
    Context *cx = level->cx;
    const Expr *current = call_builtin(level->an, "pg_current_xact_id", (ExprList){0});
    return expr_case(cx, EXPRS(range_presence(level, level->replaced), relabel(cx, current, &type_xid, NO_TYPMOD),
                               expr_int(cx, &type_xid, 0)));
}

/* The columns that * leaves out. Rows of the catalogs count as frozen. */
static const Expr *system_column(Scope *level, Range *range, const char *name)
{
    Context *cx = level->cx;
    if (!range->entry || range->entry->kind == ENTRY_VIEW)
        return NULL;
    if (same_name(name, "ctid") && range->plan && range->plan->kind == PLAN_SCAN && level->place != PLACE_RETURNING) {
        ExprList terms = EXPRS(range_row_id(level, range), expr_int(cx, &type_int8, 1));
        return relabel(cx, expr_call(cx, FUNCTION_FOR("int8pl", &type_int8, &type_int8), &type_int8, terms), &type_tid,
                       NO_TYPMOD);
    }
    const Expr *value = NULL;
    if (same_name(name, "tableoid"))
        value = expr_int(cx, &type_oid, range->entry->oid);
    else if (same_name(name, "xmin") && range->entry->kind == ENTRY_SYSTEM_RELATION)
        value = expr_int(cx, &type_xid, CATALOG_XID);
    else if (same_name(name, "xmax") && level->replaced)
        value = replacing_transaction(level);
    if (!value || !range->nullable)
        return value;
    return expr_case(cx, EXPRS(range_presence(level, range), value, expr_null(cx, value->type)));
}

static void add_columns(Scope *scope, const Range *range, int position, NamedExprs *columns)
{
    for (size_t i = 0; i < range->columns.count; i++) {
        const RangeColumn *column = &range->columns.items[i];
        if (column->name)
            list_push(scope->cx->arena, columns, (NamedExpr){column->name, range_column_read(scope, column, position)});
    }
}

static const Expr *whole_row(Found found, int position)
{
    Context *cx = found.level->cx;
    Range *range = found.range;
    NamedExprs columns = {0};
    add_columns(found.level, range, position, &columns);
    if (range->is_scalar)
        return columns.items[0].value;
    const Expr *row = record_of(cx, columns, range->entry);
    if (range->nullable) {
        const Expr *present = expr_at(cx, range_presence(found.level, range), position);
        row = expr_case(cx, EXPRS(present, row, expr_null(cx, row->type)));
    }
    return expr_at(cx, row, position);
}

/* How many visible columns of the level have the name, counting no further than two. */
static size_t search_level(Scope *level, const char *name, bool in_any_case, const Visible **visible,
                           const RangeColumn **column)
{
    size_t count = 0;
    for (size_t i = 0; i < visible_count(level) && count < 2; i++) {
        const Visible *item = &level->visible.items[i];
        size_t here = item->by_columns ? range_find_column(level, item->range, name, in_any_case, column) : 0;
        if (here)
            *visible = item;
        count += here;
    }
    return count;
}

static size_t find_in_level(Scope *level, Identifier name, const Visible **visible, const RangeColumn **column)
{
    size_t count = search_level(level, name.text, false, visible, column);
    if (count || name.quoted || !level->an->file_columns.count)
        return count;
    return search_level(level, name.text, true, visible, column);
}

bool scope_has_column(Scope *scope, Identifier name)
{
    return find_in_level(scope, name, &(const Visible *){0}, &(const RangeColumn *){0}) > 0;
}

/* An argument of the SQL function whose body this is. */
static const Expr *function_argument(const Analyzer *an, const char *function, const char *name)
{
    const Expansion *expansion = an->expansion;
    if (!expansion || expansion->entry->kind != ENTRY_FUNCTION ||
        (function && !same_name(function, expansion->entry->name)))
        return NULL;
    size_t place = 0;
    for (size_t i = 0; i < expansion->entry->function.arguments.count; i++) {
        const FunctionArgument *argument = &expansion->entry->function.arguments.items[i];
        if (argument->mode == 'o' || argument->mode == 't')
            continue;
        if (same_name(argument->name, name))
            return expansion->arguments.items[place];
        place++;
    }
    return NULL;
}

static const Expr *resolve_bare_name(Scope *scope, Identifier name, int position)
{
    Found found;
    for (Scope *level = scope; level; level = level->parent) {
        const Visible *visible = NULL;
        const RangeColumn *column = NULL;
        size_t count = find_in_level(level, name, &visible, &column);
        if (count > 1)
            return fail_ambiguous_column(scope->cx, name.text, position);
        if (count)
            return use_range(level, visible, position, &found) ? range_column_read(level, column, position) : NULL;
        const Expr *system = sole_range(level) ? system_column(level, sole_range(level), name.text) : NULL;
        if (system)
            return system;
    }
    if (!find_range(scope, (QualifiedName){.name = name.text, .position = position}, &found))
        return NULL;
    if (found.range)
        return whole_row(found, position);
    const Expr *argument = function_argument(scope->an, NULL, name.text);
    return argument ? argument : fail_missing_column(scope, NULL, name.text, position);
}

/* f.argument and argument.field, in the body of a SQL function. */
static const Expr *resolve_argument_path(Scope *scope, IdentifierList parts)
{
    const Expr *argument = function_argument(scope->an, parts.items[0].text, parts.items[1].text);
    if (argument)
        return argument;
    argument = function_argument(scope->an, NULL, parts.items[0].text);
    return argument ? record_find_field(scope->an, argument, parts.items[1].text) : NULL;
}

const Expr *resolve_column(Scope *scope, IdentifierList parts, int position)
{
    Context *cx = scope->cx;
    if (scope->place == PLACE_DEFAULT)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position,
                            "cannot use column reference in DEFAULT expression");
    Identifier name = parts.items[parts.count - 1];
    if (parts.count == 1)
        return resolve_bare_name(scope, name, position);

    Found found;
    if (!require_range(scope, (IdentifierList){parts.items, parts.count - 1}, position, &found)) {
        const Expr *argument = parts.count == 2 ? resolve_argument_path(scope, parts) : NULL;
        if (argument)
            error_clear(cx);
        return argument;
    }
    const RangeColumn *column = NULL;
    size_t count = range_find_column(found.level, found.range, name.text, !name.quoted, &column);
    if (count)
        return count > 1 ? fail_ambiguous_column(cx, name.text, position) : range_column_read(scope, column, position);
    const Expr *value = system_column(found.level, found.range, name.text);
    if (!value && !scope->an->skims_files)
        value = call_as_field(scope, whole_row(found, position), name.text);
    return value ? value : fail_missing_column(scope, found.range->name, name.text, position);
}

const Expr *resolve_whole_row(Scope *scope, IdentifierList qualifier, int position)
{
    Found found;
    return require_range(scope, qualifier, position, &found) ? whole_row(found, position) : NULL;
}

bool expand_star(Scope *scope, IdentifierList qualifier, int position, NamedExprs *columns)
{
    if (qualifier.count) {
        Found found;
        if (!require_range(scope, qualifier, position, &found))
            return false;
        add_columns(scope, found.range, position, columns);
        return true;
    }
    if (!scope->visible.count)
        return fail_at(scope->cx, SQLSTATE_SYNTAX_ERROR, position, "SELECT * with no tables specified is not valid");
    for (size_t i = 0; i < scope->visible.count; i++)
        if (scope->visible.items[i].by_columns)
            add_columns(scope, scope->visible.items[i].range, position, columns);
    return true;
}
