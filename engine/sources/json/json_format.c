#include "engine/sources/json/json_format.h"
#include "engine/base/name_map.h"
#include "engine/base/parallel.h"
#include "engine/sources/json/json_cells.h"
#include "engine/types/utf8.h"
#include "engine/vector/string_table.h"

/* A TextFile's shape is one of these. */
static const bool in_array = true, in_sequence = false;

/* Records mostly have the same keys in the same order, so each key remembers which one followed it last. */
typedef struct Key {
    Text written; /* from its quote to the start of its value, as it last was */
    struct Key *successor;
    JsonCells *cells; /* NULL if no task wants its values */
    size_t task, last_record;
} Key;

typedef struct JsonReader {
    TextReader text;
    NameMap keys; /* its arena is NULL until the first rows */
    Key before_first;
    LIST(JsonCells *) cells; /* for each task */
    LIST(Key *) new_keys;    /* of new columns, until a whole record has had them */
    size_t records;          /* that have been tried */
    size_t position;         /* in the window: of the next record, or of the blanks before it */
    bool needs_more;
    uint32_t row_starts[MOST_CELLS];
} JsonReader;

static bool is_array(const TextFile *file)
{
    return *(const bool *)file->shape;
}

static void begin_reading(JsonReader *reader)
{
    TextReader *text = &reader->text;
    reader->keys.arena = text->arena;
    for (size_t i = 0; i < text->tasks.count; i++)
        list_push(text->arena, &reader->cells, NEW(text->arena, JsonCells));
    if (!text->spec->declared.count)
        for (size_t c = 0; c < text->table->columns.count; c++)
            *name_map_slot(&reader->keys, text_of(text->table->columns.items[c].name)) = NEW(text->arena, Key);
    for (size_t i = 0; i < text->tasks.count; i++)
        *name_map_slot(&reader->keys, text_of(text->tasks.items[i].column.name)) =
            MAKE(text->arena, Key, .cells = reader->cells.items[i]);
}

/* A key that is no column's exact name is a new column, a declared one in another letter case, or of no interest. */
static Key *add_key(JsonReader *reader, Context *cx, Text name)
{
    TextReader *text = &reader->text;
    Key *key = NEW(text->arena, Key);
    const char *own_name = text_string(text->arena, name);
    *name_map_slot(&reader->keys, (Text){own_name, name.length}) = key;
    for (size_t i = 0; text->spec->declared.count && utf8_valid_prefix(name) == name.length && i < text->tasks.count;
         i++)
        if (file_column_matches(text->tasks.items[i].column.name, own_name))
            key->cells = reader->cells.items[i];
    if (!text->discovery)
        return key;
    Evidence evidence = json_evidence_start(text->table->spelling);
    bool infer = utf8_valid_prefix(name) == name.length && dataset_needs_type(text->discovery, own_name);
    key->cells = NEW(text->arena, JsonCells);
    key->task = text->tasks.count;
    list_push(text->arena, &reader->cells, key->cells);
    list_push(text->arena, &reader->new_keys, key);
    list_push(
        text->arena, &text->tasks,
        (ColumnTask){NEW_COLUMN, false, infer, {own_name, evidence, json_reading(&evidence, text->table->spelling)}});
    return dataset_check_width(cx, text->spec, reader->keys.count, 0) ? key : NULL;
}

typedef enum { PARSED, MALFORMED, FAILED } Parse;

static Parse read_key(JsonReader *reader, Context *cx, const char **at, Key **key)
{
    const char *start = *at;
    TokenKind kind;
    if (!json_skip_string(at, &kind))
        return MALFORMED;
    Text name = {start + 1, (size_t)(*at - start) - 2};
    if (*(*at = json_skip_spaces(*at)) != ':')
        return MALFORMED;
    *at = json_skip_spaces(*at + 1);
    Context scratch = context_fork(cx, reader->text.batch_arena);
    if (kind == TOKEN_ESCAPED_STRING && !json_unescape(&scratch, name, &name))
        return MALFORMED;
    name = name.length ? name : TEXT("_c0");
    *key = name_map_get(&reader->keys, name);
    if (!*key && !(*key = add_key(reader, cx, name)))
        return FAILED;
    size_t length = (size_t)(*at - start);
    if (!(*key)->written.data && length <= WINDOW_MARGIN)
        (*key)->written = (Text){memcpy(arena_lanes(reader->text.arena, length), start, length), length};
    return PARSED;
}

INLINE bool is_written_at(const Key *key, const char *at)
{
    const Text written = key->written;
    if (written.length < sizeof(uint64_t))
        return written.length && (load_word(at) ^ load_word(written.data)) << (64 - 8 * written.length) == 0;
    size_t last = written.length - sizeof(uint64_t);
    uint64_t difference = load_word(at + last) ^ load_word(written.data + last);
    for (size_t i = 0; i < last; i += sizeof(uint64_t))
        difference |= load_word(at + i) ^ load_word(written.data + i);
    return difference == 0;
}

