/* A session's temporary objects, and DISCARD. */
#include "engine/commands/drop.h"
#include "engine/session/portal.h"

void temporary_note_changes(Context *cx, const Statement *statement)
{
    Session *session = session_of(cx);
    session->has_temporary_schema = session->has_temporary_schema || catalog_schema(cx, "pg_temp");
    session->has_commit_actions |=
        statement->kind == STATEMENT_CREATE_TABLE && statement->relation.on_commit >= ON_COMMIT_DELETE_ROWS;
}

bool temporary_before_commit(Context *cx)
{
    Session *session = session_of(cx);
    const CatalogEntry *schema = session->has_commit_actions ? catalog_schema(cx, "pg_temp") : NULL;
    EntryList doomed = {0};
    FOR_EACH (entry, schema ? catalog_dependents(cx, schema->oid) : (EntryList){0}) {
        CommitAction action = entry->kind == ENTRY_TABLE ? entry->table.on_commit : ON_COMMIT_KEEP;
        if (action == ON_COMMIT_REMOVE)
            list_push(cx->arena, &doomed, entry);
        if (action == ON_COMMIT_EMPTY && snapshot_table(cx->transaction->work.view, entry->oid)->rows > 0 &&
            !table_replace_rows(cx, entry, (SegmentList){0}))
            return false;
    }
    return drop_entries(cx, doomed, DROP_SILENTLY);
}

bool temporary_drop_all(Context *cx, bool with_schema)
{
    const CatalogEntry *schema = catalog_schema(cx, "pg_temp");
    return !schema ||
           drop_entries(cx, with_schema ? (EntryList){&schema, 1} : catalog_dependents(cx, schema->oid), DROP_SILENTLY);
}

static void forget_sequences(Session *session)
{
    arena_free(&session->sequences.arena);
    session->sequences = (SequenceMemory){0};
}

bool command_discard(Context *cx, Command *command)
{
    Session *session = session_of(cx);
    const char *what = command->statement->name;
    if (strcmp(what, "plans") == 0) { /* a plan is never used once it is outdated */
        command->tag = "DISCARD PLANS";
        return true;
    }
    if (strcmp(what, "sequences") == 0) {
        command->tag = "DISCARD SEQUENCES";
        forget_sequences(session);
        return true;
    }
    if (strcmp(what, "temp") == 0) {
        command->tag = "DISCARD TEMP";
        return temporary_drop_all(cx, false);
    }
    if (block_is_open(session))
        return fail(cx, SQLSTATE_ACTIVE_SQL_TRANSACTION, "DISCARD ALL cannot run inside a transaction block");
    portals_close_since(session, 0, false);
    prepared_close_all(session);
    locks_release_session(cx->transaction);
    forget_sequences(session);
    return session_set_setting(cx, "session_authorization", NULL, false) && session_reset_all(cx) &&
           temporary_drop_all(cx, false);
}
