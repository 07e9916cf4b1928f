/* CREATE VIEW, and materialized views. A view keeps its query's text, and what the names in it meant. */
#include "engine/commands/views.h"
#include "engine/commands/drop.h"
#include "engine/commands/runnable.h"
#include "engine/parser/parser.h"
#include <inttypes.h>

static bool uses_temporary(const Analysis *analysis)
{
    FOR_EACH (use, analysis->uses)
        if (use->relation->lifetime == LIFETIME_SESSION)
            return true;
    return false;
}

/* Privileges are checked when the view is read. */
static const Plan *analyze_definition(Context *cx, Analysis *analysis, const Plan *parsed)
{
    const Plan *plan = analyze_query(cx, analysis, parsed);
    if (plan && analysis->writes.count > 0)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         "views must not contain data-modifying statements in WITH");
    return plan;
}

static bool describe_view(Context *cx, CatalogEntry *draft, const CreateRelation *create, const Analysis *analysis,
                          const Plan *plan)
{
    const StatementOption *check = option_find(create->parameters, "check_option");
    if (check)
        draft->view.check =
            check->value && strcasecmp(check->value, "local") == 0 ? VIEW_CHECK_LOCAL : VIEW_CHECK_CASCADED;
    draft->view.sql = text_string(cx->arena, create->query.source);
    draft->options = options_to_keep(cx, create->parameters);
    depend_on_query(cx, draft, analysis);
    return columns_add_result(cx, draft, plan_fields(cx, plan), create->column_names);
}

static bool take_place_of(Context *cx, CatalogEntry *draft, const CatalogEntry *old)
{
    if (old->kind != ENTRY_VIEW && old->kind != ENTRY_FILE_TABLE)
        return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not a view", old->name);
    size_t kept = old->kind == ENTRY_VIEW ? old->columns.count : 0;
    if (draft->columns.count < kept)
        return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION, "cannot drop columns from view");
    for (size_t i = 0; i < kept; i++) {
        const Field *before = &old->columns.items[i].field, *after = &draft->columns.items[i].field;
        if (strcmp(before->name, after->name) != 0)
            return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION, "cannot change name of view column \"%s\" to \"%s\"",
                        before->name, after->name);
        if (before->type != after->type || before->typmod != after->typmod || before->domain != after->domain)
            return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION,
                        "cannot change data type of view column \"%s\" from %s to %s", before->name,
                        type_display_name(cx, before->type, before->typmod),
                        type_display_name(cx, after->type, after->typmod));
        draft->columns.items[i] = old->columns.items[i];
    }
    draft->oid = old->oid;
    draft->owner = old->owner;
    draft->acl = old->acl;
    draft->comment = old->comment;
    forget_cached(cx, old);
    return claim_entry(cx, old, LOCK_ACCESS_EXCLUSIVE);
}

const CatalogEntry *view_create(Context *cx, const CreateRelation *create, bool or_replace)
{
    Analysis analysis = {0};
    const Plan *plan = analyze_definition(cx, &analysis, create->query.plan);
    if (!plan)
        return NULL;
    CatalogName name = catalog_name(create->name);
    if (!create->temporary && uses_temporary(&analysis))
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                   .message = format(cx, "view \"%s\" will be a temporary view", name.name));
    const CatalogEntry *schema = catalog_creation_schema(cx, &name, create->temporary || uses_temporary(&analysis));
    if (!schema)
        return NULL;
    CatalogEntry *draft = entry_draft(cx, ENTRY_VIEW, schema, name.name);
    const CatalogEntry *old = or_replace ? catalog_child(cx, NAMES_RELATION, schema->oid, name.name) : NULL;
    if (!describe_view(cx, draft, create, &analysis, plan) || (old && !take_place_of(cx, draft, old)))
        return NULL;
    return catalog_put(cx, draft);
}

bool command_create_view(Context *cx, Command *command)
{
    return view_create(cx, &command->statement->relation, command->statement->or_replace) != NULL;
}

/* Reads the query as a view of the same definition would, so with its owner's privileges. */
static bool compute_rows(Context *cx, const CatalogEntry *view, SegmentList *rows)
{
    const Tree *catalog = shared_hold(cx->arena, cx->transaction->work.view->catalog);
    CatalogEntry *plain = entry_edit(cx, view);
    plain->kind = ENTRY_VIEW;
    const Plan *parsed = parse_whole_relation(cx, catalog_install(cx, plain));
    Runnable *runnable = parsed ? runnable_analyze(cx, parsed, (TypeList){0}, false) : NULL;
    cx->error.position = 0;
    transaction_set_catalog(cx, catalog);
    return runnable && runnable_materialize(cx, runnable, NULL, rows);
}

static bool populate(Context *cx, const CatalogEntry *view, bool with_data, uint64_t *count)
{
    CatalogEntry *draft = entry_edit(cx, view);
    draft->view.populated = with_data;
    SegmentList rows = {0};
    if (with_data && !compute_rows(cx, view, &rows))
        return false;
    *count = segments_rows(rows);
    return catalog_put(cx, draft) && table_replace_rows(cx, draft, rows);
}

bool command_create_materialized_view(Context *cx, Command *command)
{
    const CreateRelation *create = &command->statement->relation;
    CatalogName name = catalog_name(create->name);
    const CatalogEntry *schema = catalog_creation_schema(cx, &name, false);
    if (!schema || relation_may_be_skipped(cx, command->statement, schema, name.name))
        return schema != NULL;
    Analysis analysis = {0};
    const Plan *plan = analyze_definition(cx, &analysis, create->query.plan);
    if (plan && uses_temporary(&analysis))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "materialized views must not use temporary tables or views");
    CatalogEntry *draft = entry_draft(cx, ENTRY_MATERIALIZED_VIEW, schema, name.name);
    const CatalogEntry *view =
        plan && describe_view(cx, draft, create, &analysis, plan) ? catalog_put(cx, draft) : NULL;
    uint64_t count;
    if (!view || !populate(cx, view, !create->with_no_data, &count))
        return false;
    command->tag = create->with_no_data ? command->tag : format(cx, "SELECT %" PRIu64, count);
    return true;
}

bool command_refresh_materialized_view(Context *cx, Command *command)
{
    const CreateRelation *refresh = &command->statement->relation;
    const CatalogEntry *view;
    uint64_t count;
    return target_find(cx, &(Target){TARGET_MATERIALIZED_VIEW, refresh->name}, false, &view) &&
           claim_entry(cx, view, LOCK_EXCLUSIVE) && populate(cx, view, !refresh->with_no_data, &count);
}
