/* A session's settings. They are immutable: SET makes new ones, and a rollback returns to the old. */
#pragma once
#include "engine/catalog/entry.h"
#include "engine/functions/services.h"
#include "engine/storage/transaction.h"
#include "engine/types/formatting.h"

/* The settings that the engine acts on, in the form that it needs. */
typedef struct Effects {
    Formatting formatting;
    Oid authenticated_user, session_user, current_user;
    /* Milliseconds. */
    int64_t statement_timeout, lock_timeout, transaction_timeout, idle_in_transaction_timeout, idle_session_timeout;
    int64_t slow_statement;
    /* Booleans, and positions among an enum's choices. */
    int64_t auto_cache, optimizer, default_isolation, default_read_only, check_function_bodies, least_message;
    int64_t spark_pushdown, float_digits, bytea_output;
} Effects;

typedef struct Settings {
    Shared shared;
    Arena arena;
    NamedValues changed; /* those that have been given a value, as SHOW prints it */
    Effects effects;
    SchemaNames search_path;
    const char *session_user_name, *current_user_name;
    uint64_t fingerprint; /* of all that analysis and planning depend on */
} Settings;

typedef enum { SETTING_BOOL, SETTING_INTEGER, SETTING_REAL, SETTING_ENUM, SETTING_STRING } SettingKind;

typedef enum {
    SETTING_REPORTED = 1 << 0,     /* by ParameterStatus */
    SETTING_FIXED = 1 << 1,        /* no one can change it */
    SETTING_AT_START = 1 << 2,     /* an option of the server */
    SETTING_LIST = 1 << 3,         /* SET may give several values */
    SETTING_NAMES = 1 << 4,        /* and they are identifiers */
    SETTING_ONLY_INITIAL = 1 << 5, /* other values would mean a feature that Catalpa lacks */
    SETTING_TRANSACTION = 1 << 6,  /* kept in the Transaction, not here */
    SETTING_UNLISTED = 1 << 7,     /* not in SHOW ALL, nor reset by RESET ALL */
    SETTING_PLANNING = 1 << 8,     /* part of the fingerprint */
    SETTING_SUPERUSER = 1 << 9,
} SettingFlags;

typedef struct Setting {
    const char *name;
    SettingKind kind;
    const char *initial;
    const char *description;
    SettingFlags flags;
    const char *unit; /* "ms" or "kB" */
    int64_t minimum, maximum;
    const char *const *choices;
    size_t effect; /* optional: the offset in Effects of the int64_t that it sets */
    /* Optional, for a string: checks a value and takes it in. Returns it as SHOW prints it; NULL after an error. */
    const char *(*accept)(Context *cx, Effects *effects, const char *value);
} Setting;

extern const Setting setting_table[];
extern const size_t setting_count;
/* In any letter case; NULL if there is none. */
const Setting *setting_find(const char *name);
/* A value as SHOW prints it, and as a number in the setting's unit or among its choices. NULL after an error. */
const char *setting_parse(Context *cx, const Setting *setting, const char *value, int64_t *number);
/* A comma-separated list of identifiers; false if it is malformed. */
bool setting_split_names(Arena *arena, const char *value, SchemaNames *names);

/* These are held by cx->arena, and NULL after an error. A name with a dot in it is the user's own. */
const Settings *settings_initial(Context *cx);
const Settings *settings_with(Context *cx, const Settings *settings, const char *name, const char *value);
/* The same for a value that is known to be good, of any setting. */
const Settings *settings_forced(Context *cx, const Settings *settings, const char *name, const char *value);
const Settings *settings_for_user(Context *cx, const Settings *settings, const CatalogEntry *user);

/* NULL if there is no such setting. */
const char *settings_get(const Settings *settings, const char *name);
SettingReports settings_report(Context *cx, const Settings *settings, const Settings *reset);
bool fail_unknown_setting(Context *cx, const char *name);
