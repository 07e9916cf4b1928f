#include "server/crew.h"
#include "server/log.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum { STACK_SIZE = 64 << 20, IDLE_SECONDS = 5 };

struct Crew {
    pthread_mutex_t lock;
    pthread_cond_t assigned, retired;
    STAILQ_HEAD(, Job) jobs;
    size_t waiting_jobs, idle_threads, threads;
    bool stopping;
    bool has_retiree; /* each thread that retires joins the one before it, and crew_destroy() the last */
    pthread_t retiree;
};

Crew *crew_create(void)
{
    Crew *crew = malloc(sizeof(*crew));
    if (!crew)
        return NULL;
    *crew = (Crew){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&crew->jobs);
    return crew;
}

/* With the lock held. NULL when it is time to retire. */
static Job *await_job(Crew *crew)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += IDLE_SECONDS;
    crew->idle_threads++;
    for (int status = 0; crew->waiting_jobs == 0 && !crew->stopping && status != ETIMEDOUT;)
        status = pthread_cond_timedwait(&crew->assigned, &crew->lock, &limit);
    crew->idle_threads--;
    Job *job = STAILQ_FIRST(&crew->jobs);
    if (job) {
        STAILQ_REMOVE_HEAD(&crew->jobs, link);
        crew->waiting_jobs--;
    }
    return job;
}

static void *work(void *argument)
{
    Crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    for (Job *job; (job = await_job(crew));) {
        pthread_mutex_unlock(&crew->lock);
        job->run(job);
        pthread_mutex_lock(&crew->lock);
    }
    bool has_predecessor = crew->has_retiree;
    pthread_t predecessor = crew->retiree;
    crew->has_retiree = true;
    crew->retiree = pthread_self();
    crew->threads--;
    pthread_cond_signal(&crew->retired);
    pthread_mutex_unlock(&crew->lock);
    if (has_predecessor)
        pthread_join(predecessor, NULL);
    return NULL;
}

static void start_thread(Crew *crew)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int status = pthread_create(&thread, &attributes, work, crew);
    pthread_attr_destroy(&attributes);
    if (status == 0)
        crew->threads++;
    else
        log_write(LOG_WARNING, "cannot start a thread, so clients wait for a running statement: %s", strerror(status));
}

void crew_assign(Crew *crew, Job *job)
{
    pthread_mutex_lock(&crew->lock);
    STAILQ_INSERT_TAIL(&crew->jobs, job, link);
    if (++crew->waiting_jobs > crew->idle_threads)
        start_thread(crew);
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->assigned);
}

void crew_destroy(Crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->assigned);
    while (crew->threads > 0)
        pthread_cond_wait(&crew->retired, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    if (crew->has_retiree)
        pthread_join(crew->retiree, NULL);
    free(crew);
}
