#include "engine/types/json/jsonb.h"
#include "engine/base/bytes.h"
#include "engine/base/hash.h"
#include "engine/types/json/json.h"
#include "engine/types/numeric/numeric.h"
#include <stdlib.h>

enum { WORD = sizeof(uint32_t), HEADER = 1 + WORD };

const char *json_kind_name(JsonKind kind)
{
    static const char *const names[] = {"null", "string", "number", "boolean", "array", "object"};
    return names[kind];
}

static inline size_t read_word(const char *at)
{
    uint32_t word;
    memcpy(&word, at, WORD);
    return word;
}

static inline char *write_word(char *at, size_t word)
{
    return mempcpy(at, &(uint32_t){(uint32_t)word}, WORD);
}

/* An inline number is stored without the high bytes that repeat its sign. A big one is `low`, then its bytes. */
Numeric jsonb_number(Jsonb number)
{
    Text stored = jsonb_string(number);
    Numeric n;
    if ((stored.data[0] & 3) == NUMERIC_BIG) {
        memcpy(&n.low, stored.data, sizeof(n.low));
        n.high = (uintptr_t)stored.data + sizeof(n.low);
        return n;
    }
    UInt128 bits = (UInt128)(Int128)(int8_t)stored.data[stored.length - 1];
    for (size_t i = stored.length - 1; i-- > 0;)
        bits = bits << 8 | (uint8_t)stored.data[i];
    return (Numeric){(uint64_t)bits, (uint64_t)(bits >> 64)};
}

size_t jsonb_count(Jsonb container)
{
    return read_word(container.data + 1);
}

static inline Text item_at(Jsonb container, size_t items, size_t index)
{
    const char *ends = container.data + HEADER;
    size_t start = index ? read_word(ends + (index - 1) * WORD) : 0;
    return (Text){ends + items * WORD + start, read_word(ends + index * WORD) - start};
}

Jsonb jsonb_at(Jsonb container, size_t index)
{
    size_t count = jsonb_count(container), keys = jsonb_kind(container) == JSON_OBJECT ? count : 0;
    return item_at(container, keys + count, keys + index);
}

Text jsonb_key(Jsonb object, size_t index)
{
    return item_at(object, 2 * jsonb_count(object), index);
}

static inline int key_order(Text a, Text b)
{
    if (a.length != b.length || a.length == 0)
        return COMPARE(a.length, b.length);
    return a.data[0] != b.data[0] ? (uint8_t)a.data[0] - (uint8_t)b.data[0] : memcmp(a.data, b.data, a.length);
}

