package dev.ringmark.ring;

/** Whether a consumer reads the kernel's events for a recording. The codes are stored. */
public enum KernelReading {
    NOT_YET(0),
    READING(1),
    /** The consumer has stopped, or could not start. */
    ENDED(2);

    private final int code;

    KernelReading(int code) {
        this.code = code;
    }

    static KernelReading ofCode(int code) {
        if (code == NOT_YET.code) {
            return NOT_YET;
        }
        return code == READING.code ? READING : ENDED;
    }

    int code() {
        return code;
    }
}
