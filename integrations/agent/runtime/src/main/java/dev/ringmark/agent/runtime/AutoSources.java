package dev.ringmark.agent.runtime;

import dev.ringmark.agent.auto.AutoProbes;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.clients.ClientLibraries;
import dev.ringmark.agent.auto.executors.ExecutorLibraries;
import dev.ringmark.agent.auto.jdbc.JdbcLibraries;
import dev.ringmark.agent.auto.reactive.ReactiveLibraries;
import dev.ringmark.agent.auto.servers.ServerLibraries;
import dev.ringmark.agent.auto.tracers.TracerLibraries;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Implements the option {@code auto}. */
record AutoSources(PackageOpener access) implements SourceFactory {
    @Override
    public @Nullable Source prepare(RecordingOptions options) throws IOException {
        if (options.agent().auto().isEmpty()) {
            return null;
        }
        access.defineBridge();
        List<Library> libraries = Stream.of(
                        ServerLibraries.all(),
                        ReactiveLibraries.all(),
                        ClientLibraries.all(),
                        JdbcLibraries.all(),
                        ExecutorLibraries.all(),
                        TracerLibraries.all())
                .flatMap(List::stream)
                .toList();
        return new AutoProbes(access, options.agent().auto(), libraries);
    }
}
