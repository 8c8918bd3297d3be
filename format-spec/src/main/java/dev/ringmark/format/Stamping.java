package dev.ringmark.format;

/** Where a recording's writers get their times and CPU numbers from. */
public record Stamping(WriterPath path, ClockUse clock) {
    public static final Stamping UNKNOWN = new Stamping(WriterPath.UNKNOWN, ClockUse.UNKNOWN);

    public static Stamping ofCode(int code) {
        return new Stamping(WriterPath.ofCode(code & 0xFFFF), ClockUse.ofCode(code >>> Short.SIZE));
    }

    public int code() {
        return path.code() | (clock.code() << Short.SIZE);
    }

    /** A description for the user. */
    public String describe() {
        return (path == WriterPath.NATIVE ? "native path" : path.label() + " path (" + path.reason() + ")") + ", "
                + clock.label() + " clock (" + clock.reason() + ")";
    }
}
