/* Functions by name: which of them a call could mean, and the call's arguments as the chosen one takes them. */
#pragma once
#include "engine/analyzer/overloads.h"

typedef struct CallShape {
    QualifiedName name;
    ExprList args;
    const char **arg_names; /* NULL if no argument is named; else NULL for each positional one */
    bool spread;            /* the last argument is marked VARIADIC */
    bool internal;          /* INTERNAL functions are candidates */
} CallShape;

Candidates find_candidates(Analyzer *an, const CallShape *call);
/* Coerces the arguments, puts them in the declared order and adds defaults. `bindings` tells the result's type. */
MUST_USE bool arrange_arguments(Analyzer *an, const CallShape *call, const Candidate *chosen, ExprList *args,
                                TypeBindings *bindings);
