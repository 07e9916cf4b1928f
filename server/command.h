/* catalpa -c: SQL over the files, with its results on standard output as CSV. */
#pragma once
#include "server/config.h"

/* Stops at the first error. Freeing cx->arena closes the database. */
MUST_USE bool command_run(Context *cx, const Config *config);
/* An error or a notice on standard error, laid out as psql does. */
void command_print_report(const char *label, const Error *report);
