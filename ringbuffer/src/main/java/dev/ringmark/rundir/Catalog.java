package dev.ringmark.rundir;

import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.ring.RingFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The event types that a recording's rings may hold. The service appends them, and the ring file says how much of the
 * file is whole. One object either appends or reads, for one thread at a time.
 */
public final class Catalog {
    /** Bounds what a damaged ring file can make a consumer read. */
    private static final int MAX_BYTES = 64 << 20;

    private final Path path;
    private final RingFile rings;
    private volatile long knownBytes;

    Catalog(Path path, RingFile rings) {
        this.path = path;
        this.rings = rings;
    }

    /** Declares all of the types, or none if it throws. */
    public void append(List<EventType> types) throws IOException {
        StringBuilder text = new StringBuilder();
        for (EventType type : types) {
            text.append(toEntry(type).toText());
        }
        byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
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
    public List<EventType> readNew() throws IOException {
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
        List<EventType> types = new ArrayList<>();
        for (Entry entry : Entry.parseAll(new String(bytes.array(), StandardCharsets.UTF_8))) {
            types.add(typeFrom(entry));
        }
        knownBytes = end;
        return types;
    }

    private static Entry toEntry(EventType type) {
        Entry entry =
                new Entry().with("id", type.id()).with("name", type.name()).with("format", type.format());
        for (Field field : type.fields()) {
            entry.with("field", field.name() + " " + wordsFor(field.type()));
        }
        return entry;
    }

    private static String wordsFor(FieldType type) {
        if (type instanceof FieldType.Int integer) {
            return (integer.signed() ? "signed " : "unsigned ")
                    + integer.fixedBytes()
                    + (integer.bigEndian() ? " be " : " le ")
                    + integer.base();
        }
        if (type instanceof FieldType.Real real) {
            return "real " + real.fixedBytes();
        }
        return type instanceof FieldType.Bool ? "bool" : "text";
    }

    private EventType typeFrom(Entry entry) throws IOException {
        try {
            List<Field> fields = new ArrayList<>();
            for (String field : entry.all("field")) {
                fields.add(fieldFrom(field.split(" ", -1)));
            }
            return new EventType(Math.toIntExact(entry.number("id")), entry.text("name"), entry.text("format"), fields);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
            throw new IOException(path + " has a wrong declaration: " + e.getMessage(), e);
        }
    }

    private static Field fieldFrom(String[] words) {
        FieldType type = switch (words[1]) {
            case "signed", "unsigned" ->
                new FieldType.Int(
                        Integer.parseInt(words[2]),
                        words[1].equals("signed"),
                        words[3].equals("be"),
                        Integer.parseInt(words[4]));
            case "real" -> new FieldType.Real(Integer.parseInt(words[2]));
            case "bool" -> FieldType.BOOL;
            case "text" -> FieldType.TEXT;
            default -> throw new IllegalArgumentException("this release does not know the type " + words[1]);
        };
        return new Field(words[0], type);
    }
}
