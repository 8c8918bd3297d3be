/* Answers "burst N" as Worker.java does, and leaves the number of its events in the file that its argument names. */
#define _LGPL_SOURCE /* Inlines LTTng's read-side lock, which is its fastest form. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "order.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc != 2 || !lttng_ust_tracepoint_enabled(bench, order)) {
        fputs("nothing records this process\n", stderr);
        return 1;
    }
    setlinebuf(stdout);
    puts("0");
    int64_t id = 0;
    for (int count; scanf(" burst %d", &count) == 1;) {
        for (int64_t lead_in_end_ns = now_ns() + 15000000; now_ns() < lead_in_end_ns;) {
        }
        int64_t start_ns = now_ns();
        for (int i = 0; i < count; i++) {
            lttng_ust_tracepoint(bench, order, id + i, i % 1000);
        }
        int64_t took_ns = now_ns() - start_ns;
        id += count;
        printf("%" PRId64 "\n", took_ns);
    }
    FILE *total = fopen(argv[1], "w");
    return total == NULL || fprintf(total, "%" PRId64 "\n", id) < 0 || fclose(total) != 0;
}
