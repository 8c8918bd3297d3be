/* The reference event as an LTTng-UST tracepoint. LTTng includes this file several times. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "order.h"

#if !defined(ORDER_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define ORDER_H

#include <lttng/tracepoint.h>
#include <stdint.h>

LTTNG_UST_TRACEPOINT_EVENT(bench, order,
    LTTNG_UST_TP_ARGS(int64_t, id, int32_t, qty),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer(int64_t, id, id)
        lttng_ust_field_integer(int32_t, qty, qty)))

#endif

#include <lttng/tracepoint-event.h>
