/* The constraints of domains. They are checked wherever a value comes to have a declared type: by a cast, in a column,
 * and as a function's argument or result. */
#pragma once
#include "engine/analyzer/state.h"

typedef struct DomainRules DomainRules;

/* What the field's domains demand of a value, of its elements and of its fields, in cx->arena. *rules is NULL if they
 * demand nothing. With `validated_only`, constraints that are NOT VALID do not count. */
MUST_USE bool domain_rules_compile(Context *cx, const Field *field, bool validated_only, const DomainRules **rules);
/* Fails with 23502 or 23514. The rules may be NULL. */
MUST_USE bool domain_rules_check(Context *cx, const DomainRules *rules, Datum datum);
/* The value, checked as it is computed. */
const Expr *domain_rules_apply(Context *cx, const DomainRules *rules, const Expr *value);

/* A value that has the field's type already, checked and named as its domain. Passes a NULL value on. */
MUST_USE const Expr *constrain(Analyzer *an, const Expr *value, const Field *field);
/* The same, but a value that the domain rejects gives way to the fallback. */
MUST_USE const Expr *constrain_or_replace(Analyzer *an, const Expr *value, const Expr *fallback, const Field *field);

/* The value before constrain() added a check to it. */
const Expr *unconstrained(const Expr *value);
/* The result of `call`, checked if the function is one that READS_RECORD. */
MUST_USE const Expr *constrain_record_read(Analyzer *an, const Expr *call, const Expr *result);

/* VALUE, for the constraints of a domain to be analyzed over. */
ExprList domain_value_column(Context *cx, const CatalogEntry *domain);
