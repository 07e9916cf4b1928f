/* Views of the running server: settings, statements, the cache, memory and time zones. */
#include "engine/base/memory.h"
#include "engine/cache/cache.h"
#include "engine/catalog/privileges.h"
#include "engine/functions/services.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"
#include "engine/types/time/zone.h"

static void fill_settings(Rows *rows)
{
    Context *cx = rows->cx;
    FOR_EACH (setting, cx->services->list_settings(cx)) {
        DatumList choices = {0};
        for (const char *const *choice = setting.choices; choice && *choice; choice++)
            list_push(cx->arena, &choices, STRING(*choice));
        ROW(rows, {"name", STRING(setting.name)}, {"setting", STRING(setting.value)}, {"unit", STRING(setting.unit)},
            {"category", STRING(setting.category)}, {"short_desc", STRING(setting.description)},
            {"context", STRING(setting.context)}, {"vartype", STRING(setting.type)}, {"source", STRING(setting.source)},
            {"min_val", STRING(setting.minimum)}, {"max_val", STRING(setting.maximum)},
            {"enumvals", choices.count ? datum_array(cx, &type_text_array, choices) : DATUM_NULL},
            {"boot_val", STRING(setting.initial)}, {"reset_val", STRING(setting.reset)});
    }
}

static Datum type_list(Context *cx, const Type *const *types, size_t count)
{
    DatumList items = {0};
    for (size_t i = 0; i < count; i++)
        list_push(cx->arena, &items, NUMBER(types[i]->oid));
    return datum_array(cx, &type_regtype_array, items);
}

static void fill_prepared(Rows *rows)
{
    Context *cx = rows->cx;
    FOR_EACH (statement, cx->services->list_prepared(cx))
        ROW(rows, {"name", STRING(statement.name)}, {"statement", STRING(statement.sql)},
            {"prepare_time", NUMBER(statement.created)},
            {"parameter_types", type_list(cx, statement.parameters, statement.parameter_count)},
            {"result_types",
             statement.result_count ? type_list(cx, statement.results, statement.result_count) : DATUM_NULL},
            {"from_sql", FLAG(statement.from_sql)});
}

static void fill_cursors(Rows *rows)
{
    FOR_EACH (cursor, rows->cx->services->list_cursors(rows->cx))
        ROW(rows, {"name", STRING(cursor.name)}, {"statement", STRING(cursor.sql)},
            {"is_holdable", FLAG(cursor.holdable)}, {"is_binary", FLAG(cursor.binary)},
            {"is_scrollable", FLAG(cursor.scrollable)}, {"creation_time", NUMBER(cursor.created)});
}

static void fill_memory(Rows *rows)
{
    ROW(rows, {"used_bytes", NUMBER((int64_t)memory_used())},
        {"limit_bytes", NUMBER((int64_t)MIN(memory_limit(), INT64_MAX))});
}

/* A file's path is shown only to those who may name files. */
static void fill_cache(Rows *rows)
{
    Context *cx = rows->cx;
    Context asking = context_fork(cx, cx->arena);
    bool shows_paths = privileges_require_files(&asking, false);
    FOR_EACH (cached, cache_report(cx->services->cache, cx))
        ROW(rows, {"relation", NUMBER_OR_NULL(cached.table)}, {"path", STRING(shows_paths ? cached.path : NULL)},
            {"rows", NUMBER((int64_t)cached.rows)}, {"columns", NUMBER((int64_t)cached.columns)},
            {"bytes", NUMBER((int64_t)cached.bytes)}, {"hits", NUMBER((int64_t)cached.hits)});
}

static void add_zone(Rows *rows, const TimeZone *zone, const char *abbreviation)
{
    ZoneState now = zone_state_at(zone, formatting_of(rows->cx)->transaction_start);
    ROW(rows, {"abbrev", STRING(abbreviation ? abbreviation : now.abbreviation)},
        {"utc_offset", {{.interval = {now.offset * MICROS_PER_SECOND}}}}, {"is_dst", FLAG(now.is_dst)});
}

static void fill_zone_names(Rows *rows)
{
    for (size_t i = 0; zone_name_at(i); i++) {
        const TimeZone *zone = zone_named(rows->cx, text_of(zone_name_at(i)));
        if (zone && strcmp(zone_name(zone), zone_name_at(i)) == 0) {
            add_zone(rows, zone, NULL);
            AMEND(rows, {"name", STRING(zone_name(zone))});
        }
    }
}

static void fill_zone_abbreviations(Rows *rows)
{
    for (size_t i = 0; zone_abbreviation_at(i); i++) {
        const TimeZone *zone = zone_abbreviated(rows->cx, text_of(zone_abbreviation_at(i)));
        if (zone)
            add_zone(rows, zone, zone_abbreviation_at(i));
    }
}

static const SystemRelation relations[] = {
    {"pg_settings", 0,
     "name text, setting text, unit text, category text, short_desc text, extra_desc text, context text, "
     "vartype text, source text, min_val text, max_val text, enumvals _text, boot_val text, reset_val text, "
     "sourcefile text, sourceline int4, pending_restart bool=f",
     fill_settings},
    {"pg_prepared_statements", 0,
     "name text, statement text, prepare_time timestamptz, parameter_types _regtype, result_types _regtype, "
     "from_sql bool, generic_plans int8, custom_plans int8",
     fill_prepared},
    {"pg_cursors", 0,
     "name text, statement text, is_holdable bool, is_binary bool, is_scrollable bool, creation_time timestamptz",
     fill_cursors},
    {"pg_timezone_names", 0, "name text, abbrev text, utc_offset interval, is_dst bool", fill_zone_names},
    {"pg_timezone_abbrevs", 0, "abbrev text, utc_offset interval, is_dst bool", fill_zone_abbreviations},
    {"catalpa_cache", 0, "relation regclass, path text, rows int8, columns int4, bytes int8, hits int8", fill_cache},
    {"catalpa_memory", 0, "used_bytes int8, limit_bytes int8", fill_memory},
};
SYSTEM_RELATIONS(server_state_views, OID_PG_CATALOG, relations);
