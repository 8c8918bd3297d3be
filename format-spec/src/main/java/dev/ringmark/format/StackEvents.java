package dev.ringmark.format;

/** The events that define the stacks to which samples refer. */
public final class StackEvents {
    public static final String STACK = "jvm:stack";
    public static final String FRAME = "jvm:frame";

    private StackEvents() {}

    public static boolean includes(String name) {
        return name.equals(STACK) || name.equals(FRAME);
    }
}
