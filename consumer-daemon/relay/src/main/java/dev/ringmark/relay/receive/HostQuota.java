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

/** Keeps what one host has sent with one token within the relay's limits, and its recordings within their own. For any thread. */
final class HostQuota {
    /** What is being written cannot be deleted, and a chunk can only end where a part does. */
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

    /** Opens a trace of this space, which may be new. */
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

    /** The traces of a token that was withdrawn are anybody's, or nothing would make room of them. */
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

    /** Before so many bytes are written that retention cannot delete yet. */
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

    /** For bytes that are there already. Negative once they are finished. */
    void count(long bytes) {
        openBytes.addAndGet(bytes);
    }

    /** Rises whenever the open chunks are too large together. */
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
