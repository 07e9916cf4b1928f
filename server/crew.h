/* Threads on call, with stacks large enough for the engine. They are started on demand, and retire when idle. */
#pragma once
#include "engine/base/base.h"
#include <sys/queue.h>

typedef struct Crew Crew;

typedef struct Job {
    void (*run)(struct Job *job);
    STAILQ_ENTRY(Job) link;
} Job;

/* NULL when there is no memory. */
Crew *crew_create(void);
/* Runs the job on another thread. If the system grants no more threads, the job waits for one to come free. */
void crew_assign(Crew *crew, Job *job);
/* Waits for the jobs to end. */
void crew_destroy(Crew *crew);
