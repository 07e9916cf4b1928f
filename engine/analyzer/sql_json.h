/* The steps of SQL/JSON syntax that depend on types. The parser writes each as a call with a reserved name. */
#pragma once
#include "engine/analyzer/scope.h"

bool is_json_step(const Expr *parsed_call);
MUST_USE const Expr *resolve_json_step(Scope *scope, const Expr *parsed);
