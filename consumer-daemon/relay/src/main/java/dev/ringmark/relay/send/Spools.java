package dev.ringmark.relay.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.TraceDirectoryView;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Digests;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.RemoteNames;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The spools of a run directory. One that is kept elsewhere has a link here. */
@SuppressWarnings("try") // A lock is held, not used.
public final class Spools {
    private static final String DIRECTORY = "spools";
    private static final int HASH_BYTES = 4;
    private static final int MAX_PROBLEM_BYTES = 4096;
    private static final long NAMES_WAIT_NS = TimeUnit.SECONDS.toNanos(10);

    /**
     * A spool at about one moment.
     *
     * @param problem why the last attempt to send failed, or null
     */
    public record Status(
            Path path,
            String recording,
            String relay,
            long bytes,
            long limitBytes,
            boolean hasSender,
            @Nullable String problem) {}

    private Spools() {}

    /** The same for each run of a named recording with the same relay, so that a run continues with what was left. */
    public static Path pathFor(RunDirectory run, String recording, LinkSettings link) {
        String identity = run.path() + " " + link.relay() + " " + link.spoolBytes() + " " + link.spoolParent();
        return parentFor(run, link)
                .resolve(recording + "-"
                        + HexFormat.of().formatHex(Digests.sha256(identity.getBytes(UTF_8)), 0, HASH_BYTES));
    }

    /** Creates a named recording's spool, or updates its settings. The caller holds the lock on recording names. */
    public static void prepare(RunDirectory run, Request request, LinkSettings link) throws IOException {
        link.credentials().checkFiles();
        Path spool = request.output();
        String id = Spool.isSpool(spool)
                ? SpoolSettings.read(spool).hello().spoolId()
                : Platform.randomId().toString();
        create(
                run,
                spool,
                SpoolSettings.of(
                        link, id, request.name(), true, request.options().storage()));
    }

    /**
     * Tests the connection before anything is recorded. It throws for a permanent failure, and otherwise at most warns.
     */
    public static void tryLink(LinkSettings link, String recording, Consumer<String> warnings) throws IOException {
        SpoolSettings trial = SpoolSettings.of(
                link,
                Platform.randomId().toString(),
                RemoteNames.check("recording", recording),
                false,
                RecordingOptions.DEFAULTS.storage());
        try {
            RelayConnection.open(trial, watchdog -> {}).close();
        } catch (RefusedException | UnknownHostException | ProtocolException | SSLException e) {
            throw new IOException("cannot send to the relay at " + link.relay() + ": " + e.getMessage(), e);
        } catch (IOException e) {
            warnings.accept("the relay at " + link.relay() + " cannot be reached yet: " + PrivateFiles.describe(e));
        }
    }

    /** Makes what is left in a spool go to another relay, or with other credentials. */
    public static void redirect(Path spool, LinkSettings link) throws IOException {
        SpoolSettings old = SpoolSettings.read(spool);
        new SpoolSettings(
                        new LinkSettings(
                                link.relay(),
                                link.compress(),
                                old.link().spoolParent(),
                                old.link().spoolBytes(),
                                link.credentials()),
                        old.hello())
                .write(spool);
    }

    /** The spools' paths as their requests name them, with links followed. */
    public static List<Path> list(RunDirectory run) throws IOException {
        List<Path> spools = new ArrayList<>();
        for (Path entry : PrivateFiles.list(run.path().resolve(DIRECTORY))) {
            try {
                Path spool = Files.isSymbolicLink(entry) ? Files.readSymbolicLink(entry) : entry;
                if (Spool.isSpool(spool)) {
                    spools.add(spool);
                }
            } catch (NoSuchFileException justRemoved) {
                // Then it was delivered.
            }
        }
        Collections.sort(spools);
        return spools;
    }

