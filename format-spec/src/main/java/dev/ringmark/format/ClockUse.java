package dev.ringmark.format;

/** Which clock currently stamps a recording's events, and why. A ring file stores its code. */
public enum ClockUse {
    UNKNOWN(0, "the service does not say"),
    COUNTER_ASKED(1, "it was asked for"),
    ORDERED_COUNTER(2, "it is the cheapest that keeps order across threads"),
    SYSTEM_ASKED(3, "it was asked for"),
    NO_LIBRARY(4, "the counter needs the native path"),
    NOT_THE_KERNELS(5, "the kernel does not use the counter as its clock source"),
    NO_ORDERED_COUNTER(6, "the counter is not known to keep order across threads here"),
    JUMPED(9, "the counter jumped");

    private final int code;
    private final String reason;

    ClockUse(int code, String reason) {
        this.code = code;
        this.reason = reason;
    }

    static ClockUse ofCode(int code) {
        // Rings left by release 1.0.0 may have these codes, which are more specific reasons.
        if (code == 7 || code == 8) {
            return NO_ORDERED_COUNTER;
        }
        for (ClockUse each : values()) {
            if (each.code == code) {
                return each;
            }
        }
        return UNKNOWN;
    }

    int code() {
        return code;
    }

    public boolean isCounter() {
        return this == COUNTER_ASKED || this == ORDERED_COUNTER;
    }

    public String label() {
        return this == UNKNOWN ? "unknown" : isCounter() ? "counter" : "system";
    }

    public String reason() {
        return reason;
    }
}
