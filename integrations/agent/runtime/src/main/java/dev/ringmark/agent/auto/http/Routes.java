package dev.ringmark.agent.auto.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes operations of paths, where no framework gives a route, and bounds their number. */
public final class Routes {
    static final String OTHER = "(other)";

    private static final int MAX_ROUTES = 1000;
    private static final int MAX_SEGMENTS = 8;
    private static final int MAX_NAME_CHARS = 32;

    private final Map<String, String> known = new ConcurrentHashMap<>();

    /** Cuts off the query, the fragment and the parameters of segments, such as a session's id. */
    public static String pathOf(@Nullable String target) {
        if (target == null) {
            return "";
        }
        for (int i = 0; i < target.length(); i++) {
            if ("?#;".indexOf(target.charAt(i)) >= 0) {
                return target.replaceFirst("(?s)[?#].*", "").replaceAll(";[^/]*", "");
            }
        }
        return target;
    }

    /** As in {@code /orders/{id}/items}, or {@link #OTHER} past the limit. */
    String of(String path) {
        String route = masked(path);
        String same = known.get(route);
        return same != null ? same : known.size() < MAX_ROUTES ? known.computeIfAbsent(route, first -> first) : OTHER;
    }

    static String masked(String path) {
        StringBuilder route = new StringBuilder(path.length());
        int start = 0;
        for (int segments = 0; start <= path.length(); segments++) {
            if (segments > MAX_SEGMENTS) {
                return route.append("**").toString();
            }
            int slash = path.indexOf('/', start);
            int end = slash < 0 ? path.length() : slash;
            if (isId(path, start, end)) {
                route.append("{id}");
            } else {
                route.append(path, start, end);
            }
            route.append(slash < 0 ? "" : "/");
            start = end + 1;
        }
        return route.toString();
    }

    /** A name such as {@code v2} or {@code oauth2} has at most one digit, and not first. */
    private static boolean isId(String path, int start, int end) {
        int digits = 0;
        for (int i = start; i < end; i++) {
            char c = path.charAt(i);
            if (c == '@' || c == '%' || c == '=' || (Character.isDigit(c) && (i == start || ++digits > 1))) {
                return true;
            }
        }
        return end - start > MAX_NAME_CHARS;
    }
}
