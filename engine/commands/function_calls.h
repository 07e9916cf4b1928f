/* SQL functions that the analyzer cannot expand in place: those that write, have several statements, or recurse. */
#pragma once
#include "engine/commands/runnable.h"

typedef LIST(Runnable *) RunnableList;

/* The statements of its body, for arguments of these types. The last one yields the result. */
MUST_USE bool function_prepare(Context *cx, const CatalogEntry *function, TypeList arguments, RunnableList *body);
/* SessionServices.call_function. */
MUST_USE bool function_call(Call *call, const Value *args, Value *result);
