/* docs/functions.md is made from the registry. With CATALPA_UPDATE_DOCS set, this test writes it. */
#include "engine/functions/registry.h"
#include "tests/unit/harness.h"
#include <stdio.h>
#include <stdlib.h>

static const char introduction[] =
    "# Functions and operators\n\n"
    "Each means what it does in PostgreSQL 18, apart from the [known differences](differences.md).\n"
    "This page is made from the registry; [types.md](types.md#adding-a-function) says how.\n";

static const char *spelled(const Type *type)
{
    return type->element && type->name[0] == '_' ? format(cx, "%s[]", type->element->name) : type->name;
}

static void print_signature(Buffer *out, const Function *function)
{
    size_t arity = function_arity(function);
    const char *last = arity ? spelled(function->args[arity - 1]) : "";
    if (function->symbol) {
        buffer_printf(out, "`%s%s%s %s`", arity > 1 ? spelled(function->args[0]) : "", arity > 1 ? " " : "",
                      function->symbol, last);
    } else {
        buffer_add_string(out, "`(");
        for (size_t i = 0; i < arity; i++)
            buffer_printf(out, "%s%s", i ? ", " : "", spelled(function->args[i]));
        buffer_add_string(out, function->flags & VARIADIC ? ", ...)`" : ")`");
    }
    buffer_printf(out, " → %s%s", function->set ? "setof " : "", spelled(function->result));
}

static const char *heading_of(const Function *function)
{
    return function->flags & INTERNAL ? "" : function->symbol ? function->symbol : function->name;
}

/* A line for each name or symbol, where it first appears. */
static void print_family(Buffer *out, const FunctionFamily *family)
{
    bool *listed = NEW_ARRAY(cx->arena, bool, family->function_count), has_title = false;
    for (size_t i = 0; i < family->function_count; i++) {
        const Function *function = &family->functions[i];
        const char *heading = heading_of(function);
        if (listed[i] || !*heading)
            continue;
        if (!has_title)
            buffer_printf(out, "\n## %s\n\n", family->title);
        has_title = true;
        buffer_printf(out, "- **`%s`**%s", heading,
                      function->aggregate ? " (aggregate)"
                      : function->window  ? " (window)"
                                          : "");
        for (size_t k = i; k < family->function_count && !function->comparison; k++)
            if (strcmp(heading_of(&family->functions[k]), heading) == 0) {
                buffer_add_string(out, k == i ? " " : "; ");
                print_signature(out, &family->functions[k]);
            }
        for (size_t k = i; k < family->function_count; k++)
            listed[k] |= strcmp(heading_of(&family->functions[k]), heading) == 0;
        buffer_add_string(out, function->comparison ? " of any type that has an order\n" : "\n");
    }
}

TEST(the_list_of_functions_is_current)
{
    Buffer page = {cx->arena};
    buffer_add_string(&page, introduction);
    size_t count;
    const FunctionFamily *const *families = function_families(&count);
    for (size_t i = 0; i < count; i++)
        print_family(&page, families[i]);

    const char *path = format(cx, "%s/docs/functions.md", getenv("srcdir") ? getenv("srcdir") : ".");
    bool updates = getenv("CATALPA_UPDATE_DOCS") != NULL;
    FILE *file = fopen(path, updates ? "w+" : "r");
    ck_assert_msg(file, "cannot open %s", path);
    if (updates)
        ck_assert_uint_eq(fwrite(page.data, 1, page.length, file), page.length);
    rewind(file);
    char *found = arena_allocate(cx->arena, page.length + 1);
    size_t length = fread(found, 1, page.length + 1, file);
    fclose(file);
    ck_assert_msg(text_equal((Text){found, length}, buffer_text(&page)),
                  "%s is out of date: run this test with CATALPA_UPDATE_DOCS=1", path);
}

TEST(no_two_functions_have_the_same_name_and_arguments)
{
    size_t count;
    const FunctionFamily *const *families = function_families(&count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < families[i]->function_count; k++) {
            const Function *function = &families[i]->functions[k];
            ck_assert_msg(function_find(function->name, function->args, function_arity(function)) == function,
                          "%s is defined twice", function->name);
        }
}
