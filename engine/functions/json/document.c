#include "engine/functions/json/document.h"
#include "engine/base/byte_scan.h"
#include "engine/types/number_text.h"
#include "engine/vector/simd.h"

JsonKind json_kind(Json json)
{
    if (json.binary)
        return jsonb_kind(json.bytes);
    switch (json.bytes.data[0]) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case '"':
        return JSON_STRING;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOLEAN;
    default:
        return JSON_NUMBER;
    }
}

/* These rely on the text being valid, and on `at` lying inside a container. */
static const char *skip_string(const char *at, const char *end)
{
    for (at = json_plain_end(at + 1, end); *at != '"';)
        at = json_plain_end(at + 2, end);
    return at + 1;
}

static const char *skip_value(const char *at, const char *end)
{
    if (*at != '"' && *at != '[' && *at != '{') {
        while (*at != ',' && *at != ']' && *at != '}' && !json_is_space(*at))
            at++;
        return at;
    }
    size_t depth = 0;
    do {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at = *at == '"' ? skip_string(at, end) : at + 1;
    } while (depth > 0);
    return at;
}

static const char *skip_separators(const char *at)
{
    while (json_is_space(*at) || *at == ',' || *at == ':')
        at++;
    return at;
}

static bool next_in_text(JsonItems *items)
{
    Text text = items->container.bytes;
    const char *end = text_end(text), *at = skip_separators(text.data + MAX(items->next, 1));
    if (at + 1 == end)
        return false;
    if (text.data[0] == '{') {
        items->key = text_between(at + 1, skip_string(at, end) - 1);
        at = skip_separators(text_end(items->key) + 1);
    }
    items->value = (Json){text_between(at, skip_value(at, end))};
    items->next = (size_t)(text_end(items->value.bytes) - text.data);
    return true;
}

bool json_next(JsonItems *items)
{
    Jsonb container = items->container.bytes;
    if (!items->container.binary)
        return next_in_text(items);
    if (items->next == jsonb_count(container))
        return false;
    if (jsonb_kind(container) == JSON_OBJECT)
        items->key = jsonb_key(container, items->next);
    items->value = (Json){jsonb_at(container, items->next++), true};
    return true;
}

bool json_item_key(Context *cx, const JsonItems *items, Text *key)
{
    *key = items->key;
    return items->container.binary || json_unescape(cx, items->key, key);
}

size_t json_count(Json container)
{
    if (container.binary)
        return jsonb_count(container.bytes);
    size_t count = 0;
    for (JsonItems items = {container}; json_next(&items);)
        count++;
    return count;
}

/* Whether the string before a colon is this key. Neither has escapes. */
static inline bool key_precedes(Text object, size_t colon, Text key)
{
    size_t quote = colon - 1;
    while (object.data[quote] != '"')
        quote--;
    return quote > key.length && object.data[quote - key.length - 1] == '"' &&
           (key.length == 0 || same_bytes(object.data + quote - key.length, key.data, key.length));
}

/* Finds a member by visiting only the punctuation outside strings. False if the object has escapes. */
KERNEL(bool, find_plain_member, (Text object, Text key, Text *value), (object, key, value))
{
    size_t depth = 0, start = 0;
    uint64_t starts_quoted = 0;
    for (size_t at = 0; at < object.length; at += 64) {
#define EACH(byte) scan_bytes(isa, object.data + at, object.length - at, byte, byte)
        uint64_t quoted = EACH('"'), openers = EACH('[') | EACH('{'), closers = EACH(']') | EACH('}');
        uint64_t colons = EACH(':'), commas = EACH(',');
        if (EACH('\\'))
            return false;
#undef EACH
        for (size_t shift = 1; shift < 64; shift *= 2)
            quoted ^= quoted << shift;
        quoted ^= starts_quoted;
        starts_quoted = -(quoted >> 63);
        FOR_EACH_BIT (bit, (openers | closers | colons | commas) & ~quoted) {
            if (depth == 1 && (colons >> bit & 1)) {
                start = key_precedes(object, at + bit, key) ? at + bit + 1 : 0;
            } else if (depth == 1 && start && !(openers >> bit & 1)) {
                *value = (Text){object.data + start, at + bit - start};
            }
            depth += (openers >> bit & 1) - (closers >> bit & 1);
        }
    }
    return true;
}

bool json_take_member(Context *cx, Json *json, Text key, bool *found)
{
    *found = false;
    if (json_kind(*json) != JSON_OBJECT)
        return true;
    if (json->binary) {
        ptrdiff_t index = jsonb_find(json->bytes, key);
        *found = index >= 0;
        json->bytes = *found ? jsonb_at(json->bytes, (size_t)index) : json->bytes;
        return true;
    }
    Text plain = {0};
    if (json_plain_end(key.data, text_end(key)) == text_end(key) && find_plain_member(json->bytes, key, &plain)) {
        *found = plain.data != NULL;
        json->bytes = json_trim(plain);
        return true;
    }
    for (JsonItems items = {*json}; json_next(&items);) { /* the last of equal keys counts */
        Text candidate;
        if (items.key.length < key.length)
            continue;
        if (!json_item_key(cx, &items, &candidate))
            return false;
        if (text_equal(candidate, key)) {
            *json = items.value;
            *found = true;
        }
    }
    return true;
}

void json_take_element(Json *json, int64_t index, bool *found)
{
    *found = json_kind(*json) == JSON_ARRAY;
    index += *found && index < 0 ? (int64_t)json_count(*json) : 0;
    *found = *found && index >= 0 && (!json->binary || index < (int64_t)jsonb_count(json->bytes));
    JsonItems items = {*json, json->binary ? (size_t)index : 0};
    for (int64_t left = json->binary ? 0 : index; *found && left >= 0; left--)
        *found = json_next(&items);
    *json = items.value;
}

bool json_path_index(Text step, int64_t *index)
{
    while (step.length && json_is_space(step.data[0]))
        step = text_after(step, 1);
    return int_parse(step, index) == PARSE_OK && *index == (int32_t)*index;
}

Text json_spelled(Arena *arena, Json json)
{
    if (!json.binary)
        return json.bytes;
    Buffer out = {arena};
    jsonb_print(json.bytes, false, &out);
    return buffer_text(&out);
}

bool json_as_text(Context *cx, Json json, Datum *text)
{
    JsonKind kind = json_kind(json);
    *text = (Datum){.is_null = kind == JSON_NULL};
    if (kind == JSON_STRING && !json.binary)
        return json_unescape(cx, (Text){json.bytes.data + 1, json.bytes.length - 2}, &text->value.text);
    if (kind != JSON_NULL)
        text->value.text = kind == JSON_STRING ? jsonb_string(json.bytes) : json_spelled(cx->arena, json);
    return true;
}

JsonbBuilder *call_builder(Call *call)
{
    if (!call->memo)
        call->memo = MAKE(call->memo_arena, JsonbBuilder, {call->memo_arena});
    jsonb_builder_reset(call->memo);
    return call->memo;
}
