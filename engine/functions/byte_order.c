/* Comparisons of how values are stored, whatever their type's or collation's order: ~<~ for text, *= for records. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/containers/record.h"

/* The outcomes for which an operator is true. */
typedef struct Outcomes {
    bool less, equal, greater;
} Outcomes;
static const Outcomes lt = {.less = true}, le = {.less = true, .equal = true}, eq = {.equal = true};
static const Outcomes gt = {.greater = true}, ge = {.equal = true, .greater = true};
static const Outcomes ne = {.less = true, .greater = true};

static bool return_outcome(const Call *call, int order, Value *result)
{
    const Outcomes *outcomes = call->function->data;
    return return_int(order < 0 ? outcomes->less : order > 0 ? outcomes->greater : outcomes->equal, result);
}

static bool compare_strings(Call *call, const Value *args, Value *result)
{
    const Type *type = call->function->args[0];
    return return_outcome(call, type->compare(type, args[0], args[1]), result);
}

/* Values that are equal and yet can be told apart, such as 1.0 and 1.00, differ in their binary forms. */
static bool order_images(Context *cx, const Type *type, Datum a, Datum b, int *order)
{
    if (a.is_null || b.is_null) {
        *order = a.is_null - b.is_null;
        return true;
    }
    Buffer a_image = {cx->arena}, b_image = {cx->arena};
    if (!type->send(cx, type, a.value, &a_image) || !type->send(cx, type, b.value, &b_image))
        return false;
    *order = text_compare(buffer_text(&a_image), buffer_text(&b_image));
    return true;
}

static bool compare_records(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    size_t a_count = record_field_count(args[0]), b_count = record_field_count(args[1]);
    int order = 0;
    for (size_t i = 0; !order && i < MIN(a_count, b_count); i++) {
        const Type *a_type = record_field_type(args[0], i), *b_type = record_field_type(args[1], i);
        if (a_type->oid != b_type->oid)
            return fail(cx, SQLSTATE_DATATYPE_MISMATCH,
                        "cannot compare dissimilar column types %s and %s at record column %zu",
                        type_display_name(cx, a_type, NO_TYPMOD), type_display_name(cx, b_type, NO_TYPMOD), i + 1);
        if (!order_images(cx, a_type, record_field(args[0], i), record_field(args[1], i), &order))
            return false;
    }
    if (!order && a_count != b_count)
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "cannot compare record types with different numbers of columns");
    return return_outcome(call, order, result);
}

#define STRINGS(type, outcomes, operator) \
    {&(type), &(type)}, &type_bool, TOTAL, compare_strings, .symbol = (operator), .data = &(outcomes)
#define RECORDS(outcomes, operator) \
    {&type_record, &type_record}, &type_bool, STRICT, compare_records, .symbol = (operator), .data = &(outcomes)

static const Function functions[] = {
    {"text_pattern_lt", STRINGS(type_text, lt, "~<~")},
    {"text_pattern_le", STRINGS(type_text, le, "~<=~")},
    {"text_pattern_ge", STRINGS(type_text, ge, "~>=~")},
    {"text_pattern_gt", STRINGS(type_text, gt, "~>~")},
    {"bpchar_pattern_lt", STRINGS(type_bpchar, lt, "~<~")},
    {"bpchar_pattern_le", STRINGS(type_bpchar, le, "~<=~")},
    {"bpchar_pattern_ge", STRINGS(type_bpchar, ge, "~>=~")},
    {"bpchar_pattern_gt", STRINGS(type_bpchar, gt, "~>~")},
    {"record_image_eq", RECORDS(eq, "*=")},
    {"record_image_ne", RECORDS(ne, "*<>")},
    {"record_image_lt", RECORDS(lt, "*<")},
    {"record_image_le", RECORDS(le, "*<=")},
    {"record_image_ge", RECORDS(ge, "*>=")},
    {"record_image_gt", RECORDS(gt, "*>")},
};

const FunctionFamily byte_order_family = {"Comparison of stored bytes", FAMILY_FUNCTIONS(functions)};
