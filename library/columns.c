#include "engine/parser/parser.h"
#include "library/frames.h"

typedef struct Recipe Recipe;
typedef const char *(*Spelling)(Context *cx, const Recipe *recipe);

struct Recipe {
    catalpa_session *owner;
    Spelling spell;
    const char *text, *qualifier;
    catalpa_columns operands;
    Value number;
    const char *alias;
    bool descending;
    catalpa_column *made;
};

static bool make_column(Context *cx, void *argument)
{
    Recipe *recipe = argument;
    for (size_t i = 0; i < recipe->operands.count; i++)
        if (!recipe->operands.items[i])
            return false;
    const char *sql = recipe->spell(cx, recipe), *alias = sql && recipe->alias ? quoted_name(cx, recipe->alias) : NULL;
    if (!sql || (recipe->alias && !alias))
        return false;
    Arena *arena = &recipe->owner->built;
    recipe->made = MAKE(arena, catalpa_column, recipe->owner, arena_string(arena, sql),
                        alias ? arena_string(arena, alias) : NULL, recipe->descending);
    return true;
}

static catalpa_column *make(Recipe recipe)
{
    if (!recipe.owner && recipe.operands.count && recipe.operands.items[0])
        recipe.owner = recipe.operands.items[0]->owner;
    return library_call(recipe.owner, make_column, &recipe) ? recipe.made : NULL;
}

const char *columns_sql(Context *cx, catalpa_columns columns, ListStyle style)
{
    Buffer sql = {cx->arena};
    for (size_t i = 0; i < columns.count; i++) {
        const catalpa_column *column = columns.items[i];
        if (!column)
            return NULL;
        if (column->descending && style != LIST_SORTED)
            return fail_null(cx, SQLSTATE_SYNTAX_ERROR, "a descending column is only for sorting");
        buffer_printf(&sql, "%s%s%s", i ? ", " : "", column->sql, column->descending ? " DESC" : "");
        if (style == LIST_NAMED && column->alias)
            buffer_printf(&sql, " AS %s", column->alias);
    }
    return buffer_string(&sql);
}

static const char *operand(const Recipe *recipe, size_t i)
{
    return recipe->operands.items[i]->sql;
}

static const char *spell_name(Context *cx, const Recipe *recipe)
{
    const char *name = recipe->text && strcmp(recipe->text, "*") == 0 ? "*" : quoted_name(cx, recipe->text);
    if (!name || !recipe->qualifier)
        return name;
    const char *table = quoted_name(cx, recipe->qualifier);
    return table ? format(cx, "%s.%s", table, name) : NULL;
}

catalpa_column *catalpa_col(catalpa_session *session, const char *name)
{
    return catalpa_col_of(session, NULL, name);
}

catalpa_column *catalpa_col_of(catalpa_session *session, const char *table, const char *name)
{
    return make((Recipe){session, spell_name, name, table});
}

static const char *spell_int(Context *cx, const Recipe *recipe)
{
    return format(cx, "(%lld)", (long long)recipe->number.integer);
}

catalpa_column *catalpa_int(catalpa_session *session, int64_t value)
{
    return make((Recipe){session, spell_int, .number = value_int(value)});
}

static const char *spell_double(Context *cx, const Recipe *recipe)
{
    Context exact = *cx;
    exact.formatting = NULL; /* whatever extra_float_digits says */
    Buffer digits = {cx->arena};
    return type_float8.output(&exact, &type_float8, recipe->number, &digits)
               ? format(cx, "'%s'::float8", buffer_string(&digits))
               : NULL;
}

catalpa_column *catalpa_double(catalpa_session *session, double value)
{
    return make((Recipe){session, spell_double, .number = value_float(value)});
}

catalpa_column *catalpa_bool(catalpa_session *session, bool value)
{
    return catalpa_expr(session, value ? "true" : "false");
}

