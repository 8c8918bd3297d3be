package dev.ringmark.consumer.output;

import dev.ringmark.options.MinFree;
import dev.ringmark.options.StorageOptions;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a family of traces (those that share limits) in one output directory within a total size and an age, by
 * deleting their oldest chunks and snapshots. A finished chunk never changes, so any of the family's consumers may
 * delete it. Files that Ringmark did not write stay, and so do traces that were written without limits.
 */
public final class Retention {
    private static final int MAX_FAMILY_BYTES = 4096;

    /**
     * If the disk could spare less even without the traces, others have filled it, and deleting them would not help.
     */
    private static final long MIN_AFFORDABLE_BYTES = 1 << 20;

    private final Path output;
    /** Null for all the traces two levels below, whatever their family. */
    private final @Nullable String family;

    private final StorageOptions limits;
    private final Predicate<Path> isMember;
    private final Consumer<String> problems;
    private final DiskFloor floor;

    /** The limit on size, or what the disk can spare if that is less. */
    private volatile long affordableBytes;

    private Map<Path, Measured> finished = new HashMap<>();
    private final AtomicLong excesses = new AtomicLong();
    private boolean failing;

    /** Ordered oldest first. */
    private record Measured(Path trace, CtfDirectory ctf, long bytes, long modifiedMs) implements Comparable<Measured> {
        static Measured of(Path trace, CtfDirectory ctf) throws IOException {
            long bytes = 0;
            long modifiedMs = 0;
            for (Path file : ctf.ownFiles()) {
                BasicFileAttributes found = PrivateFiles.attributesOf(file);
                if (found != null) {
                    bytes += found.size();
                    modifiedMs = Math.max(modifiedMs, found.lastModifiedTime().toMillis());
                }
            }
            return new Measured(trace, ctf, bytes, modifiedMs);
        }

        @Override
        public int compareTo(Measured other) {
            int order = Long.compare(modifiedMs, other.modifiedMs);
            return order != 0 ? order : Integer.compare(ctf.number(), other.ctf.number());
        }
    }

    /** Loaded eagerly, for the reason given in {@code TraceWriter}. */
    static final Class<?> NEEDED_LATER = Measured.class;

    private Retention(
            Path output,
            @Nullable String family,
            StorageOptions limits,
            MinFree minFree,
            Predicate<Path> isMember,
            Consumer<String> problems) {
        this.output = output;
        this.isMember = isMember;
        floor = new DiskFloor(output, minFree);
        this.family = family;
        this.limits = limits;
        this.problems = problems;
        affordableBytes = afford(floor.room());
    }

    /** Returns null if there are no limits, and for a spool, where the relay enforces them. */
    public static @Nullable Retention of(Path output, String family, StorageOptions limits, Consumer<String> problems) {
        // Only a size limit permits deleting old chunks to keep the disk above min-free. An age limit does not.
        MinFree minFree = limits.maxBytes() == StorageOptions.NEVER ? MinFree.NONE : limits.minFree();
        return limits.hasRetention() && !Spool.isSpool(output)
                ? new Retention(output, family, limits, minFree, trace -> true, problems)
                : null;
    }

    /**
     * For a relay. It touches only traces that pass {@code isMember}, and ignores free space, which other senders use
     * too.
     *
     * @param family null if the directory is a host's, with a directory of traces for each recording
     */
    public static Retention ofReceived(
            Path directory,
            @Nullable String family,
            StorageOptions limits,
            Predicate<Path> isMember,
            Consumer<String> problems) {
        return new Retention(directory, family, limits, MinFree.NONE, isMember, problems);
    }

    /** The size at which a chunk is full. It shrinks on a small disk, so that there are finished chunks to delete. */
    public long chunkBytes() {
        return affordableBytes < limits.maxBytes()
                ? Math.min(limits.rotateBytes(), affordableBytes / StorageOptions.CHUNKS_PER_LIMIT)
                : limits.rotateBytes();
    }

