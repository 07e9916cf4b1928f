/* What must hold of every analyzed plan, whatever the statement. */
#pragma once
#include "engine/analyzer/state.h"

/* Fails if a parameter has no type, or with XX000 if the plan is not wholly resolved. The plan may be NULL. */
MUST_USE bool check_analysis(const Analyzer *an, const Plan *plan);
