/* The item methods of SQL/JSON paths: .size(), .double(), .datetime() and the rest. */
#include "engine/functions/json/path.h"
#include "engine/functions/templates/time_template.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/datetime.h"

PathItem path_number(Context *cx, Numeric number)
{
    JsonbBuilder builder = {{cx->arena}};
    jsonb_add_number(&builder, number);
    return (PathItem){buffer_text(&builder.bytes)};
}

PathItem path_boolean(bool boolean)
{
    static const char documents[2][2] = {{JSON_BOOLEAN, false}, {JSON_BOOLEAN, true}};
    return (PathItem){{documents[boolean], sizeof(documents[0])}};
}

static PathItem path_string(Context *cx, Text string)
{
    JsonbBuilder builder = {{cx->arena}};
    jsonb_add_string(&builder, string);
    return (PathItem){buffer_text(&builder.bytes)};
}

static bool fail_operand(Context *cx, const char *sqlstate, PathMethod method, const char *wanted)
{
    return fail(cx, sqlstate, "jsonpath item method .%s() can only be applied to %s", path_method_names[method],
                wanted);
}

static Text spelled(Context *cx, PathItem item)
{
    return jsonb_kind(item.json) == JSON_STRING ? jsonb_string(item.json)
                                                : json_spelled(cx->arena, (Json){item.json, true});
}

static bool fail_conversion(Context *cx, PathMethod method, PathItem item)
{
    return fail(cx, SQLSTATE_NON_NUMERIC_JSON_ITEM, "argument \"%.*s\" of jsonpath item method .%s() is invalid",
                TEXT_ARGS(spelled(cx, item)), path_method_names[method]);
}

/* The type modifier that a method's arguments spell. */
static bool typmod_of(Context *cx, const PathNode *node, const Type *type, int32_t *typmod)
{
    int64_t numbers[2];
    *typmod = NO_TYPMOD;
    for (size_t i = 0; i < node->arguments.count; i++)
        if (!numeric_to_int(jsonb_number(node->arguments.items[i]->text), &numbers[i]))
            return fail_out_of_range(cx, &type_int4);
    return !node->arguments.count || type->typmod_input(cx, type, numbers, node->arguments.count, typmod);
}

static bool convert_number(Context *cx, const PathNode *node, PathItem item, Numeric *number)
{
    PathMethod method = node->method;
    const Type *type = method == METHOD_double    ? &type_float8
                       : method == METHOD_bigint  ? &type_int8
                       : method == METHOD_integer ? &type_int4
                                                  : &type_numeric;
    bool is_number = jsonb_kind(item.json) == JSON_NUMBER;
    if (!is_number && (jsonb_kind(item.json) != JSON_STRING || item.moment_type))
        return fail_operand(cx, SQLSTATE_NON_NUMERIC_JSON_ITEM, method, "a string or numeric value");
    int32_t typmod;
    Value value;
    if (!typmod_of(cx, node, type, &typmod))
        return false;
    if (is_number && type_is_integer(type)) {
        if (!numeric_to_int(jsonb_number(item.json), &value.integer) || !integer_type_holds(type, value.integer))
            return fail_conversion(cx, method, item);
    } else if (!type->input(cx, type, typmod, spelled(cx, item), &value)) {
        return fail_conversion(cx, method, item);
    }
    if (type == &type_float8)
        *number = is_number ? jsonb_number(item.json) : numeric_from_double(cx, value.real, 15);
    else
        *number = type == &type_numeric ? value.numeric : numeric_from_int(value.integer);
    return numeric_is_finite(*number) || fail_conversion(cx, method, item);
}

static bool convert_boolean(Context *cx, PathItem item, PathItem *result)
{
    JsonKind kind = jsonb_kind(item.json);
    if (kind == JSON_NULL || kind >= JSON_ARRAY)
        return fail_operand(cx, SQLSTATE_NON_NUMERIC_JSON_ITEM, METHOD_boolean, "a boolean, string, or numeric value");
    const Type *type = kind == JSON_NUMBER ? &type_int4 : &type_bool;
    Value value;
    if (!type->input(cx, type, NO_TYPMOD, spelled(cx, item), &value))
        return fail_conversion(cx, METHOD_boolean, item);
    *result = path_boolean(value.integer != 0);
    return true;
}

static bool has_zone(const Type *type)
{
    return type == &type_timetz || type == &type_timestamptz;
}

static bool has_date(const Type *type)
{
    return type != &type_time && type != &type_timetz;
}

