/* The physical operators, as the planner builds them. Each is implemented in the file of its name. */
#pragma once
#include "engine/execution/physical.h"
#include "engine/plan/plan.h"

typedef LIST(size_t) Positions; /* of columns in a batch */

static inline Positions first_positions(Arena *arena, size_t count)
{
    Positions positions = {NEW_ARRAY(arena, size_t, count), count};
    for (size_t i = 0; i < count; i++)
        positions.items[i] = i;
    return positions;
}

/* A join's build keys, offered to a scan on its probe side so that rows with no partner go no further. */
typedef struct KeyFilterSlot {
    const Expr *build_key;
    double scanned_rows; /* an estimate of how many rows it will be asked about */
} KeyFilterSlot;

typedef struct ScanKeyFilter {
    const KeyFilterSlot *slot;
    size_t column;
    bool is_steady; /* applied to every row, however few it drops: something above could fail on part of a group */
} ScanKeyFilter;

/* The column compares so with one of the scan's `bound_values`. */
typedef struct ScanBoundTerm {
    size_t column;
    Comparison comparison;
} ScanBoundTerm;

typedef struct ScanNode {
    Physical base;
    const Relation *relation;
    ExprList columns; /* the output, then those that only the filters read */
    const int *numbers;
    double scanned_rows;
    const Code *early, *late; /* optional: cheap conditions run before the key filters, and costly ones after */
    LIST(ScanKeyFilter) key_filters;
    const Code *bound_values; /* optional */
    LIST(ScanBoundTerm) bounds;
    ScanChoices choices;
} ScanNode;

typedef struct ValuesNode {
    Physical base;
    size_t rows;
    ExprList cells;
    const Code *computed; /* optional: the cells that are not literals, in order */
} ValuesNode;

/* Project and Filter. */
typedef struct MapNode {
    Physical base;
    const Code *code;
} MapNode;

/* Children: the probe side, then the build side. With no keys it is a nested loop. */
typedef struct JoinNode {
    Physical base;
    JoinKind kind;     /* as if the probe side were the left one */
    bool yields_build; /* SEMI, ANTI and MARK: the other way round, so the rows come from the build side */
    size_t key_count;
    const bool *null_safe; /* for each key: NULL matches NULL */
    bool key_is_test;      /* MARK: the one key is the test, so a NULL on either side may make the mark NULL */
    /* With no keys, inequalities may narrow the search (join/ranges.h). Their operands then stand in for keys. */
    bool has_low, has_high;
    const Code *probe_keys; /* optional, over the probe side */
    const Code *build_rows; /* over the build side: the keys, then the other columns that are kept */
    /* A pair is the probe side's columns, then those of build_rows. The output picks from a pair, or from the side
     * that is yielded followed by the mark. */
    const Code *residual, *test; /* optional, over pairs */
    Positions picks;
    const KeyFilterSlot **filters; /* for each key, or NULL */
} JoinNode;

/* A join whose right child runs once for each row of its left. Outputs what the logical join does. */
typedef struct ApplyNode {
    Physical base;
    JoinKind kind;    /* not RIGHT or FULL; the condition is part of the right child */
    const Code *test; /* optional, over the right child */
} ApplyNode;

typedef struct SortOrder {
    size_t column;
    bool descending, nulls_first;
} SortOrder;
typedef LIST(SortOrder) SortOrders;

/* An aggregate call, with its expressions replaced by positions in the operator's evaluated input. */
typedef struct AggregateCall {
    const Expr *expr;
    Positions args;
    Positions direct; /* of an ordered-set aggregate: among the columns stored for each group */
    SortOrders order;
    bool distinct, has_filter;
    size_t filter;
} AggregateCall;

/* Outputs the stored columns that have a name, then the calls. */
typedef struct AggregateNode {
    Physical base;
    const Code *input;     /* the keys, then columns that are the same throughout a group, then the calls' inputs */
    size_t key_count;      /* 0 for one group of all rows */
    size_t stored_count;   /* the keys and the columns that go with them */
    size_t shown_count;    /* the stored columns that are output */
    const Code *constants; /* with no keys: the stored columns, which must exist even when no row does */
    LIST(AggregateCall) calls;
} AggregateNode;

static inline bool bound_has_offset(FrameBound bound)
{
    return bound == BOUND_PRECEDING || bound == BOUND_FOLLOWING;
}

typedef struct WindowCall {
    const Expr *expr;
    Positions args;
    size_t filter, start_offset, end_offset; /* where the call has them */
} WindowCall;

/* Outputs the first `kept` columns of its child, then the calls. */
typedef struct WindowNode {
    Physical base;
    size_t kept;
    SortOrders partition, order;
    LIST(WindowCall) calls;
} WindowNode;

typedef struct GenerateNode {
    Physical base;
    ExprList calls;
    const Code *args; /* of all the calls, in order */
    bool has_ordinality;
} GenerateNode;

/* Sort and TopN. They output the first columns of their child. */
typedef struct SortNode {
    Physical base;
    SortOrders order;
    const Code *limit; /* TopN: the count and the offset, of which it keeps the sum */
} SortNode;

typedef struct LimitNode {
    Physical base;
    const Code *limit; /* the count and the offset */
    const Code *ties;  /* optional */
} LimitNode;

/* With, Recursive and SharedScan. */
typedef struct SharedNode {
    Physical base;
    uint32_t id;
    const char *name;
    bool distinct;
    const int *columns;
} SharedNode;

extern const Operator scan_operator, values_operator, project_operator, filter_operator;
extern const Operator hash_join_operator, range_join_operator, nested_loop_operator, dependent_join_operator;
extern const Operator aggregate_operator, window_operator, generate_operator;
extern const Operator sort_operator, top_n_operator, limit_operator;
extern const Operator distinct_on_operator; /* a MapNode whose code is the keys */
extern const Operator union_operator;       /* a bare Physical */
extern const Operator with_operator, recursive_operator, shared_scan_operator;

void sort_orders_print(Context *cx, SortOrders orders, ExprList columns, Buffer *out);
