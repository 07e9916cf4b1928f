#include "engine/system/names.h"
#include "engine/analyzer/analyzer.h"
#include "engine/catalog/domains.h"
#include "engine/types/digits.h"
#include "engine/types/utf8.h"
#include <ctype.h>

/* NULL if there is none, or its quote is not closed. */
static const char *take_part(Context *cx, Text *text)
{
    Buffer part = {cx->arena};
    *text = text_trim(*text);
    bool is_quoted = take_char(text, '"'), is_closed = !is_quoted;
    while (text->length) {
        char c = text->data[0];
        if (!is_quoted && (c == '.' || isspace((unsigned char)c)))
            break;
        take_char(text, c);
        if (is_quoted && c == '"' && (is_closed = !take_char(text, '"')))
            break;
        buffer_add_char(&part, is_quoted ? c : (char)tolower((unsigned char)c));
    }
    *text = text_trim(*text);
    return is_closed && part.length ? text_string(cx->arena, utf8_clip(buffer_text(&part), MAX_NAME_BYTES)) : NULL;
}

bool name_parse(Context *cx, Text text, CatalogName *name)
{
    *name = (CatalogName){0};
    size_t count = 0;
    do {
        name->schema = name->name;
        name->name = take_part(cx, &text);
        count++;
    } while (name->name && take_char(&text, '.'));
    if (!name->name || text.length)
        return fail(cx, SQLSTATE_INVALID_NAME, "invalid name syntax");
    return count <= 3 || fail(cx, SQLSTATE_SYNTAX_ERROR, "improper qualified name (too many dotted names)");
}

const CatalogEntry *relation_of_text(Context *cx, Text text)
{
    CatalogName name;
    if (!name_parse(cx, text, &name))
        return NULL;
    const CatalogEntry *type = catalog_find(cx, NAMES_RELATION, &name) ? NULL : catalog_find(cx, NAMES_TYPE, &name);
    return type && type->kind == ENTRY_COMPOSITE ? type : catalog_require_relation(cx, &name);
}

bool type_of_text(Context *cx, Text text, Field *type)
{
    const TypeName *name = parse_type_name(cx, text);
    if (name && analyze_type_name(cx, &(Analysis){0}, name, type))
        return true;
    cx->error.position = 0;
    return false;
}

const CatalogEntry *type_entry(Context *cx, const Type *type)
{
    const Type *named = type->element ? type->element : type;
    return named->oid >= FIRST_USER_OID || named->kind == 'c' ? catalog_get(cx, named->oid) : NULL;
}

const char *type_sql_name(Context *cx, const Type *type, int32_t typmod)
{
    const CatalogEntry *entry = type_entry(cx, type);
    if (!entry)
        return type_display_name(cx, type, typmod);
    return format(cx, "%s%s", catalog_sql_name(cx, entry), type->element ? "[]" : "");
}

const char *input_types_text(Context *cx, const CatalogEntry *function)
{
    Buffer out = {cx->arena};
    for (size_t i = 0; i < function->function.arguments.count; i++) {
        const FunctionArgument *argument = &function->function.arguments.items[i];
        if (argument_is_input(argument))
            buffer_printf(&out, "%s%s", out.length ? "," : "",
                          type_sql_name(cx, type_as_declared(cx, argument->type, argument->domain), NO_TYPMOD));
    }
    return buffer_string(&out);
}

const CatalogEntry *relation_entry(Context *cx, Oid oid)
{
    const CatalogEntry *entry = catalog_get(cx, oid);
    return entry && (entry_name_space(entry->kind) == NAMES_RELATION || entry->kind == ENTRY_COMPOSITE) ? entry : NULL;
}