static bool cast_moment(PathRun *run, PathItem *item, const Type *target)
{
    const Type *source = item->moment_type;
    const Cast *cast = source == target ? NULL : cast_find(source, target);
    if (source == target)
        return true;
    if (!cast)
        return fail(run->call->cx, SQLSTATE_INVALID_JSON_DATETIME_ARGUMENT, "%s format is not recognized: \"%.*s\"",
                    target->name, TEXT_ARGS(jsonb_string(item->json)));
    if (has_zone(source) != has_zone(target) && !run->uses_time_zone)
        return error_set(run->call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         format(run->call->cx, "cannot convert value from %s to %s without time zone usage",
                                source->name, target->name),
                         .hint = "Use *_tz() function for time zone support.");
    Call call = {run->call->cx,
                 cast->function,
                 1,
                 &source,
                 target,
                 NO_TYPMOD,
                 .nulls = &(bool){false},
                 .memo_arena = run->call->cx->arena};
    Value given = item->moment;
    item->moment_type = target;
    return !cast->function || cast->function->row(&call, &given, &item->moment);
}

bool path_compare_moments(PathRun *run, PathItem a, PathItem b, bool *comparable, int *order)
{
    bool zoned = has_zone(a.moment_type) || has_zone(b.moment_type);
    const Type *common =
        has_date(a.moment_type) ? (zoned ? &type_timestamptz : &type_timestamp) : (zoned ? &type_timetz : &type_time);
    *comparable = has_date(a.moment_type) == has_date(b.moment_type);
    if (*comparable && !(cast_moment(run, &a, common) && cast_moment(run, &b, common)))
        return false;
    *order = *comparable ? common->compare(common, a.moment, b.moment) : 0;
    return true;
}

/* The type that a date or time in ISO 8601 has; NULL if the text does not look like one. */
static const Type *moment_type_of(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    const char *clock = strchr(text, ':');
    bool dated = text[digits] == '-', zoned = clock && strpbrk(clock, "+-Z");
    if (digits == 0 || text[strspn(text, "0123456789-+:. TZ")] || (!dated && text + digits != clock))
        return NULL;
    if (clock && clock[1 + strspn(clock + 1, "0123456789")] != ':') /* the seconds are required */
        return NULL;
    return !clock  ? &type_date
           : dated ? (zoned ? &type_timestamptz : &type_timestamp)
                   : (zoned ? &type_timetz : &type_time);
}

static bool read_iso_moment(Context *cx, PathMethod method, Text text, TypedMoment *moment)
{
    const char *string = text_string(cx->arena, text);
    const Type *type = moment->type = moment_type_of(string);
    if (!type || !type->input(cx, type, NO_TYPMOD, text, &moment->value))
        return fail(cx, SQLSTATE_INVALID_JSON_DATETIME_ARGUMENT, "%s format is not recognized: \"%.*s\"",
                    path_method_names[method], TEXT_ARGS(text));
    if (type != &type_timestamptz)
        return true;
    Value local;
    if (!type_timestamp.input(cx, &type_timestamp, NO_TYPMOD, text, &local))
        return false;
    moment->zone = zone_fixed(cx, (int32_t)((local.integer - moment->value.integer) / MICROS_PER_SECOND));
    return true;
}

/* A timestamp is shown in `zone`, so that it keeps the offset that it was written with. */
static bool spell_moment(Context *cx, PathItem *item, const TimeZone *zone)
{
    const Formatting *session = cx->formatting;
    Formatting *in_zone = arena_copy(cx->arena, formatting_of(cx), sizeof(Formatting));
    in_zone->zone = zone;
    Buffer quoted = {cx->arena};
    cx->formatting = in_zone;
    bool printed = json_print_value(cx, item->moment_type, (Datum){item->moment}, false, &quoted);
    cx->formatting = session;
    if (!printed)
        return false;
    quoted.length--;
    if (item->moment_type == &type_timetz && timetz_offset(item->moment.integer) % 3600 == 0)
        buffer_printf(&quoted, ":00");
    item->json = path_string(cx, (Text){quoted.data + 1, quoted.length - 1}).json;
    return true;
}

