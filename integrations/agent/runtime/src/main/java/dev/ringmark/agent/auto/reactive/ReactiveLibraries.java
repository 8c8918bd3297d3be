package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. Of the variants of one, the newest comes first. */
public final class ReactiveLibraries {
    private ReactiveLibraries() {}

    public static List<Library> all() {
        return List.of(
                new ReactorNettyServer(),
                new WebFlux("handleRequestWith"),
                new WebFlux("invokeHandler"),
                new ReactorSubscriptions(),
                new GrpcServer(),
                new GrpcClient());
    }
}
