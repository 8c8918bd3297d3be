package dev.ringmark.daemon.relay;

import dev.ringmark.consumer.Retention;
import dev.ringmark.daemon.net.Hello;
import dev.ringmark.daemon.net.Refusal;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.rundir.StorageOptions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Keeps one host's directory within the relay's limits, and its recordings within their own. For any thread. */
final class HostSpace {
    /** What is being written cannot be deleted, and a chunk can only end where a part does. */
    private static final long SLACK_BYTES = 64 << 20;

    private static final int TRIMS_PER_LIMIT = 16;
    private static final int MAX_RECORDINGS_WITH_LIMITS = 32;

    final Path path;
    final StorageOptions limits;

    private final Consumer<String> problems;
    private final Retention retention;
    private final Map<String, Retention> ofRecordings = new LinkedHashMap<>();
    private final AtomicLong openBytes = new AtomicLong();
    private final AtomicLong untrimmedBytes = new AtomicLong();

    HostSpace(Path path, StorageOptions limits, Consumer<String> problems) {
        this.path = path;
        this.limits = limits;
        this.problems = problems;
        retention = Retention.ofHost(path, limits, problems);
    }

    /** Keeps to the limits that a recording was started with, until its next run states others. */
    void follow(Hello hello) {
        String family = hello.recording() + "/" + hello.family();
        Retention own = Retention.of(
                path.resolve(hello.recording()),
                hello.family(),
                limits.keeping(hello.maxBytes(), hello.maxAgeNs()),
                problems);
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
    void take(long bytes) throws Refusal {
        if (openBytes.get() + bytes - SLACK_BYTES > limits.maxBytes()) {
            throw new Refusal("what " + path.getFileName() + " has open is larger than the relay's --max-size of "
                    + ByteSizes.format(limits.maxBytes()));
        }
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
