package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. Of the variants of one, the newest comes first. */
public final class ClientLibraries {
    private ClientLibraries() {}

    public static List<Library> all() {
        return List.of(
                new JdkHttpClient(),
                new JdkUrlConnection(),
                new ApacheClassicClient(),
                new ApacheAsyncClient(),
                OkHttp.SINCE_4_4,
                OkHttp.BEFORE_4_4);
    }
}
