package dev.ringmark.relay.receive;

import dev.ringmark.consumer.output.DiskFloor;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.options.StorageOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.ring.ByteSizes;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Applies the relay's limits to what one host has sent with one token, and each recording's own limits. Thread-safe.
 */
final class HostQuota {
    /** Allowed overshoot: what is being written cannot be deleted, and a chunk can only end where a part does. */
    private static final long SLACK_BYTES = 64 << 20;

    private static final int MAX_OWNER_BYTES = 64;
    private static final int TRIMS_PER_LIMIT = 16;
    private static final int MAX_RECORDINGS_WITH_LIMITS = 32;

    final Path path;
    final StorageOptions limits;

    private final String owner;
    private final Predicate<String> isValidOwner;
    private final DiskFloor floor;
    private final Consumer<String> problems;
    private final Retention retention;
    private final Map<String, Retention> ofRecordings = new LinkedHashMap<>();
    private final AtomicLong openBytes = new AtomicLong();
    private final AtomicLong untrimmedBytes = new AtomicLong();

    HostQuota(
            Path path,
            String owner,
            Predicate<String> isValidOwner,
            StorageOptions limits,
            DiskFloor floor,
            Consumer<String> problems) {
        this.owner = owner;
        this.isValidOwner = isValidOwner;
        this.floor = floor;
        this.path = path;
        this.limits = limits;
        this.problems = problems;
        retention = Retention.ofReceived(path, null, limits, this::has, problems);
    }

    /** Empty for a trace that came without a token, or is not there. */
    static String ownerOf(Path trace) throws IOException {
        try {
            return PrivateFiles.readText(trace.resolve(TraceDirectory.OWNER), MAX_OWNER_BYTES);
        } catch (NoSuchFileException none) {
            return "";
        }
    }

    /** Opens a trace under this quota, creating it if need be. */
    TraceDirectory open(Path trace, String family) throws IOException {
        if (!has(trace)) {
            throw new RefusedException("the trace " + trace.getFileName() + " came with another token");
        }
        TraceDirectory directory = TraceDirectory.open(trace, family);
        try {
            if (!ownerOf(trace).equals(owner)) {
                PrivateFiles.replace(trace.resolve(TraceDirectory.OWNER), owner);
            }
            return directory;
        } catch (IOException e) {
            directory.close();
            throw e;
        }
    }

    /** The traces of a revoked token count for every owner, or nothing would ever delete them. */
    private boolean has(Path trace) {
        try {
            String other = ownerOf(trace);
            return other.equals(owner) || !isValidOwner.test(other);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Keeps to the limits that a recording was started with, until its next run states others. */
    void follow(Hello hello) {
        String family = hello.recording() + "/" + hello.family();
        StorageOptions wanted = limits.keeping(hello.maxBytes(), hello.maxAgeNs());
        Retention own = wanted.hasRetention()
                ? Retention.ofReceived(path.resolve(hello.recording()), hello.family(), wanted, this::has, problems)
                : null;
        synchronized (ofRecordings) {
            ofRecordings.remove(family);
            if (own != null) {
                ofRecordings.put(family, own);
            }
            if (ofRecordings.size() > MAX_RECORDINGS_WITH_LIMITS) {
                ofRecordings.remove(ofRecordings.keySet().iterator().next());
            }
        }
    }

    /** Reserves room before writing that many bytes, which retention cannot delete yet. */
    void take(long bytes) throws IOException {
        floor.check();
        if (openBytes.get() + bytes - SLACK_BYTES > limits.maxBytes()) {
            throw new RefusedException("what " + path.getFileName()
                    + " has open is larger than the relay's --max-size of " + ByteSizes.format(limits.maxBytes()));
        }
        floor.count(bytes);
        openBytes.addAndGet(bytes);
        if (untrimmedBytes.addAndGet(bytes) > limits.maxBytes() / TRIMS_PER_LIMIT) {
            trim();
        }
    }

    /** Counts open bytes that are already on disk. Negative when they are finished. */
    void count(long bytes) {
        openBytes.addAndGet(bytes);
    }

    /** Whether the open chunks alone exceed the limit, which only ending them can mend. */
    boolean isOverLimit() {
        return openBytes.get() > limits.maxBytes();
    }

    /** A counter that increases whenever the open chunks together exceed the limit. */
    long excesses() {
        return retention.excesses();
    }

    void trim() {
        untrimmedBytes.set(0);
        List<Retention> own;
        synchronized (ofRecordings) {
            own = List.copyOf(ofRecordings.values());
        }
        own.forEach(Retention::apply);
        retention.apply();
    }
}
