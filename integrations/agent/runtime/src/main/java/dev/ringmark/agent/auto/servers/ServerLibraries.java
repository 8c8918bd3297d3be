package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. Of the variants of one, the newest comes first. */
public final class ServerLibraries {
    private ServerLibraries() {}

    public static List<Library> all() {
        return List.of(new JdkHttpServer());
    }
}
