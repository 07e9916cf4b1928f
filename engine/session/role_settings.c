/* ALTER ROLE, whose SET and RESET give a role's sessions their first settings. */
#include "engine/commands/roles.h"
#include "engine/session/session.h"
#include <strings.h>

static bool alter_setting(Context *cx, CatalogEntry *draft, const SetStatement *set)
{
    const char *value = set->from_current ? session_get_setting(cx, set->name) : NULL;
    if (set->values.count > 0 && !(value = set_statement_value(cx, set)))
        return false;
    if (value && !settings_with(cx, session_of(cx)->settings.current, set->name, value))
        return false;
    NamedValues kept = {0};
    FOR_EACH (setting, draft->role.settings)
        if (set->name && strcasecmp(setting.name, set->name) != 0)
            list_push(cx->arena, &kept, setting);
    if (value)
        list_push(cx->arena, &kept,
                  (NamedValue){setting_find(set->name) ? setting_find(set->name)->name : set->name, value});
    draft->role.settings = kept;
    return catalog_put(cx, draft) != NULL;
}

bool command_alter_role(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    if (!statement->role.setting)
        return role_alter(cx, statement);
    CatalogEntry *draft = role_edit(cx, statement->role.name, true);
    return draft && alter_setting(cx, draft, statement->role.setting);
}
