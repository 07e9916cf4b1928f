/* What the analyzer made of each part of a view's query, before it was laid out as a plan. With the parsed query,
 * that is enough to write the view out in full. */
#pragma once
#include "engine/analyzer/queries.h"

/* Aggregates and window calls appear in its expressions as columns, which `aggregates` and `windows` define. */
typedef struct QueryReading {
    const Plan *parsed, *plan;
    /* The rest is of a SELECT. */
    SelectList list;
    GroupBy group_by;
    const Expr *where, *having;
    ExprList aggregates;
    LIST(WindowGroup) windows;
} QueryReading;

typedef struct ItemReading {
    const Plan *parsed;
    const Range *range;
} ItemReading;

typedef struct Transcript {
    LIST(QueryReading *) queries;
    LIST(ItemReading) items;
} Transcript;

/* Analyzes the parsed text of a view with the meanings that its names had. NULL after an error. */
MUST_USE const Plan *transcribe_view(Context *cx, const CatalogEntry *view, const Plan *parsed, Transcript *transcript);

/* These give NULL for what it does not hold. A query may be sought by its parsed form, or by its plan. */
const QueryReading *transcript_query(const Transcript *transcript, const Plan *query);
const Range *transcript_range(const Transcript *transcript, const Plan *parsed_item);

/* For the resolvers. They do nothing unless a transcript is being made. */
void transcribe_select(const Scope *scope, const QueryReading *select);
void transcribe_plan(const Scope *scope, const Plan *parsed, const Plan *plan);
void transcribe_item(const Scope *scope, const Plan *parsed, const Range *range);