    /** Deletes what is past the limits now. A failure is reported once. */
    public synchronized void apply() {
        try {
            trim();
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                problems.accept("cannot delete old traces in " + output + ": " + PrivateFiles.describe(e));
            }
            failing = true;
        }
    }

    /** Rises whenever the chunks that are being written are too large together. Their writers should then rotate. */
    public long excesses() {
        return excesses.get();
    }

    private void trim() throws IOException {
        Map<Path, Measured> known = finished;
        finished = new HashMap<>();
        List<Measured> deletable = new ArrayList<>();
        List<Path> traces = members();
        long openBytes = 0;
        for (Path trace : traces) {
            List<CtfDirectory> ctfDirectories = CtfDirectory.listIn(trace);
            for (CtfDirectory ctf : ctfDirectories) {
                boolean mayGrow = ctf.isChunk()
                        && ctf.number()
                                == ctfDirectories.get(ctfDirectories.size() - 1).number();
                Measured measured = known.containsKey(ctf.path()) ? known.get(ctf.path()) : Measured.of(trace, ctf);
                if (!mayGrow) {
                    finished.put(ctf.path(), measured);
                }
                if (mayGrow && FileLocks.isHeld(trace.resolve(TraceDirectory.LOCK))) {
                    openBytes += measured.bytes();
                } else if (measured.bytes() > 0) {
                    deletable.add(measured);
                }
            }
        }
        deleteOldest(deletable, openBytes);
        for (Path trace : traces) {
            deleteIfEmpty(trace);
        }
    }

    private void deleteOldest(List<Measured> ctfDirectories, long openBytes) throws IOException {
        Collections.sort(ctfDirectories);
        long bytes = openBytes;
        for (Measured ctf : ctfDirectories) {
            bytes += ctf.bytes();
        }
        affordableBytes = afford(bytes + floor.measure());
        // Leaves room for an open chunk to fill before the next call, and on a full disk for the next snapshot.
        boolean grows = openBytes > 0 && limits.rotateBytes() != StorageOptions.NEVER;
        bytes += grows ? chunkBytes() : 0;
        if (affordableBytes < limits.maxBytes() && !ctfDirectories.isEmpty()) {
            bytes += ctfDirectories.get(ctfDirectories.size() - 1).bytes();
        }
        long nowMs = System.currentTimeMillis();
        for (int i = 0; i < ctfDirectories.size(); i++) {
            Measured ctf = ctfDirectories.get(i);
            boolean tooOld = TimeUnit.MILLISECONDS.toNanos(nowMs - ctf.modifiedMs()) > limits.maxAgeNs();
            // The newest stays even if it alone is too large, since it is the one most likely to be needed.
            if (tooOld || (bytes > affordableBytes && i < ctfDirectories.size() - 1)) {
                delete(ctf.ctf());
                bytes -= ctf.bytes();
            }
        }
        if (openBytes > affordableBytes / 2) {
            excesses.incrementAndGet();
        }
    }

    private long afford(long spareBytes) {
        return spareBytes < MIN_AFFORDABLE_BYTES || limits.maxBytes() == StorageOptions.NEVER
                ? limits.maxBytes()
                : Math.min(limits.maxBytes(), spareBytes);
    }

    private List<Path> members() throws IOException {
        List<Path> candidates = new ArrayList<>();
        for (Path entry : PrivateFiles.list(output)) {
            if (family != null) {
                candidates.add(entry);
            } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                candidates.addAll(PrivateFiles.list(entry));
            }
        }
        List<Path> members = new ArrayList<>();
        for (Path trace : candidates) {
            Path mark = trace.resolve(TraceDirectory.FAMILY);
            try {
                if (Files.isDirectory(trace, LinkOption.NOFOLLOW_LINKS)
                        && Files.isReadable(mark)
                        && Platform.isOwnedByThisUser(trace)
                        && isMember.test(trace)
                        && (family == null
                                || PrivateFiles.readText(mark, MAX_FAMILY_BYTES).equals(family))) {
                    members.add(trace);
                }
            } catch (NoSuchFileException deletedByAnotherMember) {
                // Another consumer has deleted it.
            }
        }
        return members;
    }

    private void delete(CtfDirectory ctf) throws IOException {
        finished.remove(ctf.path());
        for (Path file : ctf.ownFiles()) {
            Files.deleteIfExists(file);
        }
        deleteUnlessInUse(ctf.path());
    }

    private static void deleteIfEmpty(Path trace) throws IOException {
        if (!CtfDirectory.listIn(trace).isEmpty()) {
            return;
        }
        try (FileLocks.Held lock = FileLocks.hold(trace.resolve(TraceDirectory.LOCK), 0)) {
            if (lock != null && CtfDirectory.listIn(trace).isEmpty()) {
                TraceDirectory.deleteDrafts(trace);
                for (String name : List.of(
                        TraceDirectory.SUMMARY,
                        TraceDirectory.RESERVE,
                        TraceDirectory.FAMILY,
                        TraceDirectory.OWNER,
                        TraceDirectory.LOCK)) {
                    Files.deleteIfExists(trace.resolve(name));
                }
                deleteUnlessInUse(trace);
            }
        } catch (NoSuchFileException deletedByAnotherMember) {
            // Another consumer has deleted it.
        }
    }

    private static void deleteUnlessInUse(Path directory) throws IOException {
        try {
            Files.deleteIfExists(directory);
        } catch (DirectoryNotEmptyException hasSomebodysFiles) {
            // Files that Ringmark did not write stay.
        }
    }
}
