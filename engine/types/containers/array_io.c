/* The text form of arrays, [0:1]={{a,"b c"},{NULL,d}}, and their binary form. */
#include "engine/types/containers/array.h"
#include "engine/types/containers/cell.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"

typedef struct Reader {
    Context *cx;
    const Type *element;
    int32_t typmod;
    Text whole, rest;
    ArrayShape shape; /* as the braces show it; a length is -1 until its first list has closed */
    bool rank_known;  /* an element has been seen */
    DatumList items;
} Reader;

static bool malformed(Reader *reader, const char *detail)
{
    return error_set(reader->cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, .detail = detail,
                     .message = format(reader->cx, "malformed array literal: \"%.*s\"", TEXT_ARGS(reader->whole)));
}

static bool unexpected(Reader *reader)
{
    if (!reader->rest.length)
        return malformed(reader, "Unexpected end of input.");
    char c = reader->rest.data[0];
    return malformed(reader, strchr("{},", c) ? format(reader->cx, "Unexpected \"%c\" character.", c)
                                              : "Incorrectly quoted array element.");
}

static bool ragged(Reader *reader)
{
    return malformed(reader, "Multidimensional arrays must have sub-arrays with matching dimensions.");
}

bool fail_array_rank(Context *cx, int rank)
{
    return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "number of array dimensions (%d) exceeds the maximum allowed (%d)",
                rank, ARRAY_MAX_RANK);
}

static bool take_symbol(Reader *reader, char symbol)
{
    skip_spaces(&reader->rest);
    return take_char(&reader->rest, symbol);
}

static bool read_bound(Reader *reader, int64_t *bound)
{
    bool negative = take_sign(&reader->rest);
    ParseResult parsed = int_parse(take_digits(&reader->rest, 10), bound);
    if (parsed == PARSE_INVALID)
        return malformed(reader, "Missing array dimension value.");
    if (parsed == PARSE_OUT_OF_RANGE || *bound > (int64_t)INT32_MAX + negative)
        return fail(reader->cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "array bound is out of integer range");
    *bound = negative ? -*bound : *bound;
    return true;
}

/* Any number of [upper] or [lower:upper], and after them an equals sign. */
static bool read_dimensions(Reader *reader, ArrayShape *shape)
{
    for (; take_symbol(reader, '['); shape->rank++) {
        if (shape->rank == ARRAY_MAX_RANK)
            return fail_array_rank(reader->cx, shape->rank + 1);
        int64_t lower = 1, upper;
        if (!read_bound(reader, &upper))
            return false;
        if (take_char(&reader->rest, ':')) {
            lower = upper;
            if (!read_bound(reader, &upper))
                return false;
        }
        if (!take_char(&reader->rest, ']'))
            return malformed(reader, "Missing \"]\" after array dimensions.");
        if (upper < lower)
            return fail(reader->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "upper bound cannot be less than lower bound");
        if (upper == INT32_MAX || upper - lower >= INT32_MAX)
            return fail(reader->cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "array upper bound is too large: %d", (int)upper);
        shape->lower_bounds[shape->rank] = (int32_t)lower;
        shape->lengths[shape->rank] = (int32_t)(upper - lower + 1);
    }
    return !shape->rank || take_symbol(reader, '=') || malformed(reader, "Missing \"=\" after array dimensions.");
}

static Text without_backslashes(Arena *arena, Text text)
{
    char *out = arena_allocate(arena, text.length);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        i += text.data[i] == '\\';
        out[length++] = text.data[i];
    }
    return (Text){out, length};
}

static bool read_element(Reader *reader)
{
    bool quoted = take_char(&reader->rest, '"'), escaped = false;
    Text rest = reader->rest, text = {rest.data, 0};
    size_t at = 0;
    for (; at < rest.length; at++) {
        char c = rest.data[at];
        if (c == '"' || (!quoted && (c == ',' || c == '{' || c == '}')))
            break;
        if (c == '\\' && at + 1 < rest.length) {
            escaped = true;
            at++;
        }
        if (quoted || !is_ascii_space(c))
            text.length = at + 1;
    }
    if (at == rest.length)
        return malformed(reader, "Unexpected end of input.");
    reader->rest = (Text){rest.data + at + quoted, rest.length - at - quoted};
    if (!quoted && (text.length == 0 || rest.data[at] == '"' || rest.data[at] == '{'))
        return unexpected(reader);

    Context *cx = reader->cx;
    Datum item = {.is_null = !quoted && !escaped && text_is_word(text, "null")};
    if (escaped)
        text = without_backslashes(cx->arena, text);
    if (!item.is_null && !reader->element->input(cx, reader->element, reader->typmod, text, &item.value))
        return false;
    list_push(cx->arena, &reader->items, item);
    return true;
}

static bool read_list(Reader *reader, int depth);

static bool read_member(Reader *reader, int depth)
{
    if (take_symbol(reader, '{'))
        return read_list(reader, depth + 1);
    reader->rank_known = true;
    return read_element(reader) && (depth + 1 == reader->shape.rank || ragged(reader));
}