static const char *spell_string(Context *cx, const Recipe *recipe)
{
    if (!recipe->text || !check_text(cx, recipe->text))
        return recipe->text ? NULL : "NULL";
    Buffer quoted = {cx->arena};
    buffer_add_string(&quoted, "E'");
    for (const char *c = recipe->text; *c; c++) {
        if (*c == '\'' || *c == '\\')
            buffer_add_char(&quoted, *c);
        buffer_add_char(&quoted, *c);
    }
    buffer_add_char(&quoted, '\'');
    return buffer_string(&quoted);
}

catalpa_column *catalpa_string(catalpa_session *session, const char *value)
{
    return make((Recipe){session, spell_string, value});
}

/* Parsing it alone shows that it cannot reach out of its parentheses. The line ends any comment. */
static const char *spell_expression(Context *cx, const Recipe *recipe)
{
    return check_text(cx, recipe->text) && parse_expression(cx, text_of(recipe->text))
               ? format(cx, "(%s\n)", recipe->text)
               : NULL;
}

catalpa_column *catalpa_expr(catalpa_session *session, const char *sql)
{
    return make((Recipe){session, spell_expression, sql});
}

static bool is_operator(const char *op)
{
    static const char *const words[] = {"AND", "OR", "LIKE", "ILIKE"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_word(text_of(op), words[i]))
            return true;
    return *op && !op[strspn(op, "+-*/<>=~!@#%^&|`?")] && !strstr(op, "--") && !strstr(op, "/*");
}

static const char *spell_operator(Context *cx, const Recipe *recipe)
{
    if (!check_text(cx, recipe->text))
        return NULL;
    if (!is_operator(recipe->text))
        return fail_null(cx, SQLSTATE_SYNTAX_ERROR, "\"%s\" is not an operator", recipe->text);
    return format(cx, "(%s %s %s)", operand(recipe, 0), recipe->text, operand(recipe, 1));
}

catalpa_column *catalpa_op(catalpa_column *left, const char *op, catalpa_column *right)
{
    return make((Recipe){NULL, spell_operator, op, .operands = CATALPA_COLUMNS(left, right)});
}

static const char *spell_around(Context *cx, const Recipe *recipe)
{
    return format(cx, "%s%s%s", recipe->qualifier, operand(recipe, 0), recipe->text);
}

catalpa_column *catalpa_not(catalpa_column *operand)
{
    return make((Recipe){NULL, spell_around, ")", "(NOT ", CATALPA_COLUMNS(operand)});
}

catalpa_column *catalpa_is_null(catalpa_column *operand)
{
    return make((Recipe){NULL, spell_around, " IS NULL)", "(", CATALPA_COLUMNS(operand)});
}

catalpa_column *catalpa_as(catalpa_column *column, const char *name)
{
    return make((Recipe){NULL, spell_around, "", "", CATALPA_COLUMNS(column), .alias = name});
}

catalpa_column *catalpa_desc(catalpa_column *column)
{
    return make((Recipe){NULL, spell_around, "", "", CATALPA_COLUMNS(column), .descending = true});
}

static const char *spell_cast(Context *cx, const Recipe *recipe)
{
    return check_text(cx, recipe->text) && parse_type_name(cx, text_of(recipe->text))
               ? format(cx, "CAST(%s AS %s\n)", operand(recipe, 0), recipe->text)
               : NULL;
}

catalpa_column *catalpa_cast(catalpa_column *operand, const char *type)
{
    return make((Recipe){NULL, spell_cast, type, .operands = CATALPA_COLUMNS(operand)});
}

/* COALESCE and its kin are syntax, so they must not be quoted. */
static const char *spell_call(Context *cx, const Recipe *recipe)
{
    static const char *const keywords[] = {"coalesce", "nullif", "greatest", "least"};
    const char *name = quoted_name(cx, recipe->text),
               *args = name ? columns_sql(cx, recipe->operands, LIST_VALUES) : NULL;
    for (size_t i = 0; args && i < COUNT_OF(keywords); i++)
        name = strcmp(recipe->text, keywords[i]) == 0 ? keywords[i] : name;
    return args ? format(cx, "%s(%s)", name, args) : NULL;
}

catalpa_column *catalpa_call(catalpa_session *session, const char *function, catalpa_columns args)
{
    return session ? make((Recipe){session, spell_call, function, .operands = args}) : NULL;
}