ptrdiff_t jsonb_find(Jsonb object, Text key)
{
    for (size_t count = jsonb_count(object), low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = key_order(item_at(object, 2 * count, middle), key);
        if (order == 0)
            return (ptrdiff_t)middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

int jsonb_compare(Jsonb a, Jsonb b)
{
    JsonKind kind = jsonb_kind(a);
    if (kind != jsonb_kind(b))
        return COMPARE(kind, jsonb_kind(b));
    if (kind == JSON_NUMBER)
        return numeric_compare(jsonb_number(a), jsonb_number(b));
    if (kind < JSON_ARRAY)
        return text_compare(a, b);
    stack_check();
    int order = COMPARE(jsonb_count(a), jsonb_count(b));
    for (size_t i = 0; order == 0 && i < jsonb_count(a); i++) {
        order = kind == JSON_OBJECT ? text_compare(jsonb_key(a, i), jsonb_key(b, i)) : 0;
        order = order ? order : jsonb_compare(jsonb_at(a, i), jsonb_at(b, i));
    }
    return order;
}

uint64_t jsonb_hash(Jsonb document)
{
    JsonKind kind = jsonb_kind(document);
    if (kind == JSON_NUMBER)
        return numeric_hash(jsonb_number(document));
    if (kind < JSON_ARRAY)
        return hash_bytes(document.data, document.length);
    stack_check();
    uint64_t hash = kind;
    for (size_t i = 0; i < jsonb_count(document); i++) {
        if (kind == JSON_OBJECT)
            hash = hash_combine(hash, hash_bytes(jsonb_key(document, i).data, jsonb_key(document, i).length));
        hash = hash_combine(hash, jsonb_hash(jsonb_at(document, i)));
    }
    return hash_int(hash);
}

static void print_line_start(size_t depth, Buffer *out)
{
    buffer_printf(out, "\n%*s", (int)(4 * depth), "");
}

static void print_at_depth(Jsonb document, bool pretty, size_t depth, Buffer *out)
{
    JsonKind kind = jsonb_kind(document);
    if (kind == JSON_STRING)
        return json_print_string(jsonb_string(document), out);
    if (kind == JSON_NUMBER)
        return numeric_print(jsonb_number(document), out);
    if (kind < JSON_ARRAY)
        return buffer_add_string(out, kind == JSON_NULL ? "null" : jsonb_boolean(document) ? "true" : "false");
    stack_check();
    buffer_add_char(out, kind == JSON_ARRAY ? '[' : '{');
    for (size_t i = 0; i < jsonb_count(document); i++) {
        if (i > 0)
            buffer_add(out, ", ", pretty ? 1 : 2);
        if (pretty)
            print_line_start(depth + 1, out);
        if (kind == JSON_OBJECT) {
            json_print_string(jsonb_key(document, i), out);
            buffer_add_string(out, ": ");
        }
        print_at_depth(jsonb_at(document, i), pretty, depth + 1, out);
    }
    if (pretty)
        print_line_start(depth, out);
    buffer_add_char(out, kind == JSON_ARRAY ? ']' : '}');
}

void jsonb_print(Jsonb document, bool pretty, Buffer *out)
{
    print_at_depth(document, pretty, 0, out);
}

void jsonb_add(JsonbBuilder *builder, Jsonb document)
{
    list_push(builder->bytes.arena, &builder->starts, builder->bytes.length);
    buffer_add_short(&builder->bytes, document);
}

INLINE void add_tagged(JsonbBuilder *builder, JsonKind kind, const void *bytes, size_t length)
{
    list_push(builder->bytes.arena, &builder->starts, builder->bytes.length);
    char *out = buffer_reserve(&builder->bytes, 1 + length);
    builder->bytes.length += 1 + length;
    *out = (char)kind;
    put_bytes(out + 1, (Text){bytes, length});
}

void jsonb_add_null(JsonbBuilder *builder)
{
    jsonb_add(builder, (Jsonb){0});
}

void jsonb_add_boolean(JsonbBuilder *builder, bool boolean)
{
    add_tagged(builder, JSON_BOOLEAN, &boolean, 1);
}

void jsonb_add_number(JsonbBuilder *builder, Numeric finite)
{
    if (numeric_form(finite) == NUMERIC_BIG) {
        add_tagged(builder, JSON_NUMBER, &finite.low, sizeof(finite.low));
        buffer_add_text(&builder->bytes, numeric_big_bytes(finite));
        return;
    }
    uint64_t sign = (uint64_t)((int64_t)finite.high >> 63);
    unsigned bits = finite.high != sign ? 64 + bit_length(finite.high ^ sign) : bit_length(finite.low ^ sign);
    add_tagged(builder, JSON_NUMBER, &finite, sizeof(finite));
    builder->bytes.length -= sizeof(finite) - (bits / 8 + 1);
}

void jsonb_add_string(JsonbBuilder *builder, Text string)
{
    add_tagged(builder, JSON_STRING, string.data, string.length);
}

void jsonb_add_key(JsonbBuilder *builder, Text key)
{
    jsonb_add(builder, key);
}

size_t jsonb_begin(JsonbBuilder *builder, JsonKind kind)
{
    add_tagged(builder, kind, NULL, 0);
    return builder->starts.count;
}

static Text open_item(const JsonbBuilder *builder, size_t index)
{
    size_t end = index + 1 < builder->starts.count ? builder->starts.items[index + 1] : builder->bytes.length;
    return (Text){builder->bytes.data + builder->starts.items[index], end - builder->starts.items[index]};
}

/* Of equal keys, the latest comes first. */
static int member_order(const void *left, const void *right, void *builder)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    int order = key_order(open_item(builder, a), open_item(builder, b));
    return order ? order : COMPARE(b, a);
}

static void sort_members(JsonbBuilder *builder, size_t *members, size_t count)
{
    enum { FEW = 16 };
    if (count > FEW)
        return qsort_r(members, count, sizeof(*members), member_order, builder);
    for (size_t i = 1; i < count; i++) {
        size_t member = members[i], at = i;
        for (; at > 0 && member_order(&member, &members[at - 1], builder) < 0; at--)
            members[at] = members[at - 1];
        members[at] = member;
    }
}

static char *lay_out_object(JsonbBuilder *builder, size_t opened, char *out)
{
    builder->members.count = 0;
    for (size_t i = opened; i < builder->starts.count; i += 2)
        list_push(builder->bytes.arena, &builder->members, i);
    size_t *members = builder->members.items, count = 0;
    sort_members(builder, members, builder->members.count);
    for (size_t i = 0; i < builder->members.count; i++)
        if (count == 0 || key_order(open_item(builder, members[i]), open_item(builder, members[count - 1])) != 0)
            members[count++] = members[i];
    builder->met_duplicate_key |= count < builder->members.count;

    char *ends = write_word(out, count), *items = ends + 2 * count * WORD, *next = items;
    for (size_t is_value = 0; is_value < 2; is_value++) {
        for (size_t i = 0; i < count; i++) {
            next = put_bytes(next, open_item(builder, members[i] + is_value));
            ends = write_word(ends, (size_t)(next - items));
        }
    }
    return next;
}

static char *lay_out_array(const JsonbBuilder *builder, size_t opened, size_t start, char *out)
{
    out = write_word(out, builder->starts.count - opened);
    for (size_t i = opened; i < builder->starts.count; i++)
        out = write_word(out, builder->starts.items[i] + open_item(builder, i).length - start);
    return put_bytes(out, (Text){builder->bytes.data + start, builder->bytes.length - start});
}

void jsonb_end(JsonbBuilder *builder, size_t opened)
{
    Buffer *bytes = &builder->bytes;
    size_t start = builder->starts.items[opened - 1] + 1;
    char *scratch = buffer_reserve(bytes, (builder->starts.count - opened + 1) * WORD + bytes->length - start);
    char *end = bytes->data[start - 1] == JSON_OBJECT ? lay_out_object(builder, opened, scratch)
                                                      : lay_out_array(builder, opened, start, scratch);
    memmove(bytes->data + start, scratch, (size_t)(end - scratch));
    bytes->length = start + (size_t)(end - scratch);
    builder->starts.count = opened;
}

void jsonb_builder_reset(JsonbBuilder *builder)
{
    builder->bytes.length = builder->starts.count = 0;
    builder->met_duplicate_key = false;
}

bool jsonb_finish(Context *cx, JsonbBuilder *builder, Value *result)
{
    assert(builder->starts.count == 1);
    Text document = buffer_text(&builder->bytes);
    jsonb_builder_reset(builder);
    if (document.length > TEXT_MAX_LENGTH)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "jsonb value exceeds the maximum of %d bytes",
                    TEXT_MAX_LENGTH);
    *result = value_text(text_copy(cx->arena, document));
    return true;
}
