/* Unwinding from exhausted memory or stack: the only errors that do not pass through return values. */
#include "engine/base/context.h"
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

enum {
    STACK_ALLOWANCE = 6 << 20, /* below a thread's outermost guard, so that the limit is the same on every thread */
    STACK_RESERVE = 256 << 10, /* for what runs between two checks */
};

typedef struct Guard {
    struct Guard *outer;
    Context *cx;
    sigjmp_buf landing;
} Guard;

#define PER_THREAD static _Thread_local __attribute__((tls_model("initial-exec")))
PER_THREAD Guard *innermost;
PER_THREAD uintptr_t stack_limit; /* stacks grow down */
PER_THREAD uintptr_t stack_end;

static void set_stack_limit(void)
{
    if (!stack_end) {
        pthread_attr_t attributes;
        void *lowest = NULL;
        size_t size;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &lowest, &size);
            pthread_attr_destroy(&attributes);
        }
        stack_end = (uintptr_t)lowest + STACK_RESERVE;
    }
    uintptr_t allowed = (uintptr_t)__builtin_frame_address(0) - STACK_ALLOWANCE;
    stack_limit = MAX(stack_end, allowed);
}

bool context_guard(Context *cx, bool (*work)(Context *cx, void *argument), void *argument)
{
    Guard guard;
    guard.outer = innermost;
    guard.cx = cx;
    Arena *const volatile arena = cx->arena;
    if (!guard.outer)
        set_stack_limit();
    volatile bool succeeded = false;
    innermost = &guard;
    if (sigsetjmp(guard.landing, 0) == 0)
        succeeded = work(cx, argument);
    else
        cx->arena = arena;
    innermost = guard.outer;
    if (!innermost)
        stack_limit = 0;
    return succeeded;
}

static _Noreturn void unwind(Error error)
{
    if (!innermost)
        abort(); /* a thread entered the engine without a guard */
    innermost->cx->error = error;
    siglongjmp(innermost->landing, 1);
}

void unwind_out_of_memory(size_t size)
{
    unwind((Error){.sqlstate = SQLSTATE_OUT_OF_MEMORY,
                   .message = "out of memory",
                   .hint = "The statement needs more than the server's memory limit leaves free."});
}

void stack_check(void)
{
    if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < stack_limit))
        unwind((Error){.sqlstate = SQLSTATE_STATEMENT_TOO_COMPLEX,
                       .message = "stack depth limit exceeded",
                       .hint = "The statement or one of its values is nested too deeply."});
}
