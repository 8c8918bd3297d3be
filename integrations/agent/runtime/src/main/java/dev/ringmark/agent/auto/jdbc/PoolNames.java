package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.WeakIdentityMap;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each data source a name that tells it from the others, such as {@code orders} or {@code BasicDataSource-2}. */
final class PoolNames {
    /** A service may make a data source for each call. Later ones share the name of their class. */
    static final int MAX_NAMES = 256;

    private static final int MAX_CHARS = 64;

    private final WeakIdentityMap<String> byDataSource;
    private final Set<String> taken = new HashSet<>();
    private volatile boolean isFull;

    PoolNames(WeakIdentityMap<String> byDataSource) {
        this.byDataSource = byDataSource;
    }

    /** @param given the name in the pool's settings, or null */
    String of(Object dataSource, @Nullable String given) {
        String name = byDataSource.get(dataSource);
        return name != null ? name : isFull ? nameOfClass(dataSource) : add(dataSource, given);
    }

    static String nameOfClass(Object dataSource) {
        String name = dataSource.getClass().getName();
        int generated = name.indexOf("$$");
        name = generated > 0 ? name.substring(0, generated) : name;
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private synchronized String add(Object dataSource, @Nullable String given) {
        String name = byDataSource.get(dataSource);
        if (name == null) {
            String wanted = given != null && isPlain(given) ? given : nameOfClass(dataSource);
            name = wanted;
            for (int number = 2; !taken.add(name); number++) {
                name = wanted + "-" + number;
            }
            byDataSource.put(dataSource, name);
            isFull = taken.size() >= MAX_NAMES;
        }
        return name;
    }

    /** Some frameworks name a pool after its URL, or its user and host. */
    private static boolean isPlain(String name) {
        return !name.isEmpty()
                && name.length() <= MAX_CHARS
                && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || "-_. ".indexOf(c) >= 0);
    }
}
