/* Tables, views and files in FROM. */
#include "engine/analyzer/mentioned.h"
#include "engine/analyzer/queries.h"
#include "engine/analyzer/with.h"
#include "engine/catalog/privileges.h"
#include "engine/codegen/program.h"
#include "engine/functions/syntax.h"
#include "engine/parser/parser.h"
#include "engine/sources/source.h"

static const CatalogEntry *resolve_relation_name(Analyzer *an, QualifiedName name)
{
    CatalogName lookup = name_in_catalog(an, name);
    return check_database(an, name) ? catalog_require_relation(an->cx, &lookup) : NULL;
}

static const Plan *scan_of(Analyzer *an, const Relation *relation)
{
    const Plan *scan = relation ? plan_scan(an->cx, relation) : NULL;
    if (scan && (file_relation_table(relation) || relation->kind->is_remote))
        columns_add_defined(an->cx, &an->file_columns, scan->output);
    return scan;
}

static const Plan *expand_view(Scope *scope, const CatalogEntry *view, const char *name, int position)
{
    Analyzer *an = scope->an;
    Context *cx = an->cx;
    StatementList statements;
    if (!expansion_enter(an, view, (ExprList){0}))
        return NULL;
    const Plan *plan = parse_script(cx, text_of(view->view.sql), &statements)
                           ? resolve_query(an, NULL, inherit_row_locks(scope, name, statements.items[0]->query))
                           : NULL;
    expansion_leave(an, position);
    if (!plan)
        return NULL;
    if (plan->output.count != view->columns.count)
        return fail_null_at(cx, SQLSTATE_INVALID_OBJECT_DEFINITION, position,
                            "the query of view \"%s\" now has %zu columns instead of %zu", view->name,
                            plan->output.count, view->columns.count);
    ExprList columns = exprs_copy(cx, plan->output);
    for (size_t i = 0; i < columns.count; i++) {
        Expr alias = *define_alias(an, columns.items[i], view->columns.items[i].field.name);
        alias.column.table = view->oid;
        alias.column.number = (int16_t)view->columns.items[i].number;
        columns.items[i] = expr_make(cx, &alias);
    }
    return plan_project(cx, columns, plan);
}

static Range *open_relation(Scope *scope, const CatalogEntry *entry, const char *name, Privileges needs, int position)
{
    Analyzer *an = scope->an;
    Context *cx = scope->cx;
    const CatalogEntry *within = enclosing_view(an);
    RelationUse *use = MAKE(cx->arena, RelationUse, entry, within, needs);
    list_push(cx->arena, &an->analysis->uses, use);
    /* The errors of a file that is read now quote its contents. */
    if (entry->kind == ENTRY_FILE_TABLE && !within && !privileges_require(cx, entry, 0, PRIVILEGE_SELECT))
        return NULL;

    const Relation *relation = entry->kind == ENTRY_VIEW ? NULL : catalog_relation(cx, entry);
    const Plan *plan = entry->kind == ENTRY_VIEW ? expand_view(scope, entry, name, position)
                                                 : scan_of(an, relation ? file_relation_current(cx, relation) : NULL);
    if (!plan)
        return NULL;
    Range *range = range_add_plan(scope, entry->name, plan);
    range->entry = entry;
    use->columns = NEW_ARRAY(cx->arena, bool, MAX(range->columns.count, entry->columns.count));
    for (size_t i = 0; i < range->columns.count; i++) {
        range->columns.items[i].used = &use->columns[i];
        if (binding_entry(an) && entry->kind != ENTRY_FILE_TABLE)
            range->columns.items[i].name = catalog_column_name(binding_entry(an), entry, i);
    }
    return range;
}

Range *range_for_relation(Scope *scope, const CatalogEntry *entry, Privileges needs, int position)
{
    return open_relation(scope, entry, entry->name, needs, position);
}

/* Both methods take each row with the given chance. */
static bool resolve_sample(Scope *scope, const TableSample *sample, Range *range)
{
    Context *cx = scope->cx;
    const char *method = sample->method.name;
    int position = sample->method.position;
    if (!range->entry || range->entry->kind == ENTRY_VIEW)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position,
                       "TABLESAMPLE clause can only be applied to tables and materialized views");
    if (!same_name(method, "bernoulli") && !same_name(method, "system"))
        return fail_at(cx, SQLSTATE_UNDEFINED_OBJECT, position, "tablesample method %s does not exist", method);
    if (sample->args.count != 1)
        return fail_at(cx, SQLSTATE_INVALID_TABLESAMPLE_ARGUMENT, position,
                       "tablesample method %s requires 1 argument, not %zu", method, sample->args.count);
    const Expr *percentage = coerce_argument(scope->an, resolve_in(scope, PLACE_FROM_FUNCTION, sample->args.items[0]),
                                             &type_float4, "TABLESAMPLE");
    if (!percentage)
        return false;
    const Expr *seed = sample->seed ? resolve_in(scope, PLACE_FROM_FUNCTION, sample->seed)
                                    : call_builtin(scope->an, "random", (ExprList){0});
    seed = coerce_argument(scope->an, seed, &type_float8, "REPEATABLE");
    if (seed)
        range->filter = expr_call(cx, &syntax_sample, &type_bool, EXPRS(range_row_id(scope, range), percentage, seed));
    return seed != NULL;
}