/* Notes the place of each wanted value as this row of its cells. */
static Parse read_record(JsonReader *reader, Context *cx, const char **at, size_t row)
{
    const char *base = reader->text.window.data;
    size_t record = ++reader->records;
    if (**at != '{')
        return MALFORMED;
    *at = json_skip_spaces(*at + 1);
    Key *previous = &reader->before_first;
    for (bool has_more = **at != '}'; has_more;) {
        Key *key = previous->successor;
        Parse parse;
        if (LIKELY(key && is_written_at(key, *at)))
            *at = json_skip_spaces(*at + key->written.length);
        else if ((parse = read_key(reader, cx, at, &key)) != PARSED)
            return parse;
        previous = previous->successor = key;
        key->last_record = record;
        const char *start = *at;
        TokenKind kind;
        if (!json_skip_value(at, &kind))
            return MALFORMED;
        if (key->cells) {
            key->cells->starts[row] = (uint32_t)(start - base);
            key->cells->lengths[row] = (uint32_t)(*at - start);
            key->cells->kinds[row] = (uint8_t)kind;
        }
        *at = json_skip_spaces(*at);
        has_more = **at == ',';
        if (has_more)
            *at = json_skip_spaces(*at + 1);
    }
    return **at == '}' && ++*at ? PARSED : MALFORMED;
}

/* Moves past what follows a record, up to the next. A closing bracket must be the last thing in the file. */
static bool skip_separator(const Window *window, bool is_array, const char **at)
{
    *at = json_skip_spaces(*at);
    if (is_array && **at == ',' && *(*at = json_skip_spaces(*at + 1)) != ']')
        return *at < window->data + window->length;
    if (!is_array || **at != ']')
        return !is_array;
    *at = json_skip_spaces(*at + 1);
    return window->at_end && *at == window->data + window->length;
}

static void confirm_new_keys(JsonReader *reader)
{
    for (size_t i = reader->new_keys.count; i-- > 0;) {
        if (reader->new_keys.items[i]->last_record == reader->records) {
            reader->text.tasks.items[reader->new_keys.items[i]->task].is_present = true;
            reader->new_keys.items[i] = reader->new_keys.items[--reader->new_keys.count];
        }
    }
}

static const char *describe_fault(Context *cx, const Window *window, const char *start, const char *at)
{
    const char *end = window->data + window->length;
    if (at == end)
        return "the JSON text ends too early";
    if (at == start)
        return "expected a JSON object";
    Text found = utf8_clip(text_excerpt((Text){at, strcspn(at, "\r\n")}), 20);
    return found.length ? format(cx, "invalid JSON at \"%.*s\"", TEXT_ARGS(found))
                        : "invalid JSON at the end of a line";
}

/* Fails or, if the mode allows, moves to the next line. An array has no lines to go by. */
static bool handle_fault(JsonReader *reader, Context *cx, const char *at, size_t *count)
{
    TextReader *text = &reader->text;
    const Window *window = &text->window;
    const char *start = window->data + reader->position, *end = window->data + window->length;
    const char *line_end = memchr(start, '\n', (size_t)(end - start));
    ReadMode mode = text->spec->options.mode;
    if (mode == MODE_FAILFAST || is_array(text->file)) {
        if (!text_reader_check_encoding(text, cx, (size_t)(at - window->data) + (at < end && *at == '\0')))
            return false;
        (void)error_set(
            cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, .message = describe_fault(cx, window, start, at),
            .detail = format(cx, "The record is: %.*s",
                             TEXT_ARGS(text_excerpt((Text){start, (size_t)((line_end ? line_end : end) - start)}))),
            .hint = is_array(text->file)
                        ? NULL
                        : "The option mode, as 'permissive' or 'dropmalformed', reads past such lines.");
        return text_reader_blame(text, cx, reader->position, NULL);
    }
    reader->needs_more = !line_end && !window->at_end;
    if (reader->needs_more)
        return true;
    Tally *repairs = &text->outcome.repairs;
    text_reader_note(text, repairs, 1, reader->position, repairs->count ? "" : describe_fault(cx, window, start, at));
    reader->position = (size_t)((line_end ? line_end : end) - window->data);
    *count += mode == MODE_PERMISSIVE;
    return true;
}

static bool find_record(JsonReader *reader, Context *cx, size_t *count)
{
    enum { LONGEST_TOKEN = 16 }; /* that can look wrong only because it is cut short */
    TextReader *text = &reader->text;
    const Window *window = &text->window;
    const char *at = json_skip_spaces(window->data + reader->position), *end = window->data + window->length;
    reader->row_starts[*count] = (uint32_t)(reader->position = (size_t)(at - window->data));
    text->outcome.end = window->offset + reader->position;
    reader->needs_more = at == end && !window->at_end;
    text->is_done = at == end ? window->at_end : text->outcome.end >= text->range.piece.limit;
    if (reader->needs_more || text->is_done)
        return true;
    Parse parse = read_record(reader, cx, &at, *count);
    if (parse == PARSED && skip_separator(window, is_array(text->file), &at)) {
        confirm_new_keys(reader);
        reader->position = (size_t)(at - window->data);
        ++*count;
        return true;
    }
    for (size_t i = 0; i < reader->cells.count; i++)
        reader->cells.items[i]->kinds[*count] = TOKEN_NULL;
    reader->needs_more = end - at < LONGEST_TOKEN && !window->at_end;
    return parse != FAILED && (reader->needs_more || handle_fault(reader, cx, at, count));
}

