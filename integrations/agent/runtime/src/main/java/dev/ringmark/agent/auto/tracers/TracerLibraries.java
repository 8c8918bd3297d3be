package dev.ringmark.agent.auto.tracers;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. */
public final class TracerLibraries {
    private TracerLibraries() {}

    public static List<Library> all() {
        return List.of(new OpenTelemetryAgent());
    }
}
