package dev.ringmark.format;

/** Whether a service's writers have the native library, and if not, why. The ordinal is its code in a ring file. */
public enum WriterPath {
    UNKNOWN("the service does not say"),
    NATIVE("the native library is loaded"),
    TURNED_OFF("RINGMARK_NATIVE is false"),
    OTHER_PLATFORM("the native library is only for Linux on x86-64 and AArch64"),
    NOT_BUILT("Ringmark was built without a C compiler for this architecture"),
    NO_ACCESS("the JVM would warn; add --enable-native-access=ALL-UNNAMED, or =dev.ringmark.recorder for a module"),
    NOT_UNPACKED("the native library cannot be written to java.io.tmpdir"),
    NOT_LOADED("the native library cannot be loaded from java.io.tmpdir, which may be mounted noexec");

    private final String reason;

    WriterPath(String reason) {
        this.reason = reason;
    }

    public static WriterPath ofCode(int code) {
        return code >= 0 && code < values().length ? values()[code] : UNKNOWN;
    }

    public String label() {
        return this == UNKNOWN ? "unknown" : this == NATIVE ? "native" : "java";
    }

    public String reason() {
        return reason;
    }
}
