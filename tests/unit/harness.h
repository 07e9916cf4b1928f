/* Check tests that register themselves. Each file is a suite, named after it: CK_RUN_SUITE=arena runs one. */
#pragma once
#include "engine/base/context.h"

/* Check has a deprecated fail() of its own. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#undef fail
#pragma pop_macro("fail")

/* A context with no session, fresh for each test. */
extern Context *cx;

void harness_add(const char *file, const TTest *test, int cases);

/* The body runs once for each _i below `cases`. */
#define LOOP_TEST(name, cases)                                              \
    static void name##_body(int _i);                                        \
    __attribute__((constructor)) static void name##_add(void)               \
    {                                                                       \
        static const TTest test = {#name, name##_body, __FILE__, __LINE__}; \
        harness_add(__FILE__, &test, (int)(cases));                         \
    }                                                                       \
    static void name##_body(int _i)
#define TEST(name) LOOP_TEST(name, 1)

/* Asserts that a call succeeds, showing its error if not; or that it fails with this SQLSTATE. */
#define assert_ok(call) ck_assert_msg((call), "%s: %s", #call, cx->error.message)
#define assert_fails(call, state)                      \
    do {                                               \
        ck_assert_msg(!(call), "%s succeeded", #call); \
        ck_assert_str_eq(cx->error.sqlstate, state);   \
        error_clear(cx);                               \
    } while (0)

/* A new, empty folder, removed when the test ends. */
const char *scratch_folder(void);

/* A seeded generator: every test sees the same sequence on every run. */
uint64_t random_next(void);
int64_t random_between(int64_t low, int64_t high);
