#include "engine/sources/column_names.h"
#include "engine/base/name_map.h"
#include "engine/types/methods.h"
#include "engine/types/utf8.h"
#include <unicode/uchar.h>

static bool equal_in_any_case(Text a, Text b)
{
    size_t in_a = 0, in_b = 0;
    while (in_a < a.length && in_b < b.length)
        if (u_foldCase((UChar32)utf8_decode(a, &in_a), 0) != u_foldCase((UChar32)utf8_decode(b, &in_b), 0))
            return false;
    return in_a == a.length && in_b == b.length;
}

bool file_column_matches(const char *column, const char *name)
{
    return equal_in_any_case(text_of(column), text_of(name));
}

bool file_column_has_identifier(const char *column, const char *identifier, bool in_any_case)
{
    Text cut = utf8_clip(text_of(column), NAME_MAX_BYTES);
    return in_any_case ? equal_in_any_case(cut, text_of(identifier)) : text_equal(cut, text_of(identifier));
}

const char **column_names_distinct(Context *cx, const char *const *names, size_t count)
{
    const char **distinct = NEW_ARRAY(cx->arena, const char *, count);
    NameMap taken = {cx->arena};
    for (size_t i = 0; i < count; i++) {
        void **slot = names[i] ? name_map_slot(&taken, text_of(names[i])) : NULL;
        if (slot && !*slot)
            *slot = (void *)(distinct[i] = names[i]);
    }
    for (size_t i = 0; i < MIN(count, MOST_FILE_COLUMNS + 1); i++) {
        const char *stem = names[i] ? names[i] : format(cx, "_c%zu", i);
        for (size_t number = 1; !distinct[i]; number++) {
            const char *name = number == 1 ? stem : format(cx, "%s_%zu", stem, number);
            void **slot = name_map_slot(&taken, text_of(name));
            if (!*slot)
                *slot = (void *)(distinct[i] = name);
        }
    }
    for (size_t i = MOST_FILE_COLUMNS + 1; i < count; i++)
        distinct[i] = distinct[i] ? distinct[i] : "";
    return distinct;
}

int *column_fields_none(Arena *arena, size_t columns)
{
    return memset(arena_allocate(arena, columns * sizeof(int)), -1, columns * sizeof(int));
}

ptrdiff_t file_column_find(FieldList columns, size_t count, const char *name, size_t likely, const int *fields)
{
    for (size_t i = 0; i < count; i++) {
        size_t column = (likely + i) % count;
        if (fields[column] < 0 && strcmp(columns.items[column].name, name) == 0)
            return (ptrdiff_t)column;
    }
    for (size_t i = 0; i < count; i++)
        if (fields[i] < 0 && file_column_matches(columns.items[i].name, name))
            return (ptrdiff_t)i;
    return -1;
}

ptrdiff_t file_column_add(Context *cx, Dataset *dataset, FieldList *columns, const char *name)
{
    if (!dataset_check_width(cx, &dataset->spec, columns->count + 1, 1))
        return -1;
    list_push(&dataset->arena, columns, (Field){arena_string(&dataset->arena, name), &type_text, NO_TYPMOD});
    return (ptrdiff_t)columns->count - 1;
}
