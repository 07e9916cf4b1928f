/* ROW(...), whole rows, and their fields. */
#pragma once
#include "engine/analyzer/expressions.h"

MUST_USE const Expr *resolve_row(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_field(Scope *scope, const Expr *parsed);

/* Whether it was written as ROW(...), which operators take a field at a time, unlike any other record. */
bool is_row_constructor(const Expr *value);
const Expr *record_as_value(Context *cx, const Expr *record);
/* A record of these fields. It has the row type of `table`, which may be NULL, if that has the same fields. */
const Expr *record_of(Context *cx, NamedExprs fields, const CatalogEntry *table);

/* These need the record's shape to be known. record_find_field() gives NULL, with no error, for a missing one. */
MUST_USE const Expr *record_field_at(Analyzer *an, const Expr *record, size_t index);
const Expr *record_find_field(Analyzer *an, const Expr *record, const char *name);
MUST_USE bool expand_record(Analyzer *an, const Expr *record, NamedExprs *fields);
/* An anonymous record as a composite type, field by field. */
MUST_USE const Expr *coerce_record(Analyzer *an, const Expr *record, const Type *type, CastContext context);
