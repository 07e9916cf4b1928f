#include "engine/analyzer/signatures.h"
#include "engine/analyzer/expressions.h"
#include "engine/catalog/catalog.h"
#include "engine/functions/ranges/parts.h"
#include "engine/functions/registry.h"
#include "engine/functions/services.h"
#include "engine/parser/parser.h"

/* The inputs that a built-in function or the user's declares. */
typedef struct Signature {
    size_t count, required;
    const Type *const *types;    /* a variadic one's is that of each repeat */
    const char *const *names;    /* optional */
    const char *const *defaults; /* of those that are not required */
    bool variadic;
} Signature;

static Signature builtin_signature(const Function *function)
{
    size_t count = function_arity(function), optional = 0;
    while (function->defaults && function->defaults[optional])
        optional++;
    return (Signature){count,
                       count - optional,
                       function->args,
                       function->arg_names,
                       function->defaults,
                       (function->flags & VARIADIC) != 0};
}

static const Type *repeated_type(const Type *array)
{
    if (array == &type_anyarray || array == &type_anycompatiblearray)
        return array == &type_anyarray ? &type_anyelement : &type_anycompatible;
    return array->element ? array->element : array;
}

static const Type *spread_type(const Type *repeated)
{
    if (repeated == &type_anyelement || repeated == &type_anycompatible)
        return repeated == &type_anyelement ? &type_anyarray : &type_anycompatiblearray;
    return repeated->array ? repeated->array : repeated;
}

static Signature user_signature(Context *cx, const CatalogEntry *entry)
{
    TypeList types = {0};
    NameList names = {0}, defaults = {0};
    bool variadic = false;
    for (size_t i = 0; i < entry->function.arguments.count; i++) {
        const FunctionArgument *argument = &entry->function.arguments.items[i];
        if (argument->mode == 'o' || argument->mode == 't')
            continue;
        variadic = argument->mode == 'v';
        list_push(cx->arena, &types, variadic ? repeated_type(argument->type) : argument->type);
        list_push(cx->arena, &names, argument->name);
        if (argument->default_sql)
            list_push(cx->arena, &defaults, argument->default_sql);
    }
    return (Signature){types.count, types.count - defaults.count, types.items, names.items, defaults.items, variadic};
}

static Signature signature_of(Context *cx, const Candidate *candidate)
{
    return candidate->entry ? user_signature(cx, candidate->entry) : builtin_signature(candidate->function);
}

static size_t place_of_name(const Signature *signature, const char *name)
{
    size_t place = 0;
    while (place < signature->count && !(signature->names && same_name(signature->names[place], name)))
        place++;
    return place;
}

static bool place_named_arguments(Context *cx, const CallShape *call, const Signature *signature, Candidate *candidate)
{
    size_t *places = NEW_ARRAY(cx->arena, size_t, call->args.count);
    bool *given = NEW_ARRAY(cx->arena, bool, signature->count);
    for (size_t i = 0; i < call->args.count; i++) {
        places[i] = call->arg_names[i] ? place_of_name(signature, call->arg_names[i]) : i;
        if (places[i] >= signature->count || given[places[i]])
            return false;
        given[places[i]] = true;
    }
    for (size_t i = 0; i < signature->required; i++)
        if (!given[i])
            return false;
    candidate->places = places;
    return true;
}

/* Whether the function can be called with that many arguments and those names. */
static bool lay_out(Context *cx, const CallShape *call, Candidate *candidate)
{
    Signature signature = signature_of(cx, candidate);
    size_t count = call->args.count;
    candidate->repeats = signature.variadic && !call->spread && count >= signature.count;
    if (count < signature.required || (count > signature.count && !candidate->repeats))
        return false;
    if (call->arg_names && (candidate->repeats || !place_named_arguments(cx, call, &signature, candidate)))
        return false;
    const Type **types = NEW_ARRAY(cx->arena, const Type *, count);
    for (size_t i = 0; i < count; i++) {
        size_t place = candidate->places ? candidate->places[i] : MIN(i, signature.count - 1);
        bool spreads = call->spread && signature.variadic && place == signature.count - 1;
        types[i] = spreads ? spread_type(signature.types[place]) : signature.types[place];
    }
    candidate->types = types;
    return true;
}

