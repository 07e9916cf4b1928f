/* Functions, operators and aggregates. Each is one row in a table and one definition on scalars.
 * A hot one adds a kernel, which only makes it fast. */
#pragma once
#include "engine/vector/batch.h"

typedef struct Function Function;

/* One place where a function is called, on one thread. Results go to cx->arena, or point into the arguments. */
typedef struct Call {
    Context *cx;
    const Function *function;
    size_t count;             /* arguments */
    const Type *const *types; /* their actual types */
    const Type *result_type;
    int32_t typmod;               /* of the result */
    const Collation *collation;   /* of the arguments */
    const struct Ordering *order; /* WITHIN GROUP: one for each argument. The rows come unsorted */
    const bool *nulls;            /* which arguments are NULL in this row; all false for a STRICT function */
    bool returns_null;            /* false on entry; the definition sets it for a NULL result */
    void *memo;                   /* the definition's own, kept from row to row: a compiled pattern, say */
    Arena *memo_arena;            /* where to keep it */
} Call;

static inline bool call_return_null(Call *call)
{
    call->returns_null = true;
    return true;
}

typedef bool (*RowFunction)(Call *call, const Value *args, Value *result);

/* Computes n rows at once into cx->arena, or declines by returning false: for a form it does not handle, or when a
 * row might overflow or fail. The caller then uses the row function, so a kernel sets no error.
 * Arguments may be constant (not all of them), and are never packed. The kernel of a STRICT function computes NULL
 * rows like any other, and the caller adds the arguments' NULLs to those that the kernel sets. */
typedef bool (*Kernel)(Call *call, const Vector *const *args, size_t n, Vector *result);

/* A function that returns a set. Several OUT columns are given as `outputs` and returned side by side. */
typedef struct SetFunction {
    /* The state for one call, in cx->arena, which lasts until its last row; NULL after an error. */
    void *(*start)(Call *call, const Value *args);
    /* Up to `limit` more rows, as one vector for each output column, in cx->arena. A count of 0 ends the set. */
    bool (*next)(Call *call, void *state, size_t limit, Vector *columns, size_t *count);
    double (*estimate)(const Value *args); /* optional: rows for these constant arguments */
    /* Optional, for sets that are mostly small. If the set has no more than `limit` rows, writes them all, row after
     * row, sets *count and returns true. Otherwise it changes nothing. */
    bool (*take_whole)(Call *call, void *state, size_t limit, Datum *cells, size_t *count);
} SetFunction;

/* Which group each row of a batch belongs to. */
typedef struct Groups {
    size_t rows;
    size_t count;        /* groups so far: ids are below this */
    const uint32_t *ids; /* NULL when `masks` is given */
    /* When there are few groups: BATCH_WORDS words of rows for each, and how many rows that is. */
    const uint64_t *masks;
    const uint32_t *sizes;
} Groups;

/* An aggregate. A state of all zeros has seen no rows, and states may be moved. What a state points to is allocated
 * in call->memo_arena, which lasts as long as it does; arguments last only for the call.
 * A STRICT aggregate is not given rows with a NULL argument. */
typedef struct Aggregate {
    size_t state_size;
    bool (*add)(Call *call, void *state, const Value *args);
    /* Adds another state's rows, from anywhere in the input. NULL if their order matters: rows then come in order. */
    bool (*merge)(Call *call, void *state, const void *other);
    /* Leaves the state usable. `direct` are the direct arguments of an ordered-set aggregate. */
    bool (*finish)(Call *call, void *state, const Datum *direct, Value *result);

    /* Optional, on arrays of states. They skip NULL arguments themselves, and may decline like a Kernel,
     * but only before they have changed anything. */
    bool (*add_kernel)(Call *call, void *states, const Groups *groups, const Vector *const *args);
    bool (*finish_kernel)(Call *call, const void *states, size_t n, Vector *result);
} Aggregate;

typedef enum {
    COMPARE_NONE,
    COMPARE_EQ,
    COMPARE_NE,
    COMPARE_LT,
    COMPARE_LE,
    COMPARE_GT,
    COMPARE_GE,
    COMPARE_DISTINCT, /* these two never yield NULL */
    COMPARE_NOT_DISTINCT,
} Comparison;

typedef enum {
    IMMUTABLE = 0,
    STABLE = 1 << 0,       /* depends on the session, and is the same throughout a statement */
    VOLATILE = 1 << 1,     /* called once for each row, in order, on one thread */
    STRICT = 1 << 2,       /* NULL for a NULL argument, without being called */
    INFALLIBLE = 1 << 3,   /* raises no error, so it may run on rows that the query would not have reached */
    VARIADIC = 1 << 4,     /* the last argument may repeat; the definition sees each as its own argument */
    INTERNAL = 1 << 5,     /* stands for syntax; not callable by name, and absent from pg_proc */
    ORDERED_SET = 1 << 6,  /* an aggregate called WITHIN GROUP */
    READS_RECORD = 1 << 7, /* fills a record from input, so the domains of its fields must be checked */
} FunctionFlags;

enum { FUNCTION_MAX_DECLARED = 8 };

struct Function {
    const char *name;
    const Type *args[FUNCTION_MAX_DECLARED]; /* ends at the first NULL */
    const Type *result;
    FunctionFlags flags;
    /* Exactly one of these four, or `comparison`. */
    RowFunction row;
    const SetFunction *set;
    const Aggregate *aggregate;
    const struct WindowFunction *window;

    Kernel kernel;
    const char *symbol;    /* it is also this operator: prefix if it has one argument */
    Comparison comparison; /* it is the type's own order, and becomes an EXPR_COMPARE */

    const char *const *arg_names; /* optional, for name => value */
    const char *const *defaults;  /* optional, ending in NULL: the text of the last arguments' defaults */
    const Field *outputs;         /* optional, ending in a NULL name: the OUT columns of a record result */
    uint8_t direct_count;         /* leading arguments of an ordered-set aggregate that are not aggregated */
    const void *data;             /* the definition's own, so that several rows can share one */
};

static inline size_t function_arity(const Function *function)
{
    size_t count = 0;
    while (count < FUNCTION_MAX_DECLARED && function->args[count])
        count++;
    return count;
}

/* The columns that a set-returning function gives. */
static inline size_t function_set_width(const Function *function)
{
    size_t width = 0;
    while (function->outputs && function->outputs[width].name)
        width++;
    return MAX(width, 1);
}

typedef enum { CAST_IMPLICIT, CAST_ASSIGNMENT, CAST_EXPLICIT } CastContext;

typedef struct Cast {
    const Type *source, *target;
    CastContext context;      /* the least that allows it */
    const Function *function; /* NULL when the Value stays as it is, as from int4 to int8 or varchar to text */
} Cast;
