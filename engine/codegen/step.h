/* The compiled form of expressions: a graph of steps, in which equal sub-expressions are one step.
 * A step runs when something first needs it, on the rows that need it, so sharing never lifts one out of a guard. */
#pragma once
#include "engine/codegen/program.h"

typedef enum {
    STEP_LITERAL,
    STEP_EXTERNAL,
    STEP_COLUMN,
    STEP_CALL,
    STEP_RELABEL, /* the same Values under another type */
    STEP_DECODE,  /* integers as the codes of `dictionary` */
    STEP_CASE,
    STEP_COALESCE,
    STEP_AND,
    STEP_OR,
    STEP_NOT,
    /* The tests, which go straight from their operands to a mask. */
    STEP_IS_NULL,
    STEP_COMPARE,
    STEP_RANGE,    /* args[0] lies between the constants args[1] and args[2] */
    STEP_IN,       /* args[0] equals one of the other args, which are constant */
    STEP_IN_ARRAY, /* args[0] equals an element of the constant args[1] */
    STEP_QUANTIFIED,
    STEP_KIND_COUNT
} StepKind;

/* Rough costs for one row. They order the terms of a condition, and decide when gathering rows first pays. */
enum {
    COST_TEST = 1,
    COST_ARITHMETIC = 2,
    COST_VALUES = 8, /* a kernel or test over 16-byte Values */
    COST_ROW_FUNCTION = 40,
    COST_LIMIT = 1 << 20,
};

enum { NO_COLUMN = -1, MANY_COLUMNS = -2 };

typedef struct Step Step;
typedef LIST(const Step *) StepList;

struct Step {
    StepKind kind;
    const Type *type;
    StepList args;
    const Expr *expr;            /* of a leaf, a call or a quantifier: its details */
    size_t source;               /* COLUMN, EXTERNAL: its place in the input or among the externals */
    Comparison comparison;       /* COMPARE, QUANTIFIED; of a RANGE, with its lower bound */
    Comparison upper_comparison; /* RANGE */
    const Dictionary *dictionary;

    /* Derived when the step is added. All but the first two take in the steps below. */
    uint32_t index;
    uint32_t uses;
    uint32_t cost;
    int32_t column; /* the only input column that it reads, or NO_COLUMN or MANY_COLUMNS */
    bool is_volatile, fallible;
    const Vector *literal;
};

struct Program {
    StepList steps; /* operands first */
    StepList results;
    ExprList externals;
    bool is_filter;
    bool row_by_row; /* side effects, such as those of two nextval() calls, must interleave as they would in a row */
};

/* Whether it has one value for a whole run. */
static inline bool step_is_constant(const Step *step)
{
    return step->column == NO_COLUMN && !step->is_volatile;
}

static inline bool step_is_test(const Step *step)
{
    return step->kind >= STEP_IS_NULL;
}

/* Finds steps by a hash; all zeros is empty. */
typedef struct StepTable {
    struct StepSlot *slots;
    size_t count, capacity;
} StepTable;

/* Builds the steps of one program in the arena. */
typedef struct StepBuilder {
    Arena *arena;
    StepList steps;
    StepTable by_shape, by_expr;
} StepBuilder;

/* The step equal to the draft, added if it is new. Keeps the draft's args. */
const Step *steps_add(StepBuilder *builder, const Step *draft);
/* Notes one more reader of a step. Results of steps with several are kept for the batch. */
void step_use(const Step *step);
/* The step that this very Expr was compiled to, or NULL. */
const Step *steps_recall(const StepBuilder *builder, const Expr *expr);
void steps_remember(StepBuilder *builder, const Expr *expr, const Step *step);
