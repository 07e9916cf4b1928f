#include "server/progress_bar.h"
#include "engine/sources/progress.h"
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 30, FRAME_NANOSECONDS = 100000000, QUIET_FRAMES = 7, NANOSECONDS_PER_SECOND = 1000000000 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    pthread_t thread;
    bool is_running, is_allowed, is_drawn;
    size_t quiet_frames;
} bar = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

/* While no file is being read there is no measure, so a block moves along instead. */
static void draw(size_t frame)
{
    double share = progress_share();
    char cells[WIDTH];
    for (size_t i = 0; i < WIDTH; i++)
        cells[i] = (share < 0 ? i == frame % WIDTH : (double)i < share * WIDTH) ? '=' : ' ';
    fflush(stdout);
    fprintf(stderr, "\r[%.*s] %zu s", WIDTH, cells, frame / (NANOSECONDS_PER_SECOND / FRAME_NANOSECONDS));
    fprintf(stderr, share < 0 ? "\033[K" : ", %.0f%% read\033[K", share * 100);
    bar.is_drawn = true;
}

static void *animate(void *argument)
{
    pthread_mutex_lock(&bar.lock);
    for (size_t frame = 0; bar.is_running; frame++) {
        if (bar.is_allowed && ++bar.quiet_frames > QUIET_FRAMES)
            draw(frame);
        int64_t wake = clock_nanoseconds() + FRAME_NANOSECONDS;
        pthread_cond_clockwait(&bar.stopped, &bar.lock, CLOCK_MONOTONIC,
                               &(struct timespec){wake / NANOSECONDS_PER_SECOND, wake % NANOSECONDS_PER_SECOND});
    }
    pthread_mutex_unlock(&bar.lock);
    return NULL;
}

static void set_allowed(bool is_allowed)
{
    pthread_mutex_lock(&bar.lock);
    if (bar.is_drawn && !is_allowed)
        fputs("\r\033[K", stderr);
    bar.is_drawn &= is_allowed;
    bar.is_allowed = is_allowed;
    if (isatty(STDOUT_FILENO))
        bar.quiet_frames = 0;
    pthread_mutex_unlock(&bar.lock);
}

void progress_bar_hide(void)
{
    if (bar.is_running)
        set_allowed(false);
}

void progress_bar_allow(void)
{
    if (bar.is_running)
        set_allowed(true);
}

static void stop(void *unused)
{
    progress_bar_hide();
    pthread_mutex_lock(&bar.lock);
    bar.is_running = false;
    pthread_cond_signal(&bar.stopped);
    pthread_mutex_unlock(&bar.lock);
    pthread_join(bar.thread, NULL);
}

void progress_bar_start(Arena *arena)
{
    bar.is_running = isatty(STDERR_FILENO);
    if (bar.is_running && pthread_create(&bar.thread, NULL, animate, NULL) != 0)
        bar.is_running = false;
    if (bar.is_running)
        arena_defer(arena, stop, NULL);
}
