/* Calls of the user's LANGUAGE sql functions. */
#include "engine/analyzer/queries.h"

const Expr *call_sql_function(Analyzer *an, const Candidate *chosen, ExprList args, const TypeBindings *bindings,
                              int position)
{
    return fail_null_at(an->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position, "SQL functions are not supported");
}
