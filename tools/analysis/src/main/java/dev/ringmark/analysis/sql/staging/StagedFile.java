package dev.ringmark.analysis.sql.staging;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Takes a value for each column in turn, and then {@link #endRow}. It is open only while a row group is written. */
public final class StagedFile {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
    private static final int OPTIONAL = 1;
    private static final int BYTES_PER_VALUE = 8;

    private final Staging staging;
    private final Path path;

    /** Holds the row groups' descriptions until the end, since the heap may not. */
    private final Path rowGroupsPath;

    private final List<StagedType> types;
    private final ColumnChunk[] chunks;
    private int column;
    private long rowBytes;
    private long groupBytes;
    private int groupRows;
    private long groups;
    private long writtenRows;
    private long fileBytes;

    StagedFile(Staging staging, Path path, List<StagedType> types) {
        this.staging = staging;
        this.path = path;
        this.types = types;
        rowGroupsPath = path.resolveSibling(path.getFileName() + ".groups");
        chunks = types.stream().map(ColumnChunk::new).toArray(ColumnChunk[]::new);
    }

    public void addNull() {
        chunks[column++].addNull();
    }

    public void add(long value) {
        chunks[column++].add(value);
    }

    /** Text must be valid UTF-8. Not for a label. */
    public void add(byte[] value) {
        chunks[column++].add(value);
        rowBytes += value.length;
    }

    public void add(String text) {
        rowBytes += chunks[column++].add(text);
    }

    public void endRow() throws IOException {
        long bytes = rowBytes + (long) BYTES_PER_VALUE * chunks.length;
        column = 0;
        rowBytes = 0;
        groupBytes += bytes;
        groupRows++;
        staging.buffered(bytes);
        if (groupRows == ColumnChunk.MAX_ROWS) {
            flush();
        }
    }

    /** Needs at least one row. */
    public Path finish() throws IOException {
        flush();
        Thrift footer = new Thrift().i32(1, 1).list(2, Thrift.STRUCT, types.size() + 1L);
        footer.beginItem().text(4, "row").i32(5, types.size()).end();
        for (int i = 0; i < types.size(); i++) {
            footer.beginItem().i32(1, types.get(i).physical).i32(3, OPTIONAL).text(4, "c" + i);
            if (types.get(i).converted >= 0) {
                footer.i32(6, types.get(i).converted);
            }
            footer.end();
        }
        footer.i64(3, writtenRows).list(4, Thrift.STRUCT, groups);
        try (OutputStream out = append(path)) {
            long bytes = footer.writeTo(out)
                    + Files.copy(rowGroupsPath, out)
                    + new Thrift().end().writeTo(out);
            Buffer tail = new Buffer();
            tail.putInt(Math.toIntExact(bytes));
            tail.put(MAGIC);
            tail.writeTo(out);
        }
        Files.delete(rowGroupsPath);
        return path;
    }

    void flush() throws IOException {
        if (groupRows == 0) {
            return;
        }
        try (OutputStream out = append(path);
                OutputStream descriptions = append(rowGroupsPath)) {
            if (fileBytes == 0) {
                out.write(MAGIC);
                fileBytes = MAGIC.length;
            }
            long start = fileBytes;
            Thrift group = new Thrift().list(1, Thrift.STRUCT, chunks.length);
            for (int i = 0; i < chunks.length; i++) {
                fileBytes += chunks[i].writeTo(out, fileBytes, "c" + i, groupRows, group);
                chunks[i] = new ColumnChunk(types.get(i));
            }
            group.i64(2, fileBytes - start).i64(3, groupRows).end().writeTo(descriptions);
        }
        staging.written(groupBytes);
        groups++;
        writtenRows += groupRows;
        groupRows = 0;
        groupBytes = 0;
    }

    private static OutputStream append(Path file) throws IOException {
        return new BufferedOutputStream(Files.newOutputStream(file, CREATE, APPEND));
    }
}
