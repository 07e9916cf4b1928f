/* Items of FROM that name a table, a view or a file. */
#include "engine/analyzer/queries.h"
#include "engine/catalog/privileges.h"
#include "engine/codegen/program.h"
#include "engine/parser/parser.h"
#include "engine/sources/source.h"

static Range *range_for_scan(Scope *scope, const char *name, const Relation *relation)
{
    Range *range = range_add_plan(scope, name, plan_scan(scope->cx, relation));
    if (file_relation_table(relation))
        columns_add_defined(scope->cx, &scope->an->file_columns, range->plan->output);
    return range;
}

static Range *range_for_view(Scope *scope, const CatalogEntry *view, int position)
{
    Context *cx = scope->cx;
    Analyzer *an = scope->an;
    if (!expansion_enter(an, view, (ExprList){0}))
        return NULL;
    StatementList statements;
    const Plan *plan = parse_script(cx, text_of(view->view.sql), &statements)
                           ? resolve_query(an, NULL, statements.items[0]->query)
                           : NULL;
    expansion_leave(an, position);
    if (!plan)
        return NULL;
    ExprList list = {0};
    for (size_t i = 0; i < view->columns.count && i < plan->output.count; i++) {
        Expr alias = *define_alias(an, plan->output.items[i], view->columns.items[i].field.name);
        alias.column.table = view->oid;
        alias.column.number = (int16_t)view->columns.items[i].number;
        list_push(cx->arena, &list, expr_make(cx, &alias));
    }
    return range_add_plan(scope, view->name, plan_project(cx, list, plan));
}

Range *range_for_relation(Scope *scope, const CatalogEntry *entry, Privileges needs, int position)
{
    Context *cx = scope->cx;
    const Expansion *expansion = scope->an->expansion;
    const CatalogEntry *within = expansion && expansion->entry->kind == ENTRY_VIEW ? expansion->entry : NULL;
    RelationUse *use = MAKE(cx->arena, RelationUse, entry, within, needs);
    list_push(cx->arena, &scope->an->analysis->uses, use);
    Range *range;
    if (entry->kind == ENTRY_VIEW) {
        range = range_for_view(scope, entry, position);
    } else {
        /* The errors of a file that is read now quote its contents. */
        if (entry->kind == ENTRY_FILE_TABLE && !within && !privileges_require(cx, entry, 0, PRIVILEGE_SELECT))
            return NULL;
        const Relation *relation = catalog_relation(cx, entry);
        relation = relation ? file_relation_current(cx, relation) : NULL;
        range = relation ? range_for_scan(scope, entry->name, relation) : NULL;
    }
    if (!range)
        return NULL;
    range->entry = entry;
    use->columns = NEW_ARRAY(cx->arena, bool, MAX(range->columns.count, entry->columns.count));
    for (size_t i = 0; i < range->columns.count; i++) {
        range->columns.items[i].used = &use->columns[i];
        if (within && entry->kind != ENTRY_FILE_TABLE)
            range->columns.items[i].name = catalog_column_name(within, entry, i);
    }
    return range;
}

Range *resolve_table(Scope *scope, const Plan *parsed)
{
    QualifiedName name = parsed->unresolved->table.name;
    if (parsed->unresolved->table.sample)
        return fail_null_at(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, name.position, "TABLESAMPLE is not supported");
    Cte *cte = name.schema ? NULL : find_cte(scope, name.name);
    if (cte) {
        const Plan *plan = read_cte(scope, cte, name.position);
        return plan ? range_add_plan(scope, name.name, plan) : NULL;
    }
    CatalogName lookup = name_in_catalog(scope->an, name);
    const CatalogEntry *entry = check_database(scope->an, name) ? catalog_require_relation(scope->cx, &lookup) : NULL;
    return entry ? range_for_relation(scope, entry, PRIVILEGE_SELECT, name.position) : NULL;
}

static Range *range_for_file(Scope *scope, const char *name, const FileTable *table, int position)
{
    /* Before any error or hint can tell of the file. A view's maker passed this check for all who may use the view. */
    const Expansion *expansion = scope->an->expansion;
    if (!(expansion && expansion->entry->kind == ENTRY_VIEW) && !privileges_require_files(scope->cx, false))
        return NULL;
    scope->an->analysis->names_files = true;
    const Relation *relation = file_relation_create(scope->cx, table);
    if (!relation && !scope->cx->error.position)
        scope->cx->error.position = position;
    return relation ? range_for_scan(scope, name, relation) : NULL;
}

Range *resolve_file(Scope *scope, const Plan *parsed)
{
    const char *path = parsed->unresolved->path, *slash = strrchr(path, '/');
    char *name = arena_string(scope->cx->arena, slash ? slash + 1 : path);
    name[strcspn(name, ".")] = '\0';
    FileTable table = {0};
    list_push(scope->cx->arena, &table.options, (SourceOption){"path", path, .position = parsed->unresolved->position});
    return range_for_file(scope, name, &table, parsed->unresolved->position);
}

static bool add_file_option(Scope *scope, const Expr *parsed, SourceOptions *options)
{
    Context *cx = scope->cx;
    bool is_named = expr_is_unresolved(parsed, UNRESOLVED_NAMED_ARGUMENT);
    if (!is_named && options->count)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, parsed->position,
                       "an argument after the path must be named, as in header => true");
    const Expr *value = resolve_in(scope, PLACE_FROM_FUNCTION, is_named ? parsed->args.items[0] : parsed);
    Datum datum;
    if (!(value = coerce(scope->an, value, &type_text, NO_TYPMOD, CAST_EXPLICIT)) || !expr_evaluate(cx, value, &datum))
        return false;
    list_push(cx->arena, options,
              (SourceOption){is_named ? parsed->unresolved->name.name : "path",
                             datum.is_null ? NULL : text_string(cx->arena, datum.value.text),
                             .position = parsed->position});
    return true;
}

Range *resolve_file_function(Scope *scope, const Plan *parsed)
{
    TableFunctionList calls = parsed->unresolved->function.calls;
    const Expr *call = calls.items[0].call;
    if (calls.count != 1 || !expr_is_unresolved(call, UNRESOLVED_CALL) || call->unresolved->name.schema)
        return NULL;
    FileTable table = {file_function_format(call->unresolved->name.name)};
    if (!table.format)
        return NULL;
    if (parsed->unresolved->function.ordinality)
        return fail_null_at(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, call->position,
                            "WITH ORDINALITY is not supported for files");
    FOR_EACH (arg, call->args)
        if (!add_file_option(scope, arg, &table.options))
            return NULL;
    TypedColumnList declared = parsed->unresolved->function.columns;
    for (size_t i = 0; i < declared.count; i++) {
        Field field = {declared.items[i].name.text};
        if (!resolve_type_name(scope->an, declared.items[i].type, &field))
            return NULL;
        list_push(scope->cx->arena, &table.columns, field);
    }
    return range_for_file(scope, call->unresolved->name.name, &table, call->position);
}