static bool convert_moment(PathRun *run, const PathNode *node, PathItem *item)
{
    static const Type *const targets[] = {
        [METHOD_date] = &type_date, &type_time, &type_timetz, &type_timestamp, &type_timestamptz};
    Context *cx = run->call->cx;
    if (jsonb_kind(item->json) != JSON_STRING || item->moment_type)
        return fail_operand(cx, SQLSTATE_INVALID_JSON_DATETIME_ARGUMENT, node->method, "a string");
    Text text = jsonb_string(item->json);
    bool has_template = node->method == METHOD_datetime && node->arguments.count;
    TypedMoment moment;
    if (has_template ? !moment_from_template(
                           cx, text, time_template_make(cx, jsonb_string(node->arguments.items[0]->text)), &moment)
                     : !read_iso_moment(cx, node->method, text, &moment))
        return false;
    item->moment_type = moment.type;
    item->moment = moment.value;
    const Type *type = targets[node->method] ? targets[node->method] : moment.type;
    int32_t typmod = NO_TYPMOD;
    return cast_moment(run, item, type) && (has_template || typmod_of(cx, node, type, &typmod)) &&
           (typmod == NO_TYPMOD || type->fit(cx, type, typmod, true, &item->moment)) &&
           spell_moment(cx, item, moment.type == &type_timestamptz ? moment.zone : session_zone(cx));
}

/* An object's id is its place in the document. */
static bool list_members(PathRun *run, Jsonb object, PathItems *results)
{
    Context *cx = run->call->cx;
    if (jsonb_kind(object) != JSON_OBJECT)
        return fail_operand(cx, SQLSTATE_JSON_OBJECT_NOT_FOUND, METHOD_keyvalue, "an object");
    for (size_t i = 0; i < jsonb_count(object); i++) {
        JsonbBuilder builder = {{cx->arena}};
        size_t opened = jsonb_begin(&builder, JSON_OBJECT);
        jsonb_add_key(&builder, TEXT("id"));
        jsonb_add_number(&builder, numeric_from_int((uint32_t)((uintptr_t)object.data - (uintptr_t)run->root.data)));
        jsonb_add_key(&builder, TEXT("key"));
        jsonb_add_string(&builder, jsonb_key(object, i));
        jsonb_add_key(&builder, TEXT("value"));
        jsonb_add(&builder, jsonb_at(object, i));
        jsonb_end(&builder, opened);
        list_push(cx->arena, results, (PathItem){buffer_text(&builder.bytes)});
    }
    return true;
}

/* Replaces the item by the method's one result. */
static bool convert(PathRun *run, const PathNode *node, PathItem *item)
{
    Context *cx = run->call->cx;
    JsonKind kind = jsonb_kind(item->json);
    Numeric number;
    switch (node->method) {
    case METHOD_type:
        *item = path_string(cx, text_of(item->moment_type ? item->moment_type->sql_name : json_kind_name(kind)));
        return true;
    case METHOD_string:
        *item = path_string(cx, spelled(cx, *item));
        return (kind != JSON_NULL && kind < JSON_ARRAY) ||
               fail_operand(cx, SQLSTATE_NON_NUMERIC_JSON_ITEM, node->method,
                            "a boolean, string, numeric, or datetime value");
    case METHOD_boolean:
        return convert_boolean(cx, *item, item);
    case METHOD_size:
        number = numeric_from_int(kind == JSON_ARRAY ? (int64_t)jsonb_count(item->json) : 1);
        if (kind != JSON_ARRAY && !run->tolerant)
            return fail_operand(cx, SQLSTATE_JSON_ARRAY_NOT_FOUND, node->method, "an array");
        break;
    case METHOD_abs:
    case METHOD_floor:
    case METHOD_ceiling:
        if (kind != JSON_NUMBER)
            return fail_operand(cx, SQLSTATE_NON_NUMERIC_JSON_ITEM, node->method, "a numeric value");
        number = jsonb_number(item->json);
        if (node->method == METHOD_abs)
            number = numeric_abs(number);
        else if (!numeric_round(cx, number, 0, node->method == METHOD_floor ? ROUND_FLOOR : ROUND_CEILING, &number))
            return false;
        break;
    default:
        if (node->method >= METHOD_datetime)
            return convert_moment(run, node, item);
        if (!convert_number(cx, node, *item, &number))
            return false;
    }
    *item = path_number(cx, number);
    return true;
}

bool path_apply_method(PathRun *run, const PathNode *node, PathItem item, PathItems *results)
{
    if (node->method == METHOD_keyvalue)
        return list_members(run, item.json, results);
    if (!convert(run, node, &item))
        return false;
    list_push(run->call->cx->arena, results, item);
    return true;
}
