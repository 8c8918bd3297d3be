package dev.ringmark.options;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which built-in probes a recording wants.
 *
 * @param propagates whether outgoing calls get a {@code traceparent} header
 */
public record AutoOptions(Set<Kind> kinds, boolean propagates) {
    public enum Kind {
        HTTP,
        CLIENT,
        JDBC,
        EXECUTOR;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static AutoOptions parse(@Nullable String list, @Nullable String propagate) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        for (String item : list == null ? new String[0] : list.split(",", -1)) {
            kinds.addAll(kindsOf(item.strip().toLowerCase(Locale.ROOT)));
        }
        return new AutoOptions(kinds, Booleans.parse(propagate));
    }

    public boolean isEmpty() {
        return kinds.isEmpty();
    }

    void check() {
        if (propagates && !kinds.contains(Kind.CLIENT)) {
            throw new IllegalArgumentException("propagate needs the probes of clients; add client or all to auto");
        }
    }

    private static Set<Kind> kindsOf(String item) {
        for (Kind kind : Kind.values()) {
            if (kind.label().equals(item)) {
                return Set.of(kind);
            }
        }
        if (!item.equals("all")) {
            throw new IllegalArgumentException("\"" + item + "\" is none of all, http, client, jdbc and executor");
        }
        return EnumSet.allOf(Kind.class);
    }
}
