package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.BoundedNames;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Masks each statement once, and bounds the number of operations. For any thread. */
final class MaskedStatements {
    static final int MAX_OPERATIONS = 5000;
    static final int MAX_CACHED_CHARS = 4 * 1024 * 1024;

    /** What an entry takes besides its text, so that short statements are bounded too. */
    private static final int ENTRY_CHARS = 128;

    private record Key(String sql, SqlDialect dialect) {}

    private final Map<Key, String> cache = new ConcurrentHashMap<>();
    private final AtomicLong cachedChars = new AtomicLong();
    private final BoundedNames operations = new BoundedNames(MAX_OPERATIONS);

    String of(String sql, SqlDialect dialect) {
        // The masker reads no further, and so neither does the hash.
        int relevantChars = Math.min(sql.length(), SqlMasker.MAX_SCANNED_CHARS + 1);
        Key key = new Key(sql.substring(0, relevantChars), dialect);
        String masked = cache.get(key);
        if (masked == null) {
            masked = operation(SqlMasker.mask(key.sql(), dialect));
            // Statements with their values written in would fill it for good. Those in use come back at once.
            if (cachedChars.addAndGet(relevantChars + ENTRY_CHARS) > MAX_CACHED_CHARS) {
                cachedChars.set(relevantChars + ENTRY_CHARS);
                cache.clear();
            }
            cache.put(key, masked);
        }
        return masked;
    }

    /** The same text, or {@link BoundedNames#OTHER} past the limit. */
    String operation(String masked) {
        return operations.admit(masked);
    }

    boolean isCached(String sql, SqlDialect dialect) {
        return cache.containsKey(new Key(sql, dialect));
    }
}
