/* A view's definition. It is PostgreSQL's spelling wherever that can be written and is seen to mean the same, and
 * otherwise the user's own text. */
#include "engine/system/objects.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/printing/printer.h"

static const Plan *parse_query(Context *cx, const char *sql)
{
    StatementList parsed;
    return parse_script(cx, text_of(sql), &parsed) && parsed.count == 1 ? parsed.items[0]->query : NULL;
}

static const Plan *plan_of_text(Context *cx, const char *sql)
{
    const Plan *parsed = parse_query(cx, sql);
    return parsed ? analyze_query(cx, &(Analysis){0}, parsed) : NULL;
}

static bool names_its_columns(const CatalogEntry *view, const Plan *plan)
{
    for (size_t i = 0; i < MIN(plan->output.count, view->columns.count); i++)
        if (strcmp(plan->output.items[i]->column.name, view->columns.items[i].field.name) != 0)
            return false;
    return true;
}

/* NULL if the printer gives up. */
static const char *print_view(Printer printer, const CatalogEntry *view, const Plan *parsed)
{
    NameList names = {0};
    FOR_EACH (column, view->columns)
        list_push(printer.cx->arena, &names, column.field.name);
    printer.out = (Buffer){printer.cx->arena};
    print_query(&printer, parsed, names);
    return printer.gave_up ? NULL : buffer_string(&printer.out);
}

/* NULL if there is none. A dump is made of this text, so it is first analyzed and compared with the view. */
static const char *standard_spelling(Context *cx, const CatalogEntry *view, bool pretty)
{
    OidList named = {0};
    FOR_EACH (binding, view->bindings)
        list_push(cx->arena, &named, binding.oid);
    Transcript transcript = {0};
    const Plan *parsed = analysis_is_faithful(cx, view->view.sql, named) ? parse_query(cx, view->view.sql) : NULL;
    const Plan *plan = parsed ? transcribe_view(cx, view, parsed, &transcript) : NULL;
    Printer printer = {cx, text_of(view->view.sql), pretty, .is_exact = true, .transcript = &transcript};
    const char *trial = plan ? print_view(printer, view, parsed) : NULL;
    const Plan *again = trial ? plan_of_text(cx, trial) : NULL;
    if (!again || !names_its_columns(view, again) || !plan_equivalent(cx, plan, again))
        return NULL;
    printer.is_exact = false;
    return print_view(printer, view, parsed);
}

static const char *users_spelling(Context *cx, const CatalogEntry *view)
{
    const char *sql = requalify_script(cx, view, view->view.sql);
    const Plan *plan = plan_of_text(cx, sql);
    if (!plan || names_its_columns(view, plan))
        return format(cx, " %s", sql);
    Buffer names = {cx->arena};
    FOR_EACH (column, view->columns)
        buffer_printf(&names, "%s%s", names.length ? ", " : "", identifier_quoted(cx, column.field.name));
    return format(cx, " SELECT * FROM (%s) AS query(%s)", sql, buffer_string(&names));
}

const char *view_definition(Context *cx, const CatalogEntry *view, bool pretty)
{
    Context own = context_for_analysis(cx);
    const char *standard = standard_spelling(&own, view, pretty);
    error_clear(&own);
    return format(cx, "%s;", standard ? standard : users_spelling(&own, view));
}
