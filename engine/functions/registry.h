/* Look-up in the tables of built-in functions and casts. */
#pragma once
#include "engine/functions/function.h"

/* What one source file adds. Each family is listed once, in families.h. */
typedef struct FunctionFamily {
    const char *title; /* its heading in the documentation */
    const Function *functions;
    size_t function_count;
    const Cast *casts;
    size_t cast_count;
} FunctionFamily;
#define FAMILY_FUNCTIONS(table) .functions = (table), .function_count = COUNT_OF(table)
#define FAMILY_CASTS(table) .casts = (table), .cast_count = COUNT_OF(table)

typedef struct Overloads {
    const Function *const *items;
    size_t count;
} Overloads;

Overloads functions_named(const char *name); /* INTERNAL ones too */
Overloads operators_named(const char *symbol);
/* The overload declared with exactly these argument types, or NULL: FUNCTION_FOR("sum", &type_int8). */
const Function *function_find(const char *name, const Type *const *args, size_t count);
#define FUNCTION_FOR(name, ...)                             \
    function_find(name, (const Type *const[]){__VA_ARGS__}, \
                  sizeof((const Type *const[]){__VA_ARGS__}) / sizeof(const Type *))
/* A listed cast, or NULL. Casts through text, of array elements and to a modifier are not listed. */
const Cast *cast_find(const Type *source, const Type *target);

const FunctionFamily *const *function_families(size_t *count);
