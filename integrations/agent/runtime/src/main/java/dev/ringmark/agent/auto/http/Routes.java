package dev.ringmark.agent.auto.http;

import dev.ringmark.agent.auto.BoundedNames;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes operations of paths, where no framework gives a route, and bounds their number. */
public final class Routes {
    private static final int MAX_ROUTES = 1000;
    private static final int MAX_SEGMENTS = 8;
    private static final int MAX_NAME_CHARS = 32;
    private static final int MAX_VERSION_NUMBERS = 3;
    private static final Pattern AUTHORITY_FIRST = Pattern.compile("[^/?#:]*:");
    private static final Set<String> NAMES_WITH_DIGITS =
            Set.of("2fa", "3ds", "a11y", "base64", "i18n", "l10n", "sha256", "x509");

    private final BoundedNames known = new BoundedNames(MAX_ROUTES);

    /** Cuts off all but the path of a URL, which may hold a password, and the parameters of segments, such as a session's id. */
    public static String pathOf(@Nullable String target) {
        if (target == null) {
            return "";
        }
        int end = 0;
        while (end < target.length() && target.charAt(end) != '?' && target.charAt(end) != '#') {
            end++;
        }
        String path = withoutAuthority(target.substring(0, end));
        return path.indexOf(';') < 0 ? path : withoutParameters(path);
    }

    /** A request line may have a whole URL, and that of {@code CONNECT} only an authority. */
    public static boolean hasAuthority(String target) {
        return !target.startsWith("/") && AUTHORITY_FIRST.matcher(target).lookingAt();
    }

    private static String withoutAuthority(String target) {
        if (!hasAuthority(target)) {
            return target;
        }
        int scheme = target.indexOf("://");
        // A password may have a slash.
        int path = target.indexOf('/', Math.max(target.lastIndexOf('@'), scheme < 0 ? 0 : scheme + "://".length()));
        return path < 0 ? "/" : target.substring(path);
    }

    private static String withoutParameters(String path) {
        StringBuilder kept = new StringBuilder(path.length());
        boolean isParameter = false;
        for (int i = 0; i < path.length(); i++) {
            char c = path.charAt(i);
            isParameter = c == ';' || (isParameter && c != '/');
            if (!isParameter) {
                kept.append(c);
            }
        }
        return kept.toString();
    }

    /** As in {@code /orders/{id}/items}, or {@link BoundedNames#OTHER} past the limit. */
    String of(String path) {
        return bounded(masked(path));
    }

    /** The route, or {@link BoundedNames#OTHER} past the limit. */
    String bounded(String route) {
        return known.admit(route);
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
                return !isVersion(path, start, end) && !NAMES_WITH_DIGITS.contains(path.substring(start, end));
            }
        }
        return end - start > MAX_NAME_CHARS;
    }

    /** As in {@code v10}, {@code v1.2} and {@code v1beta1}: no number has more than two digits. */
    private static boolean isVersion(String path, int start, int end) {
        if (path.charAt(start) != 'v') {
            return false;
        }
        int next = start + 1;
        for (int numbers = 0; numbers < MAX_VERSION_NUMBERS; numbers++) {
            int first = next;
            while (next < end && Character.isDigit(path.charAt(next))) {
                next++;
            }
            if (next == first || next - first > 2) {
                return false;
            } else if (next == end) {
                return true;
            } else if (path.charAt(next) == '.') {
                next++;
            } else if (path.startsWith("alpha", next)) {
                next += "alpha".length();
            } else if (path.startsWith("beta", next)) {
                next += "beta".length();
            }
        }
        return false;
    }
}
