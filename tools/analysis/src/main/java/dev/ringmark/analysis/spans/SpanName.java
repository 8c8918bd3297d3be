package dev.ringmark.analysis.spans;

import dev.ringmark.decoder.EventDefinition;
import java.util.regex.Pattern;

/**
 * A span's name as the tools show it.
 *
 * @param text for a method of a CGLIB proxy, the name of its target's method
 */
public record SpanName(String text, boolean isProxy) {
    private static final Pattern PROXY = Pattern.compile("\\$\\$(?:SpringCGLIB|EnhancerBy\\w*CGLIB)\\$\\$\\w+(?=::)");

    public static SpanName of(EventDefinition definition) {
        String text = PROXY.matcher(definition.name()).replaceAll("");
        return new SpanName(text, text.length() < definition.name().length());
    }

    public static SpanName plain(String text) {
        return new SpanName(text, false);
    }

    public boolean isMethod() {
        return text.contains("::");
    }

    /** A method without its package. */
    public String brief() {
        return text.substring(text.lastIndexOf('.', text.indexOf("::")) + 1);
    }
}
