/* Values as C programs hold them. */
#include "engine/types/utf8.h"
#include "library/library.h"

const HostType *host_type(Context *cx, catalpa_type type)
{
    static const HostType types[] = {
        [CATALPA_BOOL] = {&type_bool, sizeof(bool)},     [CATALPA_INT16] = {&type_int2, sizeof(int16_t)},
        [CATALPA_INT32] = {&type_int4, sizeof(int32_t)}, [CATALPA_INT64] = {&type_int8, sizeof(int64_t)},
        [CATALPA_FLOAT] = {&type_float4, sizeof(float)}, [CATALPA_DOUBLE] = {&type_float8, sizeof(double)},
        [CATALPA_STRING] = {&type_text, sizeof(char *)}, [CATALPA_CHARS] = {&type_text},
    };
    if ((size_t)type >= COUNT_OF(types))
        return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%d is not a catalpa_type", (int)type);
    return &types[type];
}

typedef union HostValue {
    uint8_t boolean;
    int16_t int16;
    int32_t int32;
    int64_t int64;
    float single;
    double real;
    const char *string;
} HostValue;

bool host_read(Context *cx, catalpa_type type, const void *place, size_t size, Datum *datum)
{
    HostValue host = {.string = place};
    if (type != CATALPA_CHARS)
        memcpy(&host, place, size); /* a packed struct does not align its members */
    *datum = (Datum){0};
    switch (type) {
    case CATALPA_BOOL:
    case CATALPA_INT16:
    case CATALPA_INT32:
    case CATALPA_INT64:
        datum->value.integer = type == CATALPA_BOOL    ? host.boolean != 0
                               : type == CATALPA_INT16 ? host.int16
                               : type == CATALPA_INT32 ? host.int32
                                                       : host.int64;
        return true;
    case CATALPA_FLOAT:
    case CATALPA_DOUBLE:
        datum->value.real = type == CATALPA_FLOAT ? host.single : host.real;
        return true;
    default:
        datum->is_null = !host.string;
        if (host.string)
            datum->value.text =
                (Text){host.string, strnlen(host.string, type == CATALPA_CHARS ? size : TEXT_MAX_LENGTH + 1)};
        if (datum->value.text.length > TEXT_MAX_LENGTH)
            return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "a string is longer than 1 GB");
        return utf8_check(cx, datum->value.text);
    }
}

void host_write(Arena *arena, catalpa_type type, Value value, void *place)
{
    switch (type) {
    case CATALPA_BOOL:
        *(bool *)place = value.integer;
        break;
    case CATALPA_INT16:
        *(int16_t *)place = (int16_t)value.integer;
        break;
    case CATALPA_INT32:
        *(int32_t *)place = (int32_t)value.integer;
        break;
    case CATALPA_INT64:
        *(int64_t *)place = value.integer;
        break;
    case CATALPA_FLOAT:
        *(float *)place = (float)value.real;
        break;
    case CATALPA_DOUBLE:
        *(double *)place = value.real;
        break;
    default:
        *(const char **)place = text_string(arena, value.text);
    }
}
