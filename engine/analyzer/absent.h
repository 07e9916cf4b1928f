/* PostgreSQL's own types and functions that Catalpa lacks. Their names are refused, where a mistyped one is unknown. */
#pragma once
#include "engine/plan/unresolved.h"

/* These are for a name that found nothing. If PostgreSQL has it, they set 0A000 and return true. */
bool refuse_absent_type(Context *cx, QualifiedName name);
bool refuse_absent_function(Context *cx, QualifiedName name);
/* The same for @@ between strings, which is a full-text search. `left` is NULL for a prefix operator. */
bool refuse_absent_operator(Context *cx, QualifiedName name, const Expr *left, const Expr *right);
