package dev.ringmark.rundir;

import dev.ringmark.format.RecordedType;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The file of event types that a recording's rings may hold. The service appends them, and publishes the valid length
 * in the ring file. One object either appends or reads, for one thread at a time.
 */
public final class Catalog {
    /** Bounds what a damaged ring file can make a consumer read. */
    private static final int MAX_BYTES = 64 << 20;

    private static final String OTHER = "other";

    private final Set<String> otherNames = new HashSet<>();
    private final Map<String, ServiceNote> notes = new LinkedHashMap<>();
    private final Path path;
    private final RingFile rings;
    private volatile long knownBytes;

    Catalog(Path path, RingFile rings) {
        this.path = path;
        this.rings = rings;
    }

    /** Declares all of the types, or none if it throws. */
    public void append(List<RecordedType> types) throws IOException {
        StringBuilder text = new StringBuilder();
        for (RecordedType type : types) {
            text.append(CatalogEntries.toEntry(type).toText());
        }
        appendText(text.toString());
    }

    /** Appends the names of types that the recording does not select, which a consumer suggests for a typo. */
    public void appendOthers(List<String> names) throws IOException {
        appendText(new KeyValues().withAll(OTHER, names).toText());
    }

    /** The unselected names that {@link #readNew} has read so far. */
    public List<String> otherNames() {
        return List.copyOf(otherNames);
    }

    public void appendNote(ServiceNote note) throws IOException {
        appendText(note.toEntry().toText());
    }

    /** The latest note on each topic that {@link #readNew} has read. */
    public List<ServiceNote> notes() {
        return List.copyOf(notes.values());
    }

    private void appendText(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        long end = knownBytes + bytes.length;
        if (end > MAX_BYTES) {
            throw new IOException("the declarations take more than " + MAX_BYTES + " bytes");
        }
        try (FileChannel file = RecordingFiles.openForWriting(path)) {
            PrivateFiles.writeFully(file, ByteBuffer.wrap(bytes), knownBytes);
        }
        knownBytes = end;
        rings.publishCatalogBytes(end);
    }

    public boolean hasUnread() {
        return rings.catalogBytes() != knownBytes;
    }

    /** The types declared since the last call. */
    public List<RecordedType> readNew() throws IOException {
        long end = rings.catalogBytes();
        if (end < knownBytes || end > MAX_BYTES) {
            throw new IOException("the ring file gives " + path + " a length of " + end + " bytes");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) (end - knownBytes));
        try (FileChannel file = RecordingFiles.openForWriting(path)) {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, knownBytes + bytes.position()) < 0) {
                    throw new EOFException(path + " is cut short");
                }
            }
        }
        List<RecordedType> types = new ArrayList<>();
        for (KeyValues entry : KeyValues.parseAll(new String(bytes.array(), StandardCharsets.UTF_8))) {
            if (!entry.all(ServiceNote.KEY).isEmpty()) {
                ServiceNote note = ServiceNote.from(entry);
                notes.compute(note.topic(), (topic, earlier) -> note.text().isEmpty() ? null : note);
            } else if (entry.all(OTHER).isEmpty()) {
                types.add(CatalogEntries.fromEntry(entry, path));
            }
            otherNames.addAll(entry.all(OTHER));
        }
        knownBytes = end;
        return types;
    }
}
