#include "engine/sources/json/json_cells.h"
#include "engine/types/containers/array.h"

/* Evidence.kinds has a bit for each TokenKind of the values, and above those for each of their elements. */
#define KIND_BIT(kind) (1U << (kind))
enum { ELEMENT_SHIFT = 8, VALUE_KINDS = KIND_BIT(ELEMENT_SHIFT) - 1 };

enum { OF_STRINGS = CANDIDATES_ISO | CANDIDATES_PATTERNS | CANDIDATE_BIT(CANDIDATE_ANY_DATE) };

static unsigned kind_bit(TokenKind kind)
{
    return kind == TOKEN_NULL ? 0 : KIND_BIT(kind == TOKEN_ESCAPED_STRING ? TOKEN_STRING : kind);
}

Evidence json_evidence_start(const Spelling *spelling)
{
    return evidence_start(candidates_for(spelling) & (CANDIDATE_BIT(CANDIDATE_BOOL) | CANDIDATES_NUMBERS | OF_STRINGS));
}

Reading json_reading(const Evidence *evidence, const Spelling *spelling)
{
    bool is_array = (evidence->kinds & VALUE_KINDS) == KIND_BIT(TOKEN_ARRAY);
    unsigned kinds = is_array ? evidence->kinds >> ELEMENT_SHIFT : evidence->kinds & VALUE_KINDS;
    if ((kinds & (kinds - 1)) || kinds >= KIND_BIT(TOKEN_ARRAY))
        return (Reading){READ_DECLARED, &type_jsonb, NO_TYPMOD};
    Reading reading = evidence_reading(evidence, spelling);
    if (reading.kind == READ_TEXT)
        reading.kind = READ_UNDECIDED; /* a value of another kind would make it jsonb */
    if (is_array)
        reading.type = reading.type->array;
    return reading;
}

static bool keeps_json(const Type *type)
{
    return type == &type_jsonb || type == &type_json;
}

/* What a token means as the text of a value. */
static bool token_text(Context *cx, TokenKind kind, Text *text)
{
    if (kind != TOKEN_STRING && kind != TOKEN_ESCAPED_STRING)
        return true;
    *text = (Text){text->data + 1, text->length - 2};
    return kind == TOKEN_STRING || json_unescape(cx, *text, text);
}

/* A string is never taken for a number or a boolean. */
static void observe_kinds(Evidence *evidence, unsigned kinds, unsigned shift)
{
    evidence->kinds |= (uint16_t)(kinds << shift);
    if (kinds & KIND_BIT(TOKEN_STRING))
        evidence->alive &= OF_STRINGS;
    if (kinds & KIND_BIT(TOKEN_NUMBER))
        evidence->alive &= CANDIDATES_NUMBERS;
}

/* Calls for each element of a valid array in turn. `at` starts at its bracket. */
static bool next_element(const char **at, TokenKind *kind, Text *text)
{
    *at = json_skip_spaces(*at);
    if (**at == ']')
        return false;
    const char *start = *at = json_skip_spaces(*at + 1);
    bool has_one = json_skip_value(at, kind);
    *text = (Text){start, (size_t)(*at - start)};
    return has_one;
}

static bool observe_elements(Context *cx, Evidence *evidence, const Spelling *spelling, const char *at)
{
    TokenKind kind;
    for (Text text; next_element(&at, &kind, &text);) {
        observe_kinds(evidence, kind_bit(kind), ELEMENT_SHIFT);
        if (kind == TOKEN_NULL || kind >= TOKEN_ARRAY || !evidence->alive)
            continue;
        if (!token_text(cx, kind, &text))
            return false;
        evidence_observe(evidence, spelling, text);
    }
    return true;
}

/* A declared array may also be a string that holds its text form. */
static bool decode_array(Context *cx, const Reading *reading, TokenKind kind, Text text, DatumList *items, Value *array)
{
    if (kind != TOKEN_ARRAY)
        return token_text(cx, kind, &text) && reading->type->input(cx, reading->type, reading->typmod, text, array);
    Reading of_element = *reading;
    of_element.type = reading->type->element;
    items->count = 0;
    for (const char *at = text.data; next_element(&at, &kind, &text);) {
        Datum item = DATUM_NULL;
        if (kind != TOKEN_NULL && !((keeps_json(of_element.type) || token_text(cx, kind, &text)) &&
                                    cell_decode(cx, &of_element, text, &item)))
            return false;
        list_push(cx->arena, items, item);
    }
    return array_make_list(cx, of_element.type, items->items, items->count, array);
}

