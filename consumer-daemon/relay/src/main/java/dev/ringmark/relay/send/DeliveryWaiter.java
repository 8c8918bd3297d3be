package dev.ringmark.relay.send;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Lets a command wait until a relay has received a spool's content. It does the sending unless another process does.
 */
@SuppressWarnings("try") // A lock is held, not used.
public final class DeliveryWaiter implements AutoCloseable {
    /** How long to wait without progress. A slow relay gets as long as it needs. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RunDirectory run;
    private final Path spool;
    private final String relay;
    private final Consumer<String> messages;
    private final Sender sender;

    private DeliveryWaiter(RunDirectory run, Path spool, Consumer<String> messages) throws IOException {
        this.run = run;
        this.spool = spool;
        this.messages = messages;
        relay = SpoolSettings.read(spool).link().relay().toString();
        sender = Sender.start(run, spool, Duration.ZERO, messages, messages);
    }

    /** Makes a spool for one run of a command, and sends it from now on. */
    public static DeliveryWaiter begin(
            RunDirectory run, String recording, LinkSettings link, RecordingOptions options, Consumer<String> messages)
            throws IOException {
        Spools.tryLink(link, recording, messages);
        UUID id = Platform.randomId();
        Path spool = Spools.parentFor(run, link)
                .resolve(recording + "-" + HexFormat.of().toHexDigits((int) id.getLeastSignificantBits()));
        try (FileLocks.Held _names = Spools.lockNames(run)) {
            Spools.create(run, spool, SpoolSettings.of(link, id.toString(), recording, false, options.storage()));
            return new DeliveryWaiter(run, spool, messages);
        }
    }

    /**
     * Waits for those traces, snapshots or parts that are in spools, and says whether the relays have them all.
     */
    public static boolean await(RunDirectory run, Collection<Path> paths, Consumer<String> messages)
            throws IOException {
        boolean delivered = true;
        for (Path spool : Spools.list(run)) {
            List<Path> inside =
                    paths.stream().filter(path -> path.startsWith(spool)).toList();
            delivered &= inside.isEmpty() || await(run, spool, inside, messages);
        }
        return delivered;
    }

    /** Waits for all that is finished in a spool. A trace that still has rings goes on. */
    public static boolean awaitFinished(RunDirectory run, Path spool, Consumer<String> messages) throws IOException {
        return await(run, spool, finishedIn(run, spool), messages);
    }

    public Path spool() {
        return spool;
    }

    /** Like {@link #awaitFinished}. */
    public boolean finish() throws IOException {
        return await(finishedIn(run, spool));
    }

    /** Removes the spool if nothing is left to do with it. */
    @Override
    public void close() throws IOException {
        sender.close();
        Spools.removeIfDone(run, spool);
    }

    private static boolean await(RunDirectory run, Path spool, List<Path> paths, Consumer<String> messages)
            throws IOException {
        try (DeliveryWaiter delivery = new DeliveryWaiter(run, spool, messages)) {
            return delivery.await(paths);
        } catch (IOException e) {
            // A daemon may have delivered and removed it meanwhile.
            if (Files.exists(spool)) {
                throw e;
            }
            return true;
        }
    }

    private static List<Path> finishedIn(RunDirectory run, Path spool) throws IOException {
        List<Path> finished = new ArrayList<>();
        for (Path trace : Spools.tracesIn(spool)) {
            if (Spools.ringsOf(run, trace) == null) {
                finished.add(trace);
            } else {
                List<CtfDirectory> ctfDirectories = CtfDirectory.listIn(trace);
                ctfDirectories.stream()
                        .filter(ctf -> !ctf.isChunk()
                                || ctf.number()
                                        < ctfDirectories
                                                .get(ctfDirectories.size() - 1)
                                                .number())
                        .forEach(ctf -> finished.add(ctf.path()));
            }
        }
        return finished;
    }

    private boolean await(List<Path> paths) throws IOException {
        BooleanSupplier unused = sender.flush();
        long fewest = Long.MAX_VALUE;
        long furthest = 0;
        long progressNs = System.nanoTime();
        for (long left = filesIn(paths); left > 0; left = filesIn(paths)) {
            // A snapshot goes whole or not at all, so a connection that only repeats the last one is no progress.
            long acknowledged = sender.acknowledgedBytes();
            if (left < fewest || acknowledged > furthest) {
                fewest = Math.min(fewest, left);
                furthest = Math.max(furthest, acknowledged);
                progressNs = System.nanoTime();
            } else if (System.nanoTime() - progressNs >= PATIENCE.toNanos()) {
                messages.accept("the relay at " + relay + " has taken nothing for " + PATIENCE.toSeconds()
                        + " s; the rest stays in " + spool + " for a daemon or 'ringmark send'");
                return false;
            }
            BackgroundThreads.pause(POLL_NS);
        }
        messages.accept("delivered to the relay at " + relay);
        return true;
    }

    /** A delivered trace is gone, and a delivered part or snapshot is gone or empty. */
    private static long filesIn(List<Path> paths) throws IOException {
        long files = 0;
        for (Path path : paths) {
            files += PrivateFiles.list(path).size();
        }
        return files;
    }
}