    public static Status status(Path directory) throws IOException {
        Spool spool = Spool.at(directory);
        if (spool == null) {
            throw new NoSuchFileException(directory.toString());
        }
        SpoolSettings settings = SpoolSettings.read(directory);
        String problem;
        try {
            problem = PrivateFiles.readText(directory.resolve(Sender.PROBLEM), MAX_PROBLEM_BYTES);
        } catch (NoSuchFileException none) {
            problem = null;
        }
        return new Status(
                directory,
                settings.hello().recording(),
                settings.link().relay().toString(),
                spool.measure(),
                spool.limitBytes(),
                FileLocks.isHeld(directory.resolve(Sender.LOCK)),
                problem);
    }

    static Path parentFor(RunDirectory run, LinkSettings link) {
        return Objects.requireNonNullElse(link.spoolParent(), run.path().resolve(DIRECTORY));
    }

    static void create(RunDirectory run, Path spool, SpoolSettings settings) throws IOException {
        OutputDirectory.prepare(spool);
        if (Files.isSymbolicLink(spool) || !Platform.isOwnedByThisUser(spool)) {
            throw new IOException("cannot spool to " + spool + ": it is a link, or another user's");
        }
        settings.write(spool);
        Path entry = entryFor(run, spool);
        if (!Files.exists(entry, LinkOption.NOFOLLOW_LINKS)) {
            PrivateFiles.createDirectories(run.path().resolve(DIRECTORY));
            Files.createSymbolicLink(entry, spool);
        }
    }

    static FileLocks.Held lockNames(RunDirectory run) throws IOException {
        FileLocks.Held names = run.lockNames(NAMES_WAIT_NS);
        if (names == null) {
            throw new IOException("another command keeps the names in " + run.path() + " locked");
        }
        return names;
    }

    static List<Path> tracesIn(Path spool) throws IOException {
        return PrivateFiles.list(spool).stream()
                .filter(entry -> !entry.getFileName().toString().startsWith(".")
                        && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                .sorted()
                .toList();
    }

    /** The trace's rings, or null once they are gone. Rings are always created before their trace. */
    static @Nullable RecordingDirectory ringsOf(RunDirectory run, Path trace) throws IOException {
        return findRings(run, info -> new TraceDirectoryView(trace).isOf(info));
    }

    /** Whether it has no trace, and nothing can add one. */
    static boolean isDone(RunDirectory run, Path spool) throws IOException {
        for (String id : run.requests().ids()) {
            try {
                if (run.requests().read(id).output().equals(spool)
                        && !run.requests().isAbandoned(id)) {
                    return false;
                }
            } catch (IOException goneOrOfAnotherRelease) {
                // No service can record for such a request either.
            }
        }
        return findRings(run, info -> info.output().equals(spool)) == null
                && tracesIn(spool).isEmpty();
    }

    /** Keeps a spool that has a sender, whose command may be about to make its request. */
    static void removeIfDone(RunDirectory run, Path directory) throws IOException {
        try (FileLocks.Held _names = lockNames(run);
                FileLocks.Held sender = FileLocks.hold(directory.resolve(Sender.LOCK), 0)) {
            Spool spool = Spool.at(directory);
            if (sender != null && spool != null && isDone(run, directory)) {
                spool.forget();
                Path aside = PrivateFiles.draftOf(directory);
                PrivateFiles.deleteTree(aside);
                Files.move(directory, aside, StandardCopyOption.ATOMIC_MOVE);
                PrivateFiles.deleteTree(aside);
                Files.deleteIfExists(entryFor(run, directory));
            }
        } catch (NoSuchFileException removedByAnother) {
            // Already removed.
        }
    }

    private static Path entryFor(RunDirectory run, Path spool) {
        return run.path().resolve(DIRECTORY).resolve(spool.getFileName());
    }

    private static @Nullable RecordingDirectory findRings(RunDirectory run, Predicate<RecordingInfo> wanted)
            throws IOException {
        for (InstanceDirectory instance : run.instances()) {
            for (RecordingDirectory recording : instance.recordings()) {
                try {
                    if (wanted.test(recording.info())) {
                        return recording;
                    }
                } catch (IOException goneOrDamaged) {
                    // No consumer can attach to those rings.
                }
            }
        }
        return null;
    }
}