static bool decode_arrays(Context *cx, const Reading *reading, const Slices *cells, const uint8_t *kinds,
                          Misfits *misfits, Vector *vector)
{
    Value *values = NEW_ARRAY(cx->arena, Value, cells->count);
    uint8_t *nulls = NEW_ARRAY(cx->arena, uint8_t, cells->count);
    DatumList items = {0};
    for (size_t row = 0; row < cells->count; row++) {
        Error earlier = cx->error;
        nulls[row] = kinds[row] == TOKEN_NULL;
        if (nulls[row] || decode_array(cx, reading, kinds[row], cell_text(cells, row), &items, &values[row]))
            continue;
        nulls[row] = true;
        if (!misfits_add(cx, misfits, &earlier, row, cell_text(cells, row)))
            return false;
    }
    *vector = vector_from_values(cx->arena, reading->type, values, nulls, cells->count);
    return true;
}

static bool unquote_strings(Context *cx, char *base, JsonCells *cells, size_t count, unsigned kinds, Misfits *misfits)
{
    for (size_t row = 0; row < count; row++) {
        uint32_t is_string = cells->kinds[row] == TOKEN_STRING || cells->kinds[row] == TOKEN_ESCAPED_STRING;
        cells->starts[row] += is_string;
        cells->lengths[row] -= 2 * is_string;
    }
    for (size_t row = 0; (kinds & KIND_BIT(TOKEN_ESCAPED_STRING)) && row < count; row++) {
        Text escaped = {base + cells->starts[row], cells->lengths[row]}, text;
        if (cells->kinds[row] != TOKEN_ESCAPED_STRING)
            continue;
        if (!json_unescape(cx, escaped, &text)) {
            *misfits = (Misfits){.first = row, .first_text = escaped};
            return false;
        }
        memmove(base + cells->starts[row], text.data, text.length);
        cells->lengths[row] = (uint32_t)text.length;
    }
    return true;
}

/* Shows the evidence the kinds, and the elements of arrays. Clears *stands if that is enough to refute the reading. */
static bool observe_structure(Context *cx, const Reading *reading, const Slices *slices, const uint8_t *kinds,
                              unsigned present, Misfits *misfits, bool *stands)
{
    for (TokenKind kind = TOKEN_NULL; kind <= TOKEN_OBJECT; kind++)
        observe_kinds(misfits->evidence, present & KIND_BIT(kind) ? kind_bit(kind) : 0, 0);
    for (size_t row = 0; (present & KIND_BIT(TOKEN_ARRAY)) && row < slices->count; row++) {
        misfits->first = row;
        if (kinds[row] == TOKEN_ARRAY &&
            !observe_elements(cx, misfits->evidence, reading->spelling, cell_text(slices, row).data))
            return false;
    }
    Reading revised = json_reading(misfits->evidence, reading->spelling);
    *stands = readings_agree(reading, &revised);
    return true;
}

bool json_cells_decode(Context *cx, const Reading *reading, char *base, JsonCells *cells, size_t count,
                       Misfits *misfits, Decoded *decoded)
{
    uint8_t *nulls = arena_lanes(cx->arena, count);
    unsigned present = 0;
    for (size_t row = 0; row < count; row++) {
        nulls[row] = cells->kinds[row] == TOKEN_NULL;
        cells->starts[row] = nulls[row] ? 0 : cells->starts[row];
        cells->lengths[row] = nulls[row] ? 0 : cells->lengths[row];
        present |= KIND_BIT(cells->kinds[row]);
    }
    Slices slices = {base, cells->starts, cells->lengths, present & KIND_BIT(TOKEN_NULL) ? nulls : NULL, count};
    bool stands = true;
    if (reading_is_final(reading))
        misfits->evidence = NULL;
    if (misfits->evidence && !observe_structure(cx, reading, &slices, cells->kinds, present, misfits, &stands))
        return false;
    if (!stands)
        return true;
    if (reading->type->category == 'A')
        return decode_arrays(cx, reading, &slices, cells->kinds, misfits, &decoded->vector);
    if (!keeps_json(reading->type) && !unquote_strings(cx, base, cells, count, present, misfits))
        return false;
    if (!reading_is_text(reading))
        return cells_decode(cx, reading, &slices, misfits, &decoded->vector);
    if (misfits->evidence)
        cells_observe(misfits->evidence, reading->spelling, &slices);
    decoded->cells = slices;
    return true;
}
