#include "engine/analyzer/transcript.h"
#include "engine/analyzer/check_analysis.h"

const Plan *transcribe_view(Context *cx, const CatalogEntry *view, const Plan *parsed, Transcript *transcript)
{
    Analyzer an = {cx, &(Analysis){0}, parsed, &(Expansion){view}, .transcript = transcript};
    const Plan *plan = resolve_query(&an, NULL, parsed);
    return plan && check_analysis(&an, plan) ? plan : NULL;
}

/* The latest counts, since a recursive query may be analyzed twice. */
static QueryReading *find_query(const Transcript *transcript, const Plan *query)
{
    for (size_t i = transcript->queries.count; i-- > 0;)
        if (transcript->queries.items[i]->parsed == query || transcript->queries.items[i]->plan == query)
            return transcript->queries.items[i];
    return NULL;
}

const QueryReading *transcript_query(const Transcript *transcript, const Plan *query)
{
    return find_query(transcript, query);
}

const Range *transcript_range(const Transcript *transcript, const Plan *parsed_item)
{
    for (size_t i = transcript->items.count; i-- > 0;)
        if (transcript->items.items[i].parsed == parsed_item)
            return transcript->items.items[i].range;
    return NULL;
}

/* The views and functions that the view uses are left out. */
static Transcript *transcript_of(const Scope *scope)
{
    return scope->an->transcript && !scope->an->expansion->outer ? scope->an->transcript : NULL;
}

/* Lists are copied, since planning rewrites them in place. */
void transcribe_select(const Scope *scope, const QueryReading *select)
{
    Context *cx = scope->cx;
    Transcript *transcript = transcript_of(scope);
    if (!transcript)
        return;
    QueryReading *reading = arena_copy(cx->arena, select, sizeof(*select));
    reading->list.values = exprs_copy(cx, select->list.values);
    reading->group_by.keys = exprs_copy(cx, select->group_by.keys);
    reading->aggregates = exprs_copy(cx, scope->aggregates);
    FOR_EACH (group, scope->windows)
        list_push(
            cx->arena, &reading->windows,
            (WindowGroup){exprs_copy(cx, group.partition), exprs_copy(cx, group.order), exprs_copy(cx, group.calls)});
    list_push(cx->arena, &transcript->queries, reading);
}

void transcribe_plan(const Scope *scope, const Plan *parsed, const Plan *plan)
{
    Transcript *transcript = transcript_of(scope);
    QueryReading *reading = transcript ? find_query(transcript, parsed) : NULL;
    if (reading)
        reading->plan = plan;
    else if (transcript)
        list_push(scope->cx->arena, &transcript->queries, MAKE(scope->cx->arena, QueryReading, parsed, plan));
}

void transcribe_item(const Scope *scope, const Plan *parsed, const Range *range)
{
    if (transcript_of(scope))
        list_push(scope->cx->arena, &scope->an->transcript->items, (ItemReading){parsed, range});
}
