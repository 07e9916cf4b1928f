#include "engine/parser/build.h"
#include "engine/types/number_text.h"
#include <ctype.h>

const char *joined_names(Parser *parser, IdentifierList parts)
{
    Buffer out = {parser->cx->arena};
    for (size_t i = 0; i < parts.count; i++)
        buffer_printf(&out, "%s%s", i ? "." : "", parts.items[i].text);
    return buffer_string(&out);
}

QualifiedName build_name(Parser *parser, IdentifierList parts)
{
    const Identifier *last = &parts.items[parts.count - 1];
    if (parts.count > 3)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, parts.items[0].position,
                    "improper qualified name (too many dotted names): %s", joined_names(parser, parts));
    return (QualifiedName){parts.count > 2 ? last[-2].text : NULL, parts.count > 1 ? last[-1].text : NULL, last->text,
                           parts.items[0].position};
}

QualifiedName build_stepped_name(Parser *parser, Identifier first, StepList steps)
{
    IdentifierList parts = {0};
    PUSH(parts, first);
    for (size_t i = 0; i < steps.count; i++) {
        if (steps.items[i]->kind == STEP_FIELD)
            PUSH(parts, steps.items[i]->field);
        else
            parser_fail_near(parser, "syntax error", steps.items[i]->span);
    }
    return build_name(parser, parts);
}

StringList name_texts(Parser *parser, IdentifierList names)
{
    StringList texts = {0};
    for (size_t i = 0; i < names.count; i++)
        PUSH(texts, names.items[i].text);
    return texts;
}

const char *upper_case(Parser *parser, const char *text)
{
    char *upper = arena_string(parser->cx->arena, text);
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

/* A modifier may also be written as a string or a name, though every type wants an integer. */
static int64_t modifier_value(Parser *parser, const Expr *modifier)
{
    const UnresolvedExpr *node = modifier->unresolved;
    bool is_literal = node->kind == UNRESOLVED_LITERAL;
    if (is_literal && node->literal.kind == LITERAL_INTEGER)
        return node->literal.integer;
    int64_t value = 0;
    Text text = is_literal                                                  ? node->literal.text
                : node->kind == UNRESOLVED_COLUMN && node->parts.count == 1 ? text_of(node->parts.items[0].text)
                                                                            : (Text){0};
    if (!text.data)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, modifier->position,
                    "type modifiers must be simple constants or identifiers");
    else if (int_parse(text_trim(text), &value) != PARSE_OK)
        parser_fail(parser, SQLSTATE_INVALID_TEXT_REPRESENTATION, modifier->position,
                    "invalid input syntax for type integer: \"%.*s\"", TEXT_ARGS(text));
    return value;
}

TypeName *build_type(Parser *parser, QualifiedName name, ExprList modifiers)
{
    TypeName *type = NODE(TypeName, name);
    for (size_t i = 0; i < modifiers.count; i++)
        PUSH(type->modifiers, modifier_value(parser, modifiers.items[i]));
    return type;
}

TypeName *build_named_type(Parser *parser, IdentifierList parts, ExprList modifiers, Span span)
{
    QualifiedName name = build_name(parser, parts);
    note_mention(parser, MENTION_TYPE, name, span);
    return build_type(parser, name, modifiers);
}

TypeName *system_type(Parser *parser, const char *name, Span span)
{
    return NODE(TypeName, system_name(name, span));
}

TypeName *float_type(Parser *parser, int64_t bits, Span span)
{
    enum { FLOAT4_BITS = 24, FLOAT8_BITS = 53 };
    if (bits < 1 || bits > FLOAT8_BITS)
        parser_fail(parser, SQLSTATE_INVALID_PARAMETER_VALUE, span.position, "precision for type float must be %s",
                    bits < 1 ? "at least 1 bit" : "less than 54 bits");
    return system_type(parser, bits <= FLOAT4_BITS ? "float4" : "float8", span);
}

TypeName *time_type(Parser *parser, const char *name, bool with_zone, int64_t precision, Span span)
{
    TypeName *type = system_type(parser, with_zone ? format(parser->cx, "%stz", name) : name, span);
    if (precision != NO_PRECISION)
        PUSH(type->modifiers, precision);
    return type;
}

TypeName *interval_type(Parser *parser, int fields, int64_t precision, Span span)
{
    TypeName *type = system_type(parser, "interval", span);
    PUSH(type->modifiers, fields);
    if (precision != NO_PRECISION)
        PUSH(type->modifiers, precision);
    return type;
}

TypeName *with_default_length(Parser *parser, TypeName *type)
{
    bool is_varying = strncmp(type->name.name, "var", 3) == 0;
    if (!is_varying && !type->modifiers.count)
        PUSH(type->modifiers, 1);
    return type;
}
