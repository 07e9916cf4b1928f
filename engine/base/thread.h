/* The engine's own threads. */
#pragma once
#include "engine/base/base.h"
#include <pthread.h>

/* Starts one with a stack deep enough for any statement, and with all signals blocked: those are for the program's
 * own threads. */
MUST_USE bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);
