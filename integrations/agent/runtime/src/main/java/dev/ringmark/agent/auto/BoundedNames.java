package dev.ringmark.agent.auto;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Bounds how many operations a probe tells apart. For any thread. */
public final class BoundedNames {
    public static final String OTHER = "(other)";

    private final Map<String, String> known = new ConcurrentHashMap<>();
    private final int most;

    public BoundedNames(int most) {
        this.most = most;
    }

    /** The same text, or {@link #OTHER} past the limit. */
    public String admit(String name) {
        String same = known.get(name);
        return same != null ? same : known.size() < most ? known.computeIfAbsent(name, first -> first) : OTHER;
    }
}