/* What follows an opening brace; `depth` counts from 0. */
static bool read_list(Reader *reader, int depth)
{
    ArrayShape *shape = &reader->shape;
    if (depth == ARRAY_MAX_RANK)
        return fail_array_rank(reader->cx, depth + 1);
    if (depth == shape->rank) {
        if (reader->rank_known)
            return ragged(reader);
        shape->lengths[depth] = -1;
        shape->lower_bounds[shape->rank++] = 1;
    }
    int32_t length = 0;
    if (!take_symbol(reader, '}')) {
        do {
            if (!read_member(reader, depth))
                return false;
            length++;
        } while (take_symbol(reader, ','));
        if (!take_symbol(reader, '}'))
            return unexpected(reader);
    }
    if (shape->lengths[depth] < 0)
        shape->lengths[depth] = length;
    return shape->lengths[depth] == length || ragged(reader);
}

bool array_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Reader reader = {cx, type->element, typmod, .whole = text, .rest = text};
    ArrayShape declared = {0};
    if (!read_dimensions(&reader, &declared))
        return false;
    if (!take_symbol(&reader, '{'))
        return malformed(&reader, declared.rank ? "Array contents must start with \"{\"."
                                                : "Array value must start with \"{\" or dimension information.");
    if (!read_list(&reader, 0))
        return false;
    if (text_trim(reader.rest).length)
        return malformed(&reader, "Junk after closing right brace.");
    if (declared.rank) {
        memcpy(reader.shape.lower_bounds, declared.lower_bounds, sizeof(declared.lower_bounds));
        if (!array_shapes_equal(&declared, &reader.shape))
            return malformed(&reader, "Specified array dimensions do not match array contents.");
    }
    return array_make(cx, type->element, &reader.shape, reader.items.items, result);
}

void array_print_dimensions(const ArrayShape *shape, Buffer *out)
{
    for (int i = 0; i < shape->rank; i++)
        buffer_printf(out, "[%d:%d]", shape->lower_bounds[i], shape->lower_bounds[i] + shape->lengths[i] - 1);
}

static bool print_element(Context *cx, const Type *type, Datum item, Buffer *out)
{
    if (item.is_null) {
        buffer_add_string(out, "NULL");
        return true;
    }
    size_t start = out->length;
    if (!type->output(cx, type, item.value, out))
        return false;
    element_quote(out, start, "{}", '\\', text_is_word((Text){out->data + start, out->length - start}, "null"));
    return true;
}

/* Prints one list of a dimension, starting with element *next. */
static bool print_list(Context *cx, const Array *array, int depth, size_t *next, Buffer *out)
{
    buffer_add_char(out, '{');
    for (int32_t i = 0; i < array->shape.lengths[depth]; i++) {
        if (i > 0)
            buffer_add_char(out, ',');
        if (depth + 1 < array->shape.rank ? !print_list(cx, array, depth + 1, next, out)
                                          : !print_element(cx, array->element, array_get(array, (*next)++), out))
            return false;
    }
    buffer_add_char(out, '}');
    return true;
}

bool array_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    Array array = array_open(type, value);
    bool counts_from_one = true;
    for (int i = 0; i < array.shape.rank; i++)
        counts_from_one &= array.shape.lower_bounds[i] == 1;
    if (!counts_from_one) {
        array_print_dimensions(&array.shape, out);
        buffer_add_char(out, '=');
    }
    return print_list(cx, &array, 0, &(size_t){0}, out);
}

bool array_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    ArrayShape shape = {0};
    int32_t has_nulls, oid;
    if (!take_int32(&bytes, &shape.rank) || !take_int32(&bytes, &has_nulls) || !take_int32(&bytes, &oid) ||
        shape.rank < 0 || has_nulls & ~1)
        return fail_invalid_binary(cx, type);
    if (shape.rank > ARRAY_MAX_RANK)
        return fail_array_rank(cx, shape.rank);
    if ((Oid)oid != type->element->oid && type_by_oid((Oid)oid))
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "binary data has array element type %s instead of expected %s",
                    type_by_oid((Oid)oid)->sql_name, type->element->sql_name);
    for (int i = 0; i < shape.rank; i++)
        if (!take_int32(&bytes, &shape.lengths[i]) || !take_int32(&bytes, &shape.lower_bounds[i]))
            return fail_invalid_binary(cx, type);
    size_t count;
    if (!array_shape_count(cx, &shape, &count))
        return false;
    if (count > bytes.length / sizeof(int32_t))
        return fail_invalid_binary(cx, type);
    Datum *items = NEW_ARRAY(cx->arena, Datum, count);
    for (size_t i = 0; i < count; i++)
        if (!element_receive(cx, type->element, typmod, &bytes, &items[i]))
            return false;
    return bytes.length ? fail_invalid_binary(cx, type) : array_make(cx, type->element, &shape, items, result);
}

bool array_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    Array array = array_open(type, value);
    buffer_add_big_endian(out, (uint64_t)array.shape.rank, 4);
    buffer_add_big_endian(out, array.nulls != NULL, 4);
    buffer_add_big_endian(out, array.element->oid, 4);
    for (int i = 0; i < array.shape.rank; i++) {
        buffer_add_big_endian(out, (uint64_t)array.shape.lengths[i], 4);
        buffer_add_big_endian(out, (uint64_t)array.shape.lower_bounds[i], 4);
    }
    for (size_t i = 0; i < array.count; i++)
        if (!element_send(cx, array.element, array_get(&array, i), out))
            return false;
    return true;
}
