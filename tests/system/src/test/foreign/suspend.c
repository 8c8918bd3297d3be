/*
 * Preloaded into processes, so that a test can make their clocks behave as after a suspend or a step. The file that
 * CLOCKS_FILE names holds two 64-bit numbers: the nanoseconds that the monotonic clock has missed, and those by which
 * the wall clock was set forward.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000

enum { MISSED, STEP };

static volatile int64_t *shifts;
static int (*real_clock_gettime)(clockid_t, struct timespec *);

__attribute__((constructor)) static void map_shifts(void) {
    int file = open(getenv("CLOCKS_FILE"), O_RDONLY);
    real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    shifts = mmap(NULL, 2 * sizeof *shifts, PROT_READ, MAP_SHARED, file, 0);
    close(file);
}

static struct timespec plus(struct timespec time, int64_t ns) {
    ns += time.tv_sec * SECOND + time.tv_nsec;
    return (struct timespec){ns / SECOND, ns % SECOND};
}

static int64_t shift_of(clockid_t clock) {
    return clock == CLOCK_MONOTONIC ? -shifts[MISSED] : clock == CLOCK_REALTIME ? shifts[STEP] : 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int64_t shift;
    int result;
    /* The thread may be stopped between its readings of the clock and of the shift. */
    do {
        shift = shift_of(clock);
        result = real_clock_gettime(clock, time);
    } while (shift != shift_of(clock));
    *time = plus(*time, shift);
    return result;
}

/* The kernel compares a deadline with the real clock. Only a deadline by the wall clock is after the year 2001. */
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    clockid_t clock = deadline->tv_sec > SECOND ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    struct timespec real = plus(*deadline, -shift_of(clock));
    return pthread_cond_clockwait(condition, mutex, clock, &real);
}
