#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER probe
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "./provider.h"

#if !defined(PROBE_PROVIDER_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define PROBE_PROVIDER_H

#include <arpa/inet.h>
#include <lttng/tracepoint.h>
#include <stdint.h>

LTTNG_UST_TRACEPOINT_ENUM(probe, phase, LTTNG_UST_TP_ENUM_VALUES(
    lttng_ust_field_enum_value("idle", 0)
    lttng_ust_field_enum_range("busy", 1, 3)))

LTTNG_UST_TRACEPOINT_EVENT(probe, values,
    LTTNG_UST_TP_ARGS(int, n, const char *, text, const int16_t *, items),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer(int8_t, small, -n)
        lttng_ust_field_integer_hex(uint64_t, wide, UINT64_MAX - n)
        lttng_ust_field_integer_network(uint32_t, address, htonl(n))
        lttng_ust_field_float(float, quarter, n / 4.0f)
        lttng_ust_field_float(double, third, n / 3.0)
        lttng_ust_field_enum(probe, phase, int, phase, n % 5)
        lttng_ust_field_string(text, text)
        lttng_ust_field_array_text(char, initials, text, 3)
        lttng_ust_field_sequence_text(char, part, text, size_t, 1 + n % 3)
        lttng_ust_field_array(int16_t, pair, items, 2)
        lttng_ust_field_sequence(int16_t, some, items, size_t, n % 4)))

LTTNG_UST_TRACEPOINT_EVENT(probe, echo,
    LTTNG_UST_TP_ARGS(int, n),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, n, n)))

#endif

#include <lttng/tracepoint-event.h>
