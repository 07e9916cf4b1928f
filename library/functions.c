/* A program's own scalar functions. */
#include "library/library.h"

typedef struct HostFunction {
    Function function;
    catalpa_session *owner;
    const catalpa_type *args;
    size_t arg_count;
    catalpa_type result;
    catalpa_function callback;
    void *data;
} HostFunction;

/* Calls it for these rows of the arguments, and writes each result at its row. */
static bool call_host(Call *call, const Vector *const *args, const uint32_t *rows, size_t n, Value *values,
                      uint8_t *nulls)
{
    const HostFunction *host = (const HostFunction *)call->function;
    Context *cx = call->cx;
    const void *arrays[FUNCTION_MAX_DECLARED];
    for (size_t arg = 0; arg < host->arg_count; arg++) {
        size_t size = host_type(cx, host->args[arg])->size;
        char *array = arena_lanes(cx->arena, n * size);
        for (size_t i = 0; i < n; i++)
            host_write(cx->arena, host->args[arg], vector_value(args[arg], rows[i]), array + i * size);
        arrays[arg] = array;
    }
    size_t size = host_type(cx, host->result)->size;
    char *results = memset(arena_lanes(cx->arena, n * size), 0, n * size);
    const char *problem = host->callback(host->data, n, arrays, results);
    if (problem)
        return check_text(cx, problem) && fail(cx, SQLSTATE_EXTERNAL_ROUTINE_EXCEPTION, "%s", problem);
    for (size_t i = 0; i < n; i++) {
        Datum datum;
        if (!host_read(cx, host->result, results + i * size, size, &datum))
            return false;
        values[rows[i]] = value_copy(cx->arena, call->result_type, datum.value);
        nulls[rows[i]] = datum.is_null;
    }
    return true;
}

static bool host_row(Call *call, const Value *args, Value *result)
{
    Vector constants[FUNCTION_MAX_DECLARED];
    const Vector *vectors[FUNCTION_MAX_DECLARED];
    for (size_t i = 0; i < call->count; i++) {
        constants[i] = vector_constant(call->cx->arena, call->types[i], (Datum){args[i]});
        vectors[i] = &constants[i];
    }
    uint8_t is_null = 0;
    bool called = call_host(call, vectors, &(uint32_t){0}, 1, result, &is_null);
    call->returns_null = is_null;
    return called;
}

/* After an error it declines, and the rows are tried one by one. */
static bool host_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    uint32_t *rows = arena_allocate(arena, n * sizeof(uint32_t));
    Value *values = NEW_ARRAY(arena, Value, n);
    uint8_t *nulls = NEW_ARRAY(arena, uint8_t, n);
    size_t count = 0;
    for (size_t row = 0; row < n; row++) {
        for (size_t i = 0; i < call->count; i++)
            nulls[row] |= vector_is_null(args[i], row);
        rows[count] = (uint32_t)row;
        count += !nulls[row];
    }
    if (count && !call_host(call, args, rows, count, values, nulls)) {
        error_clear(call->cx);
        return false;
    }
    *result = vector_from_values(arena, call->result_type, values, nulls, n);
    return true;
}

static bool describe(Context *cx, catalpa_type type, const Type **described)
{
    const HostType *host = host_type(cx, type);
    *described = host ? host->type : NULL;
    return host && (host->size ||
                    fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "a function takes and gives text as CATALPA_STRING"));
}

static bool add_function(Context *cx, void *argument)
{
    HostFunction *draft = argument;
    Arena *arena = &draft->owner->arena;
    if (!draft->callback || !draft->args || draft->arg_count < 1 || draft->arg_count > FUNCTION_MAX_DECLARED)
        return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "a function needs a definition, and 1 to %d arguments",
                    FUNCTION_MAX_DECLARED);
    if (!check_text(cx, draft->function.name) || !describe(cx, draft->result, &draft->function.result))
        return false;
    for (size_t i = 0; i < draft->arg_count; i++)
        if (!describe(cx, draft->args[i], &draft->function.args[i]))
            return false;
    draft->function.name = arena_string(arena, draft->function.name);
    draft->args = arena_copy(arena, draft->args, draft->arg_count * sizeof(catalpa_type));
    return session_add_function(cx, draft->owner->session, arena_copy(arena, draft, sizeof(*draft)));
}

bool catalpa_register_function(catalpa_session *session, const char *name, const catalpa_type *args, size_t arg_count,
                               catalpa_type result, catalpa_function function, void *data)
{
    HostFunction draft = {{name, .flags = STRICT, .row = host_row, .kernel = host_kernel},
                          session,
                          args,
                          arg_count,
                          result,
                          function,
                          data};
    return library_call(session, add_function, &draft);
}
