package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringmark.decoder.ctf2.Ctf2CutMetadata;
import dev.ringmark.decoder.cut.CutStream;
import dev.ringmark.decoder.files.MetadataText;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.layout.TraceIdentity;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.streams.StoredTrace;
import dev.ringmark.decoder.streams.StreamReader;
import dev.ringmark.format.TraceMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies what a cursor selects into smaller CTF traces, with every value and time as it was stored. */
public final class TraceCut {
    /** How many streams may buffer output in memory at once. */
    private static final int MAX_BUSY_STREAMS = 256;

    private record Copy(Path directory, UUID uuid, Map<String, CutStream> streams) {}

    private final Path target;
    private final Path commonParent;
    private final Map<Path, Copy> copies = new HashMap<>();
    private final Map<StreamReader, CutStream> busy = new LinkedHashMap<>(16, 0.75f, true);
    private Path lastSource;
    private long events;

    private TraceCut(Path target, List<StoredTrace> traces) {
        this.target = target;
        lastSource = target;
        Path parent = absolute(traces.get(0).files().directory());
        for (StoredTrace trace : traces) {
            while (!absolute(trace.files().directory()).startsWith(parent)) {
                parent = Objects.requireNonNull(parent.getParent());
            }
        }
        commonParent = parent;
    }

    /**
     * Writes the remaining events of a cursor over stored traces, and returns their number. The traces keep their
     * relative paths. Each gets a new uuid, so that no reader mistakes it for a part of its source. One of Ringmark's
     * still names its recording, so beside its source it adds nothing.
     *
     * @param target an empty directory
     */
    public static long write(EventCursor cursor, Path target) throws IOException {
        return write(cursor, null, target, event -> false);
    }

    /**
     * The same, and also the events of Ringmark's that have one of the names and pass the test, whether or not they are
     * selected. They bring no losses with them.
     */
    public static long write(EventCursor cursor, Path target, Predicate<String> names, Predicate<EventCursor> added)
            throws IOException {
        try (EventCursor others = cursor.reread(new Selection().named(names))) {
            return write(
                    cursor,
                    others,
                    target,
                    event -> event.loss() == null
                            && event.stream().trace.ringmark
                            && names.test(event.definition().name())
                            && added.test(event));
        }
    }

    private static long write(
            EventCursor cursor, @Nullable EventCursor others, Path target, Predicate<EventCursor> added)
            throws IOException {
        if (cursor.stored().isEmpty()) {
            throw new IllegalArgumentException("a cursor that follows traces cannot be cut");
        }
        TraceCut cut = new TraceCut(target, cursor.stored());
        try {
            boolean hasOther = others != null && others.next();
            for (boolean more = true; more; ) {
                more = cursor.next();
                while (others != null && hasOther && (!more || others.timeNs() <= cursor.timeNs())) {
                    if (added.test(others)) {
                        cut.add(others.stream());
                    }
                    hasOther = others.next();
                }
                if (more && !added.test(cursor)) {
                    cut.add(cursor.stream());
                }
            }
            cut.finish(cursor.stored().get(0));
        } catch (StreamException | MetadataException e) {
            throw new IOException(cut.lastSource + " cannot be cut: " + e.getMessage(), e);
        }
        return cut.events;
    }

    private void add(StreamReader stream) throws IOException {
        lastSource = stream.packets.file.path();
        streamFor(stream).add(stream);
        events += stream.loss() == null ? 1 : 0;
    }

    private CutStream streamFor(StreamReader source) throws IOException {
        CutStream stream = busy.get(source);
        if (stream == null) {
            Path file = source.packets.file.path();
            Copy copy = copyOf(Objects.requireNonNull(absolute(file).getParent()), source.trace);
            // The files of a split stream have one rank, and become one file. Ringmark's are never split, and
            // two cursors may rank them differently.
            stream = copy.streams()
                    .computeIfAbsent(
                            source.trace.ringmark ? file.toString() : Long.toString(source.rank),
                            first -> new CutStream(
                                    copy.directory().resolve(source.packets.file.streamName()), copy.uuid()));
            if (busy.size() == MAX_BUSY_STREAMS) {
                Iterator<CutStream> leastRecent = busy.values().iterator();
                leastRecent.next().release();
                leastRecent.remove();
            }
            busy.put(source, stream);
        }
        return stream;
    }

    private Copy copyOf(Path directory, @Nullable TraceLayout layout) throws IOException {
        Copy copy = copies.get(directory);
        if (copy == null) {
            copy = new Copy(target.resolve(commonParent.relativize(directory)), UUID.randomUUID(), new HashMap<>());
            byte[] stored = Files.readAllBytes(directory.resolve(TraceMetadata.FILE_NAME));
            MetadataText source = MetadataText.of(stored);
            String text = new String(source.text, ISO_8859_1);
            if (layout != null) {
                text = source.isCtf2()
                        ? new String(Ctf2CutMetadata.of(source, copy.uuid(), layout.ringmark), ISO_8859_1)
                        : asCut(text, layout, copy.uuid());
            }
            Files.writeString(
                    Files.createDirectories(copy.directory()).resolve(TraceMetadata.FILE_NAME), text, ISO_8859_1);
            copies.put(directory, copy);
        }
        return copy;
    }

    private static String asCut(String metadata, TraceLayout layout, UUID uuid) {
        TraceIdentity identity = layout.identity;
        if (identity == null) {
            return layout.declaredUuid == null
                    ? metadata
                    : metadata.replaceAll("(?i)" + layout.declaredUuid, uuid.toString());
        }
        // The first is the trace's uuid. The same text may follow as the recording's id.
        String renamed = metadata.replaceFirst("(?i)" + identity.uuid(), uuid.toString());
        return identity.cut()
                ? renamed
                : renamed.replaceFirst("\nenv \\{\n", "$0    " + TraceMetadata.CUT_KEY + " = 1;\n");
    }

    /** Writes the metadata even if no event was selected, so that the output is still a trace. */
    private void finish(StoredTrace any) throws IOException {
        if (copies.isEmpty()) {
            copyOf(absolute(any.files().directory()), any.keptLayout());
        }
        for (Copy copy : copies.values()) {
            for (CutStream stream : copy.streams().values()) {
                stream.finish();
            }
        }
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
