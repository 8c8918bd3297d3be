package dev.ringmark.format;

/** Which clock stamps a recording's events at present, and why. The ordinal is its code in a ring file. */
public enum ClockUse {
    UNKNOWN("the service does not say"),
    COUNTER_ASKED("it was asked for"),
    COUNTER_CHECKED("the counter kept ten million hand-offs in order"),
    SYSTEM_ASKED("it was asked for"),
    NO_LIBRARY("the counter needs the native path"),
    NOT_THE_KERNELS("the kernel does not use the counter as its clock source"),
    UNCHECKED("the counter has not been checked on this host yet"),
    OUT_OF_ORDER("the counter stamped an effect before its cause"),
    UNCHECKABLE("two threads did not run at once for long enough to check the counter"),
    JUMPED("the counter jumped");

    private final String reason;

    ClockUse(String reason) {
        this.reason = reason;
    }

    public static ClockUse ofCode(int code) {
        return code >= 0 && code < values().length ? values()[code] : UNKNOWN;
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
