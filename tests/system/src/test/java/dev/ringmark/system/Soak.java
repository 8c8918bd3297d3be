package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Services, a daemon and a relay under random faults, for a long time. Not part of the build: {@code tests/soak/run}
 * runs it, in namespaces of its own. The seed fixes the faults and their order, but not their exact moments.
 */
class Soak {
    private static final long SEED = Long.getLong("soak.seed", 1);
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 30));
    private static final int SERVICES = 4;
    private static final String ROOMY = "size=6g";
    private static final int RELAY_PORT = 7464;

    /** After this share of the time the daemon and the relay are no longer killed, so that growth would show. */
    private static final double KILLING_SHARE = 0.6;

    private enum Fault {
        KILL_SERVICE,
        END_SERVICE,
        KILL_DAEMON,
        STOP_DAEMON,
        KILL_RELAY,
        SUSPEND_SERVICE,
        SUSPEND_DAEMON,
        SUSPEND_RELAY,
        FILL_DISK,
        DELETE_OUTPUT,
        EXHAUST_HEAP,
        ROTATE,
        SWITCH_RECORDING,
        SWITCH_EVENTS
    }

    private record Life(String name, Child process) {}

    private record Reading(double share, Map<String, Long> values) {}

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);
    private final Path disk = sandbox.directory().resolve("disk");
    private final Random random = new Random(SEED);
    private final List<Life> running = new ArrayList<>();
    private final Map<String, Boolean> wasKilled = new TreeMap<>();
    private final Map<Fault, Integer> faults = new EnumMap<>(Fault.class);
    private final List<Reading> readings = new ArrayList<>();
    private Child daemon;
    private Child relay;
    private int switchedRuns;
    private boolean switchedOn;
    private boolean toggledOn = true;

    @Test
    @Timeout(value = 2, unit = TimeUnit.DAYS)
    void everyEventIsAccountedForAndNothingGrows() throws Exception {
        mount("-t", "tmpfs", "-o", ROOMY, "tmpfs", Files.createDirectory(disk));
        try {
            rig.configure(
                    "[disk]",
                    "output = disk/kept",
                    "events = soak:steady",
                    "buffer-size = 256k",
                    "compress = true",
                    "rotate-every = 30s",
                    "[sent]",
                    "to = " + RELAY_PORT,
                    "events = soak:steady",
                    "buffer-size = 256k",
                    "spool-size = 1m",
                    "compress = true",
                    "rotate-size = 2m",
                    "[toggled]",
                    "output = disk/toggled",
                    "events = soak:switched",
                    "buffer-size = 1m",
                    "max-size = 4m");
            startRelay();
            daemon = rig.start();
            while (running.size() < SERVICES) {
                running.add(startService());
            }
            torment();
            finish();
            checkEvents("on disk", disk.resolve("kept"));
            checkEvents("at the relay", disk.resolve("sent"));
            checkSwitched();
            checkFlat();
        } finally {
            sandbox.command("umount", "--lazy", disk).run();
        }
    }

    private void torment() throws Exception {
        long startNs = System.nanoTime();
        for (double share = 0; share < 1; share = (double) (System.nanoTime() - startNs) / (double) LENGTH.toNanos()) {
            Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
            if (share < KILLING_SHARE
                    || !Set.of(Fault.KILL_DAEMON, Fault.STOP_DAEMON, Fault.KILL_RELAY)
                            .contains(fault)) {
                faults.merge(fault, 1, Integer::sum);
                inflict(fault);
            }
            letRun(3000);
            readings.add(new Reading(share, measure()));
        }
        report("seed " + SEED + ", " + LENGTH.toMinutes() + " minutes, " + wasKilled.size() + " services: " + faults);
    }

    private void inflict(Fault fault) throws Exception {
        switch (fault) {
            case KILL_SERVICE, END_SERVICE -> replaceService(fault == Fault.KILL_SERVICE);
            case KILL_DAEMON, STOP_DAEMON -> {
                if (fault == Fault.KILL_DAEMON) {
                    DaemonRig.kill(daemon);
                } else {
                    rig.stop(daemon);
                }
                meanwhile();
                daemon = rig.start();
            }
            case KILL_RELAY -> {
                DaemonRig.kill(relay);
                meanwhile();
                startRelay();
            }
            case SUSPEND_SERVICE -> suspend(running.get(0).process());
            case SUSPEND_DAEMON -> suspend(daemon);
            case SUSPEND_RELAY -> suspend(relay);
            case FILL_DISK -> {
                File room = disk.toFile();
                // What is written between the two steps makes the size too small, which is refused.
                Patience.await("a full disk")
                        .until(() -> sandbox.command(
                                                "mount",
                                                "-o",
                                                "remount,size=" + (room.getTotalSpace() - room.getFreeSpace() + 20_000),
                                                disk)
                                        .run()
                                        .status()
                                == 0);
                meanwhile();
                mount("-o", "remount," + ROOMY, disk);
            }
            case DELETE_OUTPUT -> {
                // It may fail because the daemon is quick to go on.
                sandbox.command("sh", "-c", "rm -rf disk/toggled/*").run();
            }
            case EXHAUST_HEAP -> {
                Path order = Files.createFile(
                        sandbox.directory().resolve(running.get(0).name() + SoakService.EXHAUST_SUFFIX));
                Patience.await("the heap to be free again").until(() -> !Files.exists(order));
            }
            case ROTATE -> tool("rotate", random.nextBoolean() ? "disk" : "sent");
            case SWITCH_RECORDING -> switchRecording();
            case SWITCH_EVENTS -> {
                toggledOn = !toggledOn;
                tool(toggledOn ? "enable" : "disable", "toggled", "soak:switched");
            }
        }
    }

    /** Long enough for the rings to overflow now and then. Half of the time a service dies during it. */
    private void meanwhile() throws Exception {
        letRun(4000);
        if (random.nextBoolean()) {
            replaceService(true);
        }
        letRun(4000);
    }

    private void suspend(Child process) throws Exception {
        process.suspend();
        meanwhile();
        process.signal("CONT");
    }

    private void switchRecording() throws Exception {
        switchedOn = !switchedOn;
        if (switchedOn) {
            tool(
                    "start",
                    "switched",
                    "-e",
                    "soak:switched",
                    "--buffer-size=1m",
                    "-o",
                    disk.resolve("switched-" + switchedRuns++));
        } else {
            tool("stop", "switched");
        }
    }

    /** The first service lives throughout. */
    private void replaceService(boolean kill) throws Exception {
        int slot = 1 + random.nextInt(SERVICES - 1);
        end(running.get(slot), kill);
        running.set(slot, startService());
    }

    private Life startService() throws IOException {
        String name = "service" + wasKilled.size();
        wasKilled.put(name, false);
        Child process = sandbox.java(SoakService.class, name)
                .jvm("-Xmx32m", "-XX:+UseSerialGC")
                .env("RINGMARK_SERVICE", name)
                .start();
        Patience.await("the first event of " + name)
                .until(() -> SoakService.returned(sandbox.directory().resolve(name))[0] > 0);
        return new Life(name, process);
    }

    private void end(Life life, boolean kill) throws Exception {
        wasKilled.put(life.name(), kill);
        if (kill) {
            DaemonRig.kill(life.process());
        } else {
            life.process().input("").awaitExit().assertStatus(0);
        }
    }

    private void startRelay() throws IOException {
        relay = sandbox.ringmark("relay", "--listen", RELAY_PORT, "-o", disk.resolve("sent"))
                .env("JAVA_TOOL_OPTIONS", "-Xmx64m -Xmn8m")
                .start();
        relay.awaitMessage("relay ready");
    }

    private void finish() throws Exception {
        // So that the last deletion is followed by events, which must still be kept within their limit.
        tool("enable", "toggled", "soak:switched");
        Patience.await("events after the last deletion")
                .ignoreExceptions()
                .until(() -> !FileTrees.eventStreams(disk.resolve("toggled")).isEmpty());
        for (Life life : running) {
            end(life, false);
        }
        rig.awaitNoRings();
        for (String name :
                switchedOn ? List.of("disk", "sent", "toggled", "switched") : List.of("disk", "sent", "toggled")) {
            tool("stop", name);
        }
        Patience.await("an empty run directory")
                .until(() -> FileTrees.leftovers(sandbox.runDirectory()).isEmpty());
        rig.stop(daemon);
    }

    /** A thread that is killed may have written one event more than it has noted. */
    private void checkEvents(String place, Path traces) throws Exception {
        Map<String, SoakLedger> ledgers = SoakLedger.read(traces);
        assertThat(ledgers).containsOnlyKeys(wasKilled.keySet());
        Map<String, Long> losses = new TreeMap<>();
        long emitted = 0;
        for (Map.Entry<String, SoakLedger> service : ledgers.entrySet()) {
            SoakLedger ledger = service.getValue();
            long[] returned = SoakService.returned(sandbox.directory().resolve(service.getKey()));
            int inFlight = wasKilled.get(service.getKey()) ? 1 : 0;
            long calls = LongStream.of(returned).sum();
            for (int thread = 0; thread < returned.length; thread++) {
                assertThat(ledger.next[thread])
                        .as("the last event of %s %s", service.getKey(), place)
                        .isLessThanOrEqualTo(returned[thread] + inFlight);
            }
            assertThat(ledger.decoded + ledger.lost())
                    .as("the events of %s %s, with the losses %s", service.getKey(), place, ledger.losses)
                    .isBetween(calls, calls + (long) inFlight * returned.length);
            ledger.losses.forEach((cause, count) -> losses.merge(cause, count, Long::sum));
            emitted += calls;
        }
        long decoded =
                ledgers.values().stream().mapToLong(ledger -> ledger.decoded).sum();
        report(place + ": " + emitted + " calls returned, " + decoded + " decoded, lost " + losses);
    }

    /** Nobody counted the calls while these were on, but no gap may be larger than what is counted as lost. */
    private void checkSwitched() throws Exception {
        long decoded = 0;
        for (int run = 0; run < switchedRuns; run++) {
            for (SoakLedger ledger :
                    SoakLedger.read(disk.resolve("switched-" + run)).values()) {
                assertThat(ledger.spanned())
                        .as("the events in run %d", run)
                        .isBetween(ledger.decoded, ledger.decoded + ledger.lost());
                decoded += ledger.decoded;
            }
        }
        assertThat(SoakLedger.read(disk.resolve("toggled"))).isNotEmpty();
        assertThat(FileTrees.bytes(disk.resolve("toggled"))).isLessThan(5 << 20);
        report("switched on " + switchedRuns + " times: " + decoded + " decoded");
    }

    private Map<String, Long> measure() throws IOException {
        Map<String, Long> values = new TreeMap<>();
        for (Map.Entry<String, Child> process : Map.of(
                        "daemon",
                        daemon,
                        "relay",
                        relay,
                        "service",
                        running.get(0).process())
                .entrySet()) {
            Path proc = Path.of("/proc", Long.toString(process.getValue().pid()));
            String anonymous = Files.readAllLines(proc.resolve("status")).stream()
                    .filter(line -> line.startsWith("RssAnon"))
                    .findFirst()
                    .orElseThrow();
            values.put(process.getKey() + " KiB", Long.parseLong(anonymous.replaceAll("\\D", "")));
            values.put(process.getKey() + " descriptors", (long)
                    proc.resolve("fd").toFile().list().length);
        }
        values.put("run directory KiB", sizeOf(sandbox.runDirectory().toFile()) >> 10);
        return values;
    }

    /** The median of the last tenth against the greatest of a tenth in which the same processes had warmed up. */
    private void checkFlat() {
        SoftAssertions softly = new SoftAssertions();
        for (String key : readings.get(0).values().keySet()) {
            long[] early = valuesOf(key, KILLING_SHARE + 0.1);
            long[] late = valuesOf(key, 0.9);
            report(key + ": median " + early[early.length / 2] + " early, " + late[late.length / 2] + " late; greatest "
                    + early[early.length - 1] + ", " + late[late.length - 1]);
            softly.assertThat(late[late.length / 2]).as(key).isLessThanOrEqualTo(early[early.length - 1] * 5 / 4);
        }
        softly.assertAll();
    }

    private long[] valuesOf(String key, double fromShare) {
        return readings.stream()
                .filter(reading -> reading.share() >= fromShare && reading.share() < fromShare + 0.1)
                .mapToLong(reading -> reading.values().get(key))
                .sorted()
                .toArray();
    }

    /** Without the recording that is switched on at some times and off at others. */
    private static long sizeOf(File file) {
        File[] inside = file.listFiles(entry -> !entry.getName().startsWith("recording-switched-"));
        return inside == null
                ? file.length()
                : Stream.of(inside).mapToLong(Soak::sizeOf).sum();
    }

    private void tool(Object... arguments) throws IOException, InterruptedException {
        sandbox.tool(arguments).run().assertStatus(0);
    }

    private void mount(Object... arguments) throws IOException, InterruptedException {
        sandbox.command(arguments).under("mount").run().assertStatus(0);
    }

    /** The passing of time is what is tested. */
    private void letRun(int mostMs) throws InterruptedException {
        Thread.sleep(random.nextInt(mostMs));
    }

    private static void report(String line) {
        System.out.println("soak: " + line);
    }
}
