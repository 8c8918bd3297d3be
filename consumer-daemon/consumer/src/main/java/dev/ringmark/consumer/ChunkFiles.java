package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.StreamTail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The stream files of the open chunk, with their expected sizes. It detects external changes to them. */
final class ChunkFiles {
    final CtfDirectory ctf;
    private final boolean compress;
    private final Map<String, StreamFile> files = new ConcurrentHashMap<>();
    private final Map<String, AtomicLong> events = new ConcurrentHashMap<>();
    private @Nullable FileTime seenChange;

    ChunkFiles(CtfDirectory ctf, boolean compress) {
        this.compress = compress;
        this.ctf = ctf;
    }

    /** Registers a stream file that already exists. */
    void takeUp(String name, StreamTail tail) {
        files.put(name, new StreamFile(tail));
    }

    /** For the one thread that may write that stream now. */
    StreamFile stream(String name) {
        StreamFile file = files.get(name);
        if (file == null) {
            file = StreamFile.create(ctf.path(), name, compress);
            files.put(name, file);
        }
        return file;
    }

    /** The count of events that a ring's stream has written to this chunk. */
    AtomicLong eventsIn(String name) {
        events.putIfAbsent(name, new AtomicLong());
        return Objects.requireNonNull(events.get(name));
    }

    /** Costs one {@code stat}. For one thread at a time. */
    boolean hasDirectoryChanged() {
        FileTime before = seenChange;
        try {
            seenChange = Files.getLastModifiedTime(ctf.path(), LinkOption.NOFOLLOW_LINKS);
            return !seenChange.equals(before);
        } catch (IOException gone) {
            return true;
        }
    }

    /** The names of the streams that are no longer as they were written. */
    List<String> missing() throws IOException {
        List<String> names = new ArrayList<>();
        for (Map.Entry<String, StreamFile> file : files.entrySet()) {
            if (!file.getValue().isIntact()) {
                names.add(file.getKey());
            }
        }
        return names;
    }
}
