/* SET, RESET and SHOW, and the reports of settings that clients follow. */
#include "engine/parser/parser.h"
#include "engine/session/session.h"

void session_adopt_settings(Session *session, SettingState state)
{
    SettingState old = session->settings;
    session->settings = (SettingState){shared_retain(state.current), shared_retain(state.committed)};
    const Settings *settings = state.current;
    SessionServices *services = &session->services;
    session->formatting = settings->effects.formatting;
    session->formatting.transaction_start = services->transaction_start;
    session->formatting.statement_start = services->statement_start;
    services->session_user = settings->effects.session_user;
    services->current_user = settings->effects.current_user;
    services->session_user_name = settings->session_user_name;
    services->current_user_name = settings->current_user_name;
    services->search_path = settings->search_path;
    services->optimizer = settings->effects.optimizer;
    services->spark_pushdown = (int)settings->effects.spark_pushdown;
    session->transaction.lock_timeout = settings->effects.lock_timeout * 1000000;
    activity_settings(session);
    shared_release(old.current);
    shared_release(old.committed);
}

const char *session_setting(Session *session, const char *name)
{
    const Setting *setting = setting_find(name);
    return setting && setting->flags & SETTING_TRANSACTION ? block_get_setting(session, setting)
                                                           : settings_get(session->settings.current, name);
}

const char *session_get_setting(Context *cx, const char *name)
{
    const char *value = session_setting(session_of(cx), name);
    return value ? arena_string(cx->arena, value) : NULL;
}

bool session_set_setting(Context *cx, const char *name, const char *value, bool local)
{
    Session *session = session_of(cx);
    const Setting *setting = setting_find(name);
    value = value ? value : settings_get(session->reset, name);
    value = value ? value : "";
    if (setting && setting->flags & SETTING_TRANSACTION)
        return block_set_setting(cx, setting, value);
    SettingState old = session->settings, state = {settings_with(cx, old.current, name, value), old.committed};
    if (state.current && !local)
        state.committed = old.committed == old.current ? state.current : settings_with(cx, old.committed, name, value);
    if (!state.current || !state.committed)
        return false;
    if (!session->before_transaction)
        session->before_transaction = shared_retain(old.current);
    shared_hold(&session->transaction.arena, old.current); /* a running statement may still point into them */
    session_adopt_settings(session, state);
    return true;
}

bool session_reset_all(Context *cx)
{
    const Settings *settings = shared_hold(cx->arena, session_of(cx)->settings.current);
    for (size_t i = 0; i < settings->changed.count; i++) {
        NamedValue changed = settings->changed.items[i];
        const Setting *setting = setting_find(changed.name);
        const char *reset = settings_get(session_of(cx)->reset, changed.name);
        if (!(setting && setting->flags & SETTING_UNLISTED) && strcmp(changed.value, reset ? reset : "") != 0 &&
            !session_set_setting(cx, changed.name, NULL, false))
            return false;
    }
    return true;
}

const char *set_statement_value(Context *cx, const SetStatement *set)
{
    const Setting *setting = setting_find(set->name);
    SettingFlags flags = setting ? setting->flags : 0;
    if (set->values.count > 1 && !(flags & SETTING_LIST))
        return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "SET %s takes only one argument", set->name);
    Buffer joined = {cx->arena};
    for (size_t i = 0; i < set->values.count; i++)
        buffer_printf(&joined, "%s%s", i ? ", " : "",
                      flags & SETTING_NAMES ? identifier_quoted(cx, set->values.items[i]) : set->values.items[i]);
    return buffer_string(&joined);
}

bool command_set(Context *cx, Command *command)
{
    const SetStatement *set = &command->statement->set;
    if (!set->name)
        return session_reset_all(cx);
    if (set->local && !block_is_open(session_of(cx)))
        notice_set(cx, SEVERITY_WARNING, SQLSTATE_NO_ACTIVE_SQL_TRANSACTION,
                   .message = "SET LOCAL can only be used in transaction blocks");
    const char *value = set->from_current ? session_get_setting(cx, set->name) : NULL;
    if (set->values.count > 0) {
        value = set_statement_value(cx, set);
        if (!value)
            return false;
    }
    return session_set_setting(cx, set->name, value, set->local);
}

bool show_columns(Context *cx, const Statement *statement, FieldList *columns)
{
    static const char *const all[] = {"name", "setting", "description"};
    const char *name = statement->set.name;
    const Setting *setting = name ? setting_find(name) : NULL;
    if (name && !session_setting(session_of(cx), name))
        return fail_unknown_setting(cx, name);
    name = setting ? setting->name : name;
    for (size_t i = 0; i < (name ? 1 : COUNT_OF(all)); i++)
        list_push(cx->arena, columns, (Field){name ? name : all[i], &type_text, NO_TYPMOD});
    return true;
}

bool command_show(Context *cx, Command *command)
{
    const char *name = command->statement->set.name;
    TextRows rows = {0};
    if (!show_columns(cx, command->statement, &rows.columns))
        return false;
    if (name)
        text_rows_add(cx, &rows, (const char *[]){session_get_setting(cx, name)});
    for (const Setting *setting = setting_table; !name && setting < setting_table + setting_count; setting++)
        if (!(setting->flags & SETTING_UNLISTED))
            text_rows_add(
                cx, &rows,
                (const char *[]){setting->name, session_get_setting(cx, setting->name), setting->description});
    return text_rows_finish(cx, &rows, command);
}

bool session_next_report(Session *session, SettingValue *report)
{
    const Settings *current = session->settings.current;
    if (session->reported == current)
        return false;
    while (session->next_report < setting_count) {
        const Setting *setting = &setting_table[session->next_report++];
        if (!(setting->flags & SETTING_REPORTED))
            continue;
        *report = (SettingValue){setting->name, settings_get(current, setting->name)};
        if (!session->reported || strcmp(report->value, settings_get(session->reported, setting->name)) != 0)
            return true;
    }
    shared_release(session->reported);
    session->reported = shared_retain(current);
    session->next_report = 0;
    return false;
}