static bool find_rows(TextReader *text, Context *cx, size_t most, size_t *count)
{
    JsonReader *reader = (JsonReader *)text;
    Window *window = &text->window;
    if (!reader->keys.arena)
        begin_reading(reader);
    if (reader->needs_more) {
        if (!window_advance(cx, window, reader->position))
            return false;
        reader->position = 0;
        reader->needs_more = false;
    }
    for (size_t i = 0; i < reader->cells.count; i++)
        memset(reader->cells.items[i]->kinds, TOKEN_NULL, most);
    size_t start = reader->position;
    while (*count < most && !reader->needs_more && !text->is_done)
        if (!find_record(reader, cx, count))
            return false;
    Text read = {window->data + start, reader->position - start};
    return utf8_valid_prefix(read) == read.length || text_reader_check_encoding(text, cx, reader->position);
}

static size_t row_start(const TextReader *text, size_t row)
{
    return ((const JsonReader *)text)->row_starts[row];
}

static bool decode(TextReader *text, Context *cx, size_t index, size_t count, Misfits *misfits, Decoded *decoded)
{
    ColumnTask *task = &text->tasks.items[index];
    return json_cells_decode(cx, &task->column.reading, text->window.data, ((JsonReader *)text)->cells.items[index],
                             count, misfits, decoded);
}

/* Whether nothing but whole records follows, as far as the probe goes. */
static bool records_follow(const Window *window, bool is_array, const char *at)
{
    enum { PROBE_BYTES = 16 << 10 };
    const char *end = window->data + window->length, *stop = at + MIN(end - at, PROBE_BYTES);
    TokenKind kind;
    while (at < stop)
        if (*at != '{' || !json_skip_value(&at, &kind) || !skip_separator(window, is_array, &at))
            return end - at < WINDOW_MARGIN && !window->at_end;
    return true;
}

/* A record starts with a brace: in an array, after a comma, and otherwise first on its line. */
static bool guess_start(Context *cx, const TextFile *file, Range *range)
{
    enum { LOOK_BACK = 64, MOST_TRIES = 200 };
    Window window;
    if (!window_open(cx, &window, &file->content, range->piece.start - LOOK_BACK, WINDOW_BYTES))
        return false;
    const char *end = window.data + window.length, *at = window.data;
    for (size_t tries = 0; tries < MOST_TRIES && (at = memchr(at, is_array(file) ? ',' : '\n', (size_t)(end - at)));) {
        at = json_skip_spaces(at + 1);
        if (*at != '{' || at < window.data + LOOK_BACK)
            continue;
        bool is_likely = records_follow(&window, is_array(file), at);
        if (tries++ == 0 || is_likely)
            range->piece.start = window.offset + (size_t)(at - window.data);
        if (is_likely)
            break;
    }
    return true;
}

/* Passes over blanks, across windows, and returns what follows them; 0 at the end or after an error. */
static char skip_leading_spaces(Context *cx, Window *window, size_t *position)
{
    while ((*position = (size_t)(json_skip_spaces(window->data + *position) - window->data)) == window->length &&
           !window->at_end) {
        if (!window_advance(cx, window, *position))
            return '\0';
        *position = 0;
    }
    return window->data[*position];
}

static bool sniff_content(Context *cx, TextFile *file)
{
    enum { FIRST_BYTES = 256 };
    Window window;
    size_t position = 0;
    if (!content_detect(cx, &file->content) || !window_open(cx, &window, &file->content, 0, FIRST_BYTES))
        return false;
    file->shape = skip_leading_spaces(cx, &window, &position) == '[' ? &in_array : &in_sequence;
    position += is_array(file);
    if (is_array(file) && skip_leading_spaces(cx, &window, &position) == ']') {
        position++;
        file->shape = &in_sequence;
    } else if (is_array(file) && position == window.length && !cx->error.sqlstate) {
        return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "the JSON text of file \"%s\" ends too early",
                    file->content.file->name);
    }
    file->start = window.offset + position;
    return !cx->error.sqlstate;
}

static bool sniff_file(Context *cx, void *files, size_t index)
{
    Context scratch = context_fork(cx, arena_child(cx->arena));
    bool succeeded = sniff_content(&scratch, (TextFile *)files + index) || error_store(cx, &scratch.error);
    arena_free(scratch.arena);
    return succeeded;
}

static bool begin_table(Context *cx, Dataset *dataset, TextTable *table)
{
    return parallel_for(cx, dataset->spec.files.count, sniff_file, table->files) &&
           text_table_sample(cx, dataset, table);
}

static bool describe(Context *cx, Dataset *dataset, const DatasetNeeds *needs, SegmentList **kept)
{
    static const TextFormat format = {sizeof(JsonReader), begin_table, json_reading, guess_start,
                                      find_rows,          decode,      row_start};
    return text_table_describe(cx, &format, dataset, needs, kept);
}

const FileFormat json_format = {"json", describe, text_table_open};
