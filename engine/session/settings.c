#include "engine/session/settings.h"
#include "engine/base/hash.h"
#include "engine/catalog/privileges.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static int compare_name(const void *name, const void *setting)
{
    return strcasecmp(name, ((const Setting *)setting)->name);
}

const Setting *setting_find(const char *name)
{
    return bsearch(name, setting_table, setting_count, sizeof(Setting), compare_name);
}

bool fail_unknown_setting(Context *cx, const char *name)
{
    NearestName nearest = {.wanted = name};
    for (size_t i = 0; i < setting_count; i++)
        nearest_name_offer(&nearest, setting_table[i].name);
    return error_set(cx, SQLSTATE_UNDEFINED_OBJECT,
                     .message = format(cx, "unrecognized configuration parameter \"%s\"", name),
                     .hint = nearest.best ? format(cx, "Did you mean \"%s\"?", nearest.best) : NULL);
}

typedef struct Unit {
    const char *name, *base;
    double size; /* in the base unit */
} Unit;

/* Largest first. */
static const Unit units[] = {
    {"d", "ms", 86400000}, {"h", "ms", 3600000}, {"min", "ms", 60000},    {"s", "ms", 1000},
    {"ms", "ms", 1},       {"us", "ms", 0.001},  {"TB", "kB", 1 << 30},   {"GB", "kB", 1 << 20},
    {"MB", "kB", 1 << 10}, {"kB", "kB", 1},      {"B", "kB", 1.0 / 1024},
};

static bool read_number(const Setting *setting, const char *value, double *number)
{
    char *end;
    *number = strtod(value, &end);
    Text suffix = text_trim(text_of(end));
    for (const Unit *unit = units; setting->unit && unit < units + COUNT_OF(units); unit++) {
        if (strcmp(unit->base, setting->unit) == 0 && text_equal(suffix, text_of(unit->name))) {
            *number *= unit->size;
            suffix.length = 0;
        }
    }
    return end != value && suffix.length == 0 && !isnan(*number);
}

static const char *show_integer(Context *cx, const Setting *setting, int64_t number)
{
    for (const Unit *unit = units; setting->unit && number > 0; unit++)
        if (strcmp(unit->base, setting->unit) == 0 && number % (int64_t)unit->size == 0)
            return format(cx, "%" PRId64 "%s", number / (int64_t)unit->size, unit->name);
    return format(cx, "%" PRId64, number);
}

static const char *read_bool(Context *cx, const char *value)
{
    Value parsed;
    bool read = type_bool.input(cx, &type_bool, NO_TYPMOD, text_of(value), &parsed);
    error_clear(cx);
    if (!read)
        return NULL;
    return parsed.integer ? "on" : "off";
}

const char *setting_parse(Context *cx, const Setting *setting, const char *value, int64_t *number)
{
    const char *truth = setting->kind == SETTING_BOOL || setting->kind == SETTING_ENUM ? read_bool(cx, value) : NULL;
    double real;
    switch (setting->kind) {
    case SETTING_STRING:
        return value;
    case SETTING_BOOL:
        *number = truth && strcmp(truth, "on") == 0;
        return truth ? truth
                     : fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "parameter \"%s\" requires a Boolean value",
                                 setting->name);
    case SETTING_ENUM:
        for (*number = 0; setting->choices[*number]; ++*number)
            if (strcasecmp(setting->choices[*number], truth ? truth : value) == 0)
                return setting->choices[*number];
        break;
    case SETTING_INTEGER:
    case SETTING_REAL:
        if (!read_number(setting, value, &real))
            break;
        real = setting->kind == SETTING_INTEGER ? rint(real) : real;
        if (real < (double)setting->minimum || real > (double)setting->maximum)
            return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE,
                             "%.15g is outside the valid range for parameter \"%s\" (%" PRId64 " .. %" PRId64 ")", real,
                             setting->name, setting->minimum, setting->maximum);
        if (setting->kind == SETTING_REAL)
            return format(cx, "%g%s", real, setting->unit && real != 0 ? setting->unit : "");
        *number = (int64_t)real;
        return show_integer(cx, setting, *number);
    }
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid value for parameter \"%s\": \"%s\"", setting->name,
                     value);
}

