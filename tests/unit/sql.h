/* Running SQL through the engine's door. What these make lasts as long as the test. */
#pragma once
#include "engine/engine.h"
#include "tests/unit/harness.h"

/* `data_dir` may be NULL. Close it, and its sessions before it. */
Database *open_database(const char *data_dir);
Session *open_session(Database *database);

/* The answer to the last statement, in cx->arena: its rows as "1,a;2,NULL", else its tag, or "ERROR 23505". */
PRINTF_LIKE(2, 3) const char *ask(Session *session, const char *sql, ...);
/* The same in another arena, for another thread. */
const char *ask_into(Arena *arena, Session *session, const char *sql);
/* What is left of a portal's answer, up to a row limit. */
const char *read_portal(Arena *arena, Session *session, Portal *portal, uint64_t row_limit);

#define assert_answer(session, sql, expected) ck_assert_str_eq(ask(session, "%s", sql), expected)
#define assert_runs(session, ...) \
    ck_assert_msg(strncmp(ask(session, __VA_ARGS__), "ERROR", 5) != 0, "%s", session_error(session)->message)
