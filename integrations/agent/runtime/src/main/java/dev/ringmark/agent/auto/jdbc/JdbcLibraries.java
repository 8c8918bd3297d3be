package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. Of the variants of one, the newest comes first. */
public final class JdbcLibraries {
    private JdbcLibraries() {}

    public static List<Library> all() {
        return List.of(new Jdbc());
    }
}
