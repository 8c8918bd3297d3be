/* Emits COUNT events of every field type, or without COUNT answers each number that it reads with an event. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "provider.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static const char *const texts[] = {"plain", "abc \"größe\" \xf0\x9f\x99\x82", "two\nlines\033[2J"};
    int n;
    if (argc > 1) {
        for (n = 0; n < atoi(argv[1]); n++) {
            int16_t items[] = {n, -n, 7};
            lttng_ust_tracepoint(probe, values, n, texts[n % 3], items);
        }
        return 0;
    }
    while (scanf("%d", &n) == 1) {
        lttng_ust_tracepoint(probe, echo, n);
        printf("%d\n", n);
        fflush(stdout);
    }
    return 0;
}