Range *resolve_table(Scope *scope, const Plan *parsed)
{
    QualifiedName name = parsed->unresolved->table.name;
    const char *alias = parsed->unresolved->alias.name.text;
    Cte *cte = name.schema ? NULL : find_cte(scope, name.name);
    const CatalogEntry *entry = cte ? NULL : resolve_relation_name(scope->an, name);
    Range *range = cte     ? range_for_cte(scope, cte, name.position)
                   : entry ? open_relation(scope, entry, alias ? alias : name.name, PRIVILEGE_SELECT, name.position)
                           : NULL;
    if (!range)
        return NULL;
    range->name = name.name;
    const TableSample *sample = parsed->unresolved->table.sample;
    return !sample || resolve_sample(scope, sample, range) ? range : NULL;
}

static Range *range_for_file(Scope *scope, const UnresolvedPlan *node, const char *name, FileTable *table)
{
    Analyzer *an = scope->an;
    if (an->statement && !an->expansion)
        table->mentioned =
            mentioned_columns(scope->cx, an->statement, node->alias.name.text ? node->alias.name.text : name);
    an->skims_files |= table->mentioned != NULL;
    /* Before any error or hint can tell of the file. A view's maker passed this check for all who may use the view. */
    if (!enclosing_view(scope->an) && !privileges_require_files(scope->cx, false))
        return NULL;
    scope->an->analysis->names_files = true;
    const Plan *scan = scan_of(scope->an, file_relation_create(scope->cx, table));
    if (!scan && !scope->cx->error.position)
        scope->cx->error.position = node->position;
    return scan ? range_add_plan(scope, name, scan) : NULL;
}

/* It goes by the file's name up to the first dot: people, for 'data/people.csv'. */
Range *resolve_file(Scope *scope, const Plan *parsed)
{
    const char *path = parsed->unresolved->path, *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    int position = parsed->unresolved->position;
    FileTable table = {.options = {&(SourceOption){"path", path, .position = position}, 1}};
    return range_for_file(scope, parsed->unresolved, text_string(scope->cx->arena, (Text){file, strcspn(file, ".")}),
                          &table);
}

static const char *option_text(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    const Expr *value =
        coerce(scope->an, resolve_in(scope, PLACE_FROM_FUNCTION, parsed), &type_text, NO_TYPMOD, CAST_EXPLICIT);
    if (!value)
        return NULL;
    Datum datum = DATUM_NULL;
    if (!(value->traits & (EXPR_HAS_COLUMN | EXPR_HAS_PARAMETER | EXPR_HAS_SUBQUERY | EXPR_HAS_SET)) &&
        !expr_evaluate(cx, value, &datum))
        return NULL;
    if (datum.is_null)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr_start(parsed),
                            "a file's path and options must be constants");
    return text_string(cx->arena, datum.value.text);
}

Range *resolve_file_function(Scope *scope, const Plan *parsed, const char *file_format)
{
    Context *cx = scope->cx;
    const Expr *call = parsed->unresolved->function.calls.items[0].call;
    const char *name = call->unresolved->name.name;
    FileTable table = {file_format};
    FOR_EACH (arg, call->args) {
        bool named = expr_is_unresolved(arg, UNRESOLVED_NAMED_ARGUMENT);
        if (!named && table.options.count)
            return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, expr_start(arg),
                                "%s takes a path, and then options written as name => value", name);
        SourceOption option = {named ? arg->unresolved->name.name : "path",
                               option_text(scope, named ? arg->args.items[0] : arg), .position = expr_start(arg)};
        if (!option.value)
            return NULL;
        list_push(cx->arena, &table.options, option);
    }
    TypedColumnList declared = parsed->unresolved->function.columns;
    if (!resolve_typed_columns(scope->an, declared, &table.columns))
        return NULL;
    return range_for_file(scope, parsed->unresolved, name, &table);
}
