package dev.ringmark.format;

/** Whether a service's writers have the native library, and if not, why. A ring file stores its code. */
public enum WriterPath {
    UNKNOWN(0, "the service does not say"),
    NATIVE(1, "the native library is loaded"),
    TURNED_OFF(2, "RINGMARK_NATIVE is false"),
    OTHER_PLATFORM(3, "the native library is only for Linux on x86-64 and AArch64"),
    NOT_BUILT(4, "the jar has no native library for this architecture: it was built or repackaged without one"),
    NO_ACCESS(5, "the JVM would warn; add --enable-native-access=ALL-UNNAMED, or =dev.ringmark.recorder for a module"),
    NOT_UNPACKED(6, "the native library cannot be written to java.io.tmpdir"),
    NOT_LOADED(7, "the native library cannot be loaded from java.io.tmpdir, which is mounted noexec"),
    REFUSED(8, "the dynamic linker, a security policy or the JVM refused the native library");

    private final int code;
    private final String reason;

    WriterPath(int code, String reason) {
        this.code = code;
        this.reason = reason;
    }

    static WriterPath ofCode(int code) {
        for (WriterPath each : values()) {
            if (each.code == code) {
                return each;
            }
        }
        return UNKNOWN;
    }

    int code() {
        return code;
    }

    public String label() {
        return this == UNKNOWN ? "unknown" : this == NATIVE ? "native" : "java";
    }

    public String reason() {
        return reason;
    }
}
