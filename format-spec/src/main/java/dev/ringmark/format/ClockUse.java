package dev.ringmark.format;

/** Which clock stamps a recording's events at present, and why. Its code stands for it in a ring file. */
public enum ClockUse {
    UNKNOWN(0, "the service does not say"),
    COUNTER_ASKED(1, "it was asked for"),
    COUNTER_CHECKED(2, "the counter kept ten million hand-offs in order"),
    SYSTEM_ASKED(3, "it was asked for"),
    NO_LIBRARY(4, "the counter needs the native path"),
    NOT_THE_KERNELS(5, "the kernel does not use the counter as its clock source"),
    UNCHECKED(6, "the counter has not been checked on this host yet"),
    OUT_OF_ORDER(7, "the counter stamped an effect before its cause"),
    UNCHECKABLE(8, "two threads did not run at once for long enough to check the counter"),
    JUMPED(9, "the counter jumped");

    private final int code;
    private final String reason;

    ClockUse(int code, String reason) {
        this.code = code;
        this.reason = reason;
    }

    static ClockUse ofCode(int code) {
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
        return this == COUNTER_ASKED || this == COUNTER_CHECKED;
    }

    public String label() {
        return this == UNKNOWN ? "unknown" : isCounter() ? "counter" : "system";
    }

    public String reason() {
        return reason;
    }
}
