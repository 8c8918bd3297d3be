package dev.ringmark.relay.receive;

import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.output.DiskFloor;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The quota of each host under each token. Any sender can claim any host name, so a quota by host alone would let it
 * evict another's traces. A quota is dropped once it has no sender, and its host no trace. Thread-safe.
 */
final class HostQuotas {
    private record Key(String host, String owner) {}

    private final RelaySettings settings;
    private final Predicate<String> isValidOwner;
    private final Consumer<String> problems;
    private final DiskFloor floor;
    private final Map<Key, HostQuota> spaces = new HashMap<>();
    private final Map<Key, Integer> senders = new HashMap<>();

    HostQuotas(RelaySettings settings, Predicate<String> isValidOwner, Consumer<String> problems) {
        this.settings = settings;
        this.isValidOwner = isValidOwner;
        this.problems = problems;
        floor = new DiskFloor(settings.output(), settings.limits().minFree());
    }

    /** Loads the existing traces, and repairs what a killed relay left. */
    void load() throws IOException {
        for (Path host : directoriesIn(settings.output())) {
            String name = host.getFileName().toString();
            space(new Key(name, ""));
            for (Path recording : directoriesIn(host)) {
                Recovery.repairTraces(recording);
                for (Path trace : directoriesIn(recording)) {
                    space(new Key(name, HostQuota.ownerOf(trace)));
                }
            }
        }
    }

    /** Each call must be paired with {@link #leave}. */
    synchronized HostQuota enter(String host, String owner) {
        senders.merge(new Key(host, owner), 1, Integer::sum);
        return space(new Key(host, owner));
    }

    synchronized void leave(String host, String owner) {
        senders.computeIfPresent(new Key(host, owner), (key, count) -> count == 1 ? null : count - 1);
        forgetIfUnused(new Key(host, owner));
    }

    /** Traces also expire while their hosts send nothing. */
    void trim() {
        snapshot().forEach((key, space) -> {
            space.trim();
            forgetIfUnused(key);
        });
    }

    private synchronized Map<Key, HostQuota> snapshot() {
        return Map.copyOf(spaces);
    }

    private synchronized HostQuota space(Key key) {
        return spaces.computeIfAbsent(
                key,
                first -> new HostQuota(
                        settings.output().resolve(key.host()),
                        key.owner(),
                        isValidOwner,
                        settings.limits(),
                        floor,
                        problems));
    }

    private synchronized void forgetIfUnused(Key key) {
        Path host = settings.output().resolve(key.host());
        try {
            if (!senders.containsKey(key)) {
                // Deletes only empty directories.
                directoriesIn(host).forEach(recording -> recording.toFile().delete());
                if (host.toFile().delete() || Files.notExists(host)) {
                    spaces.remove(key);
                }
            }
        } catch (IOException unreadable) {
            // Retention reports it.
        }
    }

    /** A dedicated volume has a {@code lost+found}, which is not a host. */
    private static List<Path> directoriesIn(Path directory) throws IOException {
        return PrivateFiles.list(directory).stream()
                .filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                        && Files.isWritable(entry)
                        && !entry.endsWith("lost+found"))
                .toList();
    }
}