static const char *skip_blanks(const char *at)
{
    while (isspace((unsigned char)*at))
        at++;
    return at;
}

bool setting_split_names(Arena *arena, const char *value, SchemaNames *names)
{
    *names = (SchemaNames){0};
    for (const char *at = skip_blanks(value); *at;) {
        Buffer name = {arena};
        if (*at == '"') {
            for (at++; *at && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1)
                buffer_add_char(&name, *at);
            if (!*at++)
                return false;
        } else {
            for (; *at && *at != ',' && !isspace((unsigned char)*at); at++)
                buffer_add_char(&name, (char)tolower((unsigned char)*at));
            if (name.length == 0)
                return false;
        }
        list_push(arena, names, buffer_string(&name));
        at = skip_blanks(at);
        if (*at && (*at != ',' || !*(at = skip_blanks(at + 1))))
            return false;
    }
    return true;
}

static const char *changed_value(const Settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->changed.count; i++)
        if (strcasecmp(settings->changed.items[i].name, name) == 0)
            return settings->changed.items[i].value;
    return NULL;
}

const char *settings_get(const Settings *settings, const char *name)
{
    const char *value = changed_value(settings, name);
    const Setting *setting = value ? NULL : setting_find(name);
    return setting ? setting->initial : value;
}

static void destroy(Shared *object)
{
    arena_free(&((Settings *)object)->arena);
    shared_free(object);
}

static void derive(Settings *settings)
{
    Effects *effects = &settings->effects;
    effects->formatting.extra_float_digits = (int)effects->float_digits;
    effects->formatting.bytea_output = (ByteaOutput)effects->bytea_output;
    setting_split_names(&settings->arena, settings_get(settings, "search_path"), &settings->search_path);
    settings->session_user_name = settings_get(settings, "session_authorization");
    settings->current_user_name =
        effects->current_user == effects->session_user ? settings->session_user_name : settings_get(settings, "role");
    for (size_t i = 0; i < settings->changed.count; i++) {
        NamedValue changed = settings->changed.items[i];
        const Setting *setting = setting_find(changed.name);
        if (setting && setting->flags & SETTING_PLANNING && strcmp(changed.value, setting->initial) != 0)
            settings->fingerprint += hash_int(hash_bytes(changed.value, strlen(changed.value)) + (uintptr_t)setting);
    }
}

/* A copy with these effects and new values. */
static const Settings *amend(Context *cx, const Settings *old, const Effects *effects, const NamedValue *values,
                             size_t count)
{
    Settings *settings = shared_create(cx->arena, sizeof(Settings), destroy);
    Arena *arena = &settings->arena;
    settings->effects = *effects;
    settings->changed.capacity = count + old->changed.count;
    settings->changed.items = NEW_ARRAY(arena, NamedValue, settings->changed.capacity);
    for (size_t i = 0; i < count + old->changed.count; i++) {
        NamedValue value = i < count ? values[i] : old->changed.items[i - count];
        if (!changed_value(settings, value.name))
            list_push(arena, &settings->changed,
                      (NamedValue){arena_string(arena, value.name), arena_string(arena, value.value)});
    }
    derive(settings);
    return settings;
}

static const char *take_in(Context *cx, const Setting *setting, Effects *effects, const char *value)
{
    int64_t number = 0;
    value = setting_parse(cx, setting, value, &number);
    if (value && setting->effect)
        memcpy((char *)effects + setting->effect, &number, sizeof(number));
    return value && setting->accept ? setting->accept(cx, effects, value) : value;
}

const Settings *settings_initial(Context *cx)
{
    Effects effects = {FORMATTING_DEFAULTS, OID_SUPERUSER, OID_SUPERUSER, OID_SUPERUSER};
    for (const Setting *setting = setting_table; setting < setting_table + setting_count; setting++)
        if (setting->effect && !take_in(cx, setting, &effects, setting->initial))
            return NULL;
    return amend(cx, &(Settings){0}, &effects, NULL, 0);
}

