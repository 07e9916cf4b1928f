/* A program as EXPLAIN CODEGEN shows it. */
#include "engine/codegen/step.h"

static const char *const step_names[STEP_KIND_COUNT] = {
    [STEP_RELABEL] = "relabel",   [STEP_DECODE] = "decode",   [STEP_CASE] = "case",
    [STEP_COALESCE] = "coalesce", [STEP_AND] = "and",         [STEP_OR] = "or",
    [STEP_NOT] = "not",           [STEP_IS_NULL] = "is_null", [STEP_RANGE] = "between",
    [STEP_IN_ARRAY] = "in_array", [STEP_IN] = "in_list",      [STEP_QUANTIFIED] = "quantified",
};

static const char *const comparison_names[] = {
    [COMPARE_EQ] = "equal",          [COMPARE_NE] = "not_equal",
    [COMPARE_LT] = "less",           [COMPARE_LE] = "less_or_equal",
    [COMPARE_GT] = "greater",        [COMPARE_GE] = "greater_or_equal",
    [COMPARE_DISTINCT] = "distinct", [COMPARE_NOT_DISTINCT] = "not_distinct",
};

static bool is_leaf(const Step *step)
{
    return step->kind <= STEP_COLUMN;
}

static const char *name_of(const Step *step)
{
    if (step->kind == STEP_CALL)
        return step->expr->function->name;
    return step->kind == STEP_COMPARE ? comparison_names[step->comparison] : step_names[step->kind];
}

static const char *method_of(const Step *step)
{
    if (step_is_constant(step))
        return "constant";
    if (step->kind == STEP_CALL)
        return step->expr->function->kernel && codegen_kernels ? "kernel" : "row by row";
    if (step->kind == STEP_QUANTIFIED)
        return "row by row";
    return step->kind >= STEP_AND ? "mask" : "vector";
}

static void print_operands(Context *cx, StepList steps, const size_t *numbers, Buffer *out)
{
    enum { OPERANDS_SHOWN = 20 };
    for (size_t i = 0; i < MIN(steps.count, OPERANDS_SHOWN); i++) {
        buffer_add_string(out, i ? ", " : "");
        if (is_leaf(steps.items[i]))
            expr_print(cx, steps.items[i]->expr, out);
        else
            buffer_printf(out, "v%zu", numbers[steps.items[i]->index]);
    }
    if (steps.count > OPERANDS_SHOWN)
        buffer_printf(out, ", and %zu more", steps.count - OPERANDS_SHOWN);
}

void program_print(Context *cx, const Program *program, Buffer *out)
{
    size_t *numbers = NEW_ARRAY(cx->arena, size_t, program->steps.count), printed = 0;
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (is_leaf(step) || step->uses == 0) /* the bounds that were fused into a range are unused */
            continue;
        numbers[i] = ++printed;
        buffer_printf(out, "v%zu = %s(", printed, name_of(step));
        print_operands(cx, step->args, numbers, out);
        buffer_printf(out, "): %s [%s]\n", step->type->name, method_of(step));
    }
    buffer_add_string(out, program->is_filter ? "keep " : "return ");
    print_operands(cx, program->results, numbers, out);
    buffer_add_char(out, '\n');
}