static Oid schema_of(const Candidate *candidate)
{
    return candidate->entry ? candidate->entry->parent : OID_PG_CATALOG;
}

/* Of two that take the same types, the one in the earlier schema hides the other; then the one that is not variadic. */
static void offer(Context *cx, const CallShape *call, Candidate candidate, Candidates *list)
{
    if (!lay_out(cx, call, &candidate))
        return;
    for (size_t i = 0; i < list->count; i++) {
        Candidate *rival = &list->items[i];
        bool alike = true;
        for (size_t a = 0; alike && a < call->args.count; a++)
            alike = same_type(rival->types[a], candidate.types[a]);
        if (alike && (schema_of(rival) != schema_of(&candidate) || (candidate.repeats && !rival->repeats)))
            return;
        if (alike && rival->repeats && !candidate.repeats) {
            *rival = candidate;
            return;
        }
    }
    list_push(cx->arena, list, candidate);
}

Candidates find_candidates(Analyzer *an, const CallShape *call)
{
    Context *cx = an->cx;
    Candidates list = {0};
    const char *schema = call->name.schema;
    if (!schema || same_name(schema, "pg_catalog") || same_name(schema, "information_schema"))
        FOR_EACH (function, functions_named(call->name.name))
            if (call->internal || !(function->flags & INTERNAL))
                offer(cx, call, (Candidate){function}, &list);
    if (!schema && cx->services)
        FOR_EACH (function, cx->services->functions)
            if (same_name(function->name, call->name.name))
                offer(cx, call, (Candidate){function}, &list);
    CatalogName lookup = name_in_catalog(an, call->name);
    if (!call->internal)
        FOR_EACH (entry, catalog_find_functions(cx, &lookup))
            offer(cx, call, (Candidate){.entry = entry}, &list);
    const CatalogEntry *type = list.count || call->internal ? NULL : catalog_find(cx, NAMES_TYPE, &lookup);
    for (size_t i = 0; type && type->kind == ENTRY_RANGE && i < RANGE_CONSTRUCTOR_COUNT; i++) {
        depend_on(an, type->oid);
        offer(cx, call, (Candidate){&type->range.constructors[i]}, &list);
    }
    return list;
}

static const Expr *default_argument(Analyzer *an, const Candidate *chosen, const char *text)
{
    if (!chosen->entry)
        return untyped_literal(an->cx, text_of(text), 0);
    const Expr *parsed = parse_expression(an->cx, text_of(text));
    return parsed ? resolve_in(scope_open(an, NULL), PLACE_DEFAULT, parsed) : NULL;
}

bool arrange_arguments(Analyzer *an, const CallShape *call, const Candidate *chosen, ExprList *args,
                       TypeBindings *bindings)
{
    Context *cx = an->cx;
    Signature signature = signature_of(cx, chosen);
    size_t count = MAX(signature.count, call->args.count);
    const Type **types = NEW_ARRAY(cx->arena, const Type *, count);
    *args = (ExprList){NEW_ARRAY(cx->arena, const Expr *, count), count};
    for (size_t i = 0; i < call->args.count; i++) {
        size_t place = chosen->places ? chosen->places[i] : i;
        args->items[place] = call->args.items[i];
        types[place] = chosen->types[i];
    }
    for (size_t place = signature.required; place < signature.count; place++) {
        if (args->items[place])
            continue;
        bool is_array = chosen->entry && signature.variadic && place == signature.count - 1;
        types[place] = is_array ? spread_type(signature.types[place]) : signature.types[place];
        args->items[place] = default_argument(an, chosen, signature.defaults[place - signature.required]);
        if (args->items[place] && !type_is_polymorphic(types[place]) && types[place] != &type_any)
            args->items[place] = coerce(an, args->items[place], types[place], NO_TYPMOD, CAST_ASSIGNMENT);
        if (!args->items[place])
            return false;
    }
    return coerce_to_declared(an, types, *args, bindings);
}