static bool may_change(Context *cx, const Setting *setting, const Settings *settings)
{
    if (setting->flags & (SETTING_FIXED | SETTING_AT_START))
        return fail(cx, SQLSTATE_CANT_CHANGE_RUNTIME_PARAMETER, "parameter \"%s\" cannot be changed%s", setting->name,
                    setting->flags & SETTING_AT_START ? " without restarting the server" : "");
    return !(setting->flags & SETTING_SUPERUSER) || role_is_superuser(cx, settings->effects.current_user) ||
           fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to set parameter \"%s\"", setting->name);
}

const Settings *settings_with(Context *cx, const Settings *settings, const char *name, const char *value)
{
    const Setting *setting = setting_find(name);
    const char *dot = strchr(name, '.');
    if (!setting && dot && dot != name && dot[1])
        return amend(cx, settings, &settings->effects, &(NamedValue){name, value}, 1);
    if (!setting)
        return fail_unknown_setting(cx, name) ? settings : NULL;
    Effects effects = settings->effects;
    value = may_change(cx, setting, settings) ? take_in(cx, setting, &effects, value) : NULL;
    if (!value)
        return NULL;
    if (setting->flags & SETTING_ONLY_INITIAL && strcasecmp(value, setting->initial) != 0)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "parameter \"%s\" can only be \"%s\"", setting->name,
                         setting->initial);
    NamedValue values[3] = {{setting->name, value}};
    size_t count = 1;
    if (effects.current_user != settings->effects.current_user)
        values[count++] = (NamedValue){"is_superuser", role_is_superuser(cx, effects.current_user) ? "on" : "off"};
    if (strcmp(setting->name, "session_authorization") == 0)
        values[count++] = (NamedValue){"role", "none"};
    return amend(cx, settings, &effects, values, count);
}

const Settings *settings_forced(Context *cx, const Settings *settings, const char *name, const char *value)
{
    Effects effects = settings->effects;
    value = take_in(cx, setting_find(name), &effects, value);
    return value ? amend(cx, settings, &effects, &(NamedValue){name, value}, 1) : NULL;
}

const Settings *settings_for_user(Context *cx, const Settings *settings, const CatalogEntry *user)
{
    Effects effects = settings->effects;
    effects.authenticated_user = effects.session_user = effects.current_user = user->oid;
    NamedValue values[] = {{"session_authorization", user->name},
                           {"is_superuser", user->role.superuser ? "on" : "off"}};
    return amend(cx, settings, &effects, values, COUNT_OF(values));
}

/* As pg_settings has it: a number in the setting's own unit. */
static const char *plain_value(Context *cx, const Setting *setting, const char *value)
{
    int64_t number;
    return setting->unit && setting_parse(cx, setting, value, &number) ? format(cx, "%" PRId64, number)
                                                                       : arena_string(cx->arena, value);
}

static const char *context_of(const Setting *setting)
{
    if (setting->flags & (SETTING_FIXED | SETTING_AT_START))
        return setting->flags & SETTING_FIXED ? "internal" : "postmaster";
    return setting->flags & SETTING_SUPERUSER ? "superuser" : "user";
}

SettingReports settings_report(Context *cx, const Settings *settings, const Settings *reset)
{
    static const char *const kinds[] = {"bool", "integer", "real", "enum", "string"};
    SettingReports reports = {0};
    for (const Setting *setting = setting_table; setting < setting_table + setting_count; setting++) {
        if (setting->flags & SETTING_UNLISTED)
            continue;
        bool numeric = setting->kind == SETTING_INTEGER || setting->kind == SETTING_REAL;
        const char *value = cx->services->get_setting(cx, setting->name);
        list_push(cx->arena, &reports,
                  (SettingReport){setting->name, plain_value(cx, setting, value), setting->unit, "Catalpa",
                                  setting->description, context_of(setting), kinds[setting->kind],
                                  changed_value(settings, setting->name) ? "session" : "default",
                                  plain_value(cx, setting, setting->initial),
                                  plain_value(cx, setting, settings_get(reset, setting->name)),
                                  numeric ? format(cx, "%" PRId64, setting->minimum) : NULL,
                                  numeric ? format(cx, "%" PRId64, setting->maximum) : NULL, setting->choices});
    }
    return reports;
}
