package dev.ringmark.consumer;

import dev.ringmark.format.TraceMetadata;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** The new directory that one recording of one instance writes, locked until it is closed. */
final class TraceDirectory implements AutoCloseable {
    private static final String FIRST_CHUNK = "chunk-000001";
    private static final int MAX_SERVICE_CHARS = 48;
    private static final int ID_CHARS = 8;

    /** Room that is set aside for the loss streams and the summary, so that a full disk cannot hide its own damage. */
    private static final String RESERVE = ".reserve";

    private static final int RESERVE_BYTES = 64 << 10;

    private final Path path;
    private final Path chunk;
    private final FileChannel lock;
    private final TraceMetadata metadata;

    private TraceDirectory(Path path, FileChannel lock, TraceMetadata metadata) {
        this.path = path;
        this.lock = lock;
        this.metadata = metadata;
        chunk = path.resolve(FIRST_CHUNK);
    }

    static TraceDirectory create(Path output, RecordingInfo info, long startTimeNs) throws IOException {
        OutputDirectory.prepare(output);
        Path path = PrivateFiles.createDirectory(output.resolve(nameFor(info, startTimeNs)));
        FileChannel lock = PrivateFiles.create(path.resolve(".lock"));
        try {
            if (lock.tryLock() == null) {
                throw new IOException(path + " is locked by another process");
            }
            TraceDirectory trace = new TraceDirectory(path, lock, new TraceMetadata(info.traceId(), info.origin()));
            PrivateFiles.replace(path.resolve(RESERVE), " ".repeat(RESERVE_BYTES));
            PrivateFiles.createDirectory(trace.chunk);
            trace.saveMetadata();
            return trace;
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    Path path() {
        return path;
    }

    StreamFile stream(String name) {
        return new StreamFile(chunk.resolve(name));
    }

    TraceMetadata metadata() {
        return metadata;
    }

    void saveMetadata() throws IOException {
        PrivateFiles.replace(chunk.resolve(TraceMetadata.FILE_NAME), metadata.text());
    }

    long metadataBytes() {
        return chunk.resolve(TraceMetadata.FILE_NAME).toFile().length();
    }

    boolean exists() {
        return Files.exists(chunk.resolve(TraceMetadata.FILE_NAME));
    }

    void freeReserve() throws IOException {
        Files.deleteIfExists(path.resolve(RESERVE));
    }

    void saveSummary(Summary summary) throws IOException {
        PrivateFiles.replace(path.resolve("summary.txt"), summary.describe() + "\n");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    /** The service chose its own name, so only plain characters of it reach the path. */
    private static String nameFor(RecordingInfo info, long startTimeNs) {
        StringBuilder name = new StringBuilder();
        String service = info.origin().service();
        for (int i = 0; i < Math.min(service.length(), MAX_SERVICE_CHARS); i++) {
            char c = service.charAt(i);
            name.append((c < 0x80 && Character.isLetterOrDigit(c)) || (c == '-' && i > 0) ? c : '_');
        }
        Instant start = Instant.EPOCH.plusNanos(info.origin().epochOffsetNs() + startTimeNs);
        LocalDateTime utc = LocalDateTime.ofInstant(start, ZoneOffset.UTC);
        int day = utc.getYear() * 10_000 + utc.getMonthValue() * 100 + utc.getDayOfMonth();
        int time = utc.getHour() * 10_000 + utc.getMinute() * 100 + utc.getSecond();
        return name + "-" + day + "-" + StreamFile.digits(time, 6) + "-"
                + info.origin().pid() + "-" + info.traceId().toString().substring(0, ID_CHARS);
    }
}
