package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.TraceFiles;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.tsdl.TsdlParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds traces and reads their metadata. */
final class TraceLoader {
    static final int MAX_METADATA_BYTES = 128 << 20;

    record Trace(TraceFiles files, TraceLayout layout) {}

    private final Catalog catalog;

    /** The chunks of a recording come one after another and mostly have equal metadata, which is then kept once. */
    private byte[] previousSource = new byte[0];

    private @Nullable TraceLayout previousLayout;

    TraceLoader(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns the traces that can be read and reports the others, or throws if none can. */
    List<Trace> load(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        List<Damage> unreadable = new ArrayList<>();
        List<Trace> traces = new ArrayList<>();
        // The search has noted every stream's size before any metadata is read, as a growing trace requires.
        for (TraceFiles files : TraceFinder.find(directories, unreadable::add)) {
            try {
                traces.add(new Trace(files, layoutOf(files.metadata())));
            } catch (IOException e) {
                unreadable.add(new Damage(files.metadata(), Damage.WHOLE_FILE, IoErrors.describe(e)));
            } catch (MetadataException e) {
                unreadable.add(new Damage(files.metadata(), Damage.WHOLE_FILE, String.valueOf(e.getMessage())));
            }
        }
        if (traces.isEmpty()) {
            throw new TraceException(
                    unreadable.isEmpty()
                            ? noTraceIn(directories)
                            : unreadable.get(0).message());
        }
        unreadable.forEach(damage);
        return traces;
    }

    private TraceLayout layoutOf(Path metadata) throws IOException {
        if (Files.size(metadata) > MAX_METADATA_BYTES) {
            throw new MetadataException("it is larger than the limit of " + (MAX_METADATA_BYTES >> 20) + " MiB");
        }
        byte[] source = Files.readAllBytes(metadata);
        if (previousLayout == null || !Arrays.equals(source, previousSource)) {
            previousLayout = new TraceLayout(
                    TsdlParser.parse(source, values -> new Environment(values).checkVersions()), catalog);
            previousSource = source;
        }
        return previousLayout;
    }

    private static String noTraceIn(List<Path> directories) {
        StringJoiner names = new StringJoiner(", ");
        for (Path directory : directories) {
            names.add(directory.toString());
        }
        return "no trace in " + names + " (nothing there is named metadata); name a directory that a recording wrote";
    }
}
