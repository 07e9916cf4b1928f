#include "engine/vector/render.h"
#include "engine/types/binary_form.h"
#include "engine/types/formatting.h"
#include "engine/types/number_text.h"

enum { TYPICAL_LENGTH = 24 };

static bool is_own_form(const Type *type, bool binary)
{
    return type == &type_text || type == &type_varchar || type == &type_bpchar || type == &type_name ||
           type == &type_json || (binary && type == &type_bytea);
}

static void point_to_values(Text *cells, const Vector *vector, size_t n)
{
    for (size_t i = 0; i < n; i++)
        cells[i] = vector_is_null(vector, i) ? TEXT("") : vector_value(vector, i).text;
}

typedef size_t (*Printer)(char *out, const Vector *vector, size_t row);

static size_t print_integer(char *out, const Vector *vector, size_t row)
{
    return int_print(out, vector_int(vector, row));
}

static size_t print_decimal(char *out, const Vector *vector, size_t row)
{
    return decimal_print(out, vector_int(vector, row), vector->scale);
}

static size_t print_double(char *out, const Vector *vector, size_t row)
{
    return float8_print(out, vector_value(vector, row).real);
}

/* For numbers, whose length has a bound and whose printing cannot fail. */
INLINE void print_each(Arena *arena, Text *cells, const Vector *vector, size_t n, Printer print)
{
    size_t longest = NUMBER_TEXT_SIZE + (size_t)(vector->form == VECTOR_INT ? vector->scale : 0);
    char *out = arena_allocate(arena, n * longest);
    for (size_t i = 0; i < n; i++) {
        cells[i] = (Text){out, vector_is_null(vector, i) ? 0 : print(out, vector, i)};
        out += cells[i].length;
    }
}

static bool output_each(Context *cx, Text *cells, const Vector *vector, size_t n, bool binary)
{
    const Type *type = vector->type;
    bool (*write)(Context *, const Type *, Value, Buffer *) = binary ? type->send : type->output;
    if (!write)
        return fail(cx, SQLSTATE_UNDEFINED_FUNCTION, "no %soutput function available for type %s",
                    binary ? "binary " : "", type->sql_name);
    Buffer out = {cx->arena};
    buffer_reserve(&out, n * TYPICAL_LENGTH);
    for (size_t i = 0; i < n; i++) {
        size_t start = out.length;
        if (!vector_is_null(vector, i) && !write(cx, type, vector_value(vector, i), &out))
            return false;
        cells[i].length = out.length - start;
    }
    const char *next = out.data; /* which has stopped moving */
    for (size_t i = 0; i < n; i++) {
        cells[i].data = next;
        next += cells[i].length;
    }
    return true;
}

static bool render_distinct_values(Context *cx, Text *cells, const Vector *vector, size_t n, bool binary)
{
    Vector values = vector_of_values(vector->type, vector->dictionary->values);
    const Text *distinct = vector_render(cx, &values, vector->dictionary->count, binary);
    for (size_t i = 0; distinct && i < n; i++)
        cells[i] = vector_is_null(vector, i) ? TEXT("") : distinct[vector_int(vector, i)];
    return distinct != NULL;
}

const Text *vector_render(Context *cx, const Vector *vector, size_t n, bool binary)
{
    const Type *type = vector->type;
    Text *cells = arena_allocate(cx->arena, n * sizeof(Text));
    if (is_own_form(type, binary))
        point_to_values(cells, vector, n);
    else if (!binary && type_is_integer(type))
        print_each(cx->arena, cells, vector, n, print_integer);
    else if (!binary && type == &type_numeric && vector->form == VECTOR_INT)
        print_each(cx->arena, cells, vector, n, print_decimal);
    else if (!binary && type == &type_float8 && formatting_of(cx)->extra_float_digits > 0)
        print_each(cx->arena, cells, vector, n, print_double);
    else if (vector->form == VECTOR_DICTIONARY && vector->dictionary->count < n)
        return render_distinct_values(cx, cells, vector, n, binary) ? cells : NULL;
    else
        return output_each(cx, cells, vector, n, binary) ? cells : NULL;
    return cells;
}

const Text *vector_render_in(Context *cx, const Charset *charset, const Vector *vector, size_t n, bool binary)
{
    if (!charset || (binary && !vector->type->send))
        return vector_render(cx, vector, n, binary);
    Text *cells = NEW_ARRAY(cx->arena, Text, n);
    const Text *texts = binary ? NULL : vector_render(cx, vector, n, false);
    for (size_t i = 0; i < n; i++) {
        Buffer out = {cx->arena};
        if (vector_is_null(vector, i))
            cells[i] = TEXT("");
        else if (binary && binary_form_write(cx, charset, vector->type, vector_value(vector, i), &out))
            cells[i] = buffer_text(&out);
        else if (!texts || !charset_encode(cx, charset, texts[i], &cells[i]))
            return NULL;
    }
    return cells;
}
