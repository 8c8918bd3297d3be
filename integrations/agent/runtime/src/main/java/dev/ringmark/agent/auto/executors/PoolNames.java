package dev.ringmark.agent.auto.executors;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Names a pool after its threads, with a bounded number of names. */
final class PoolNames {
    static final int MAX_NUMBERED = 100;
    static final int MAX_NAMES = 200;

    private final Set<String> known = ConcurrentHashMap.newKeySet();

    String of(String threadName) {
        if (threadName.isEmpty()) {
            return "virtual";
        }
        String name = withoutNumber(threadName);
        if (admit(name, MAX_NUMBERED)) {
            return name;
        }
        // A service that makes a pool for each request numbers those too.
        String masked = withDigitsMasked(name);
        return admit(masked, MAX_NAMES) ? masked : "(other)";
    }

    private boolean admit(String name, int limit) {
        if (known.contains(name)) {
            return true;
        } else if (known.size() >= limit) {
            return false;
        }
        known.add(name);
        return true;
    }

    /** Drops the last number, with the punctuation around it, unless a letter follows. */
    private static String withoutNumber(String name) {
        int end = skipPunctuation(name, name.length());
        int start = end;
        while (start > 0 && Character.isDigit(name.charAt(start - 1))) {
            start--;
        }
        if (start == end) {
            return name;
        }
        start = skipPunctuation(name, start);
        return start == 0 ? "(unnamed)" : name.substring(0, start);
    }

    private static int skipPunctuation(String name, int end) {
        int start = end;
        while (start > 0 && !Character.isLetterOrDigit(name.charAt(start - 1))) {
            start--;
        }
        return start;
    }

    private static String withDigitsMasked(String name) {
        StringBuilder masked = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (!Character.isDigit(name.charAt(i))) {
                masked.append(name.charAt(i));
            } else if (i == 0 || !Character.isDigit(name.charAt(i - 1))) {
                masked.append('N');
            }
        }
        return masked.toString();
    }
}
